// Folds each block of `words` vectors into one vector for each work-item of dimension 0, as
// ref::digest_of_block does. Dimension 1 counts the blocks.
kernel void digest_blocks(global const uint4 *blocks, uint words, global uint4 *digests) {
  const uint items = get_global_size(0);
  global const uint4 *block = blocks + get_global_id(1) * words;
  uint4 digest = 0;
  for (uint word = get_global_id(0); word < words; word += items) {
    digest = (digest ^ block[word]) * 0x9E3779B1u;
    digest ^= digest >> 15;
  }
  digests[get_global_id(1) * items + get_global_id(0)] = digest;
}

// Loops that optimisers count, unroll, vectorise, reorder, or replace altogether.

// Cases

CASE(induction, "A loop's variables have their last values after it, also if they wrap.") {
  uint i = 0, sum = 0, squares = 0, stepped = y;
  for (; i < x % 40; ++i) {
    sum += i;
    squares += i * i * z;
    stepped += u;
  }
  PUT(i);
  PUT(sum);
  PUT(squares);
  PUT(stepped);
  uint count = 0;
  for (uchar wraps = (uchar)x; wraps != (uchar)y; wraps += 3) ++count;
  PUT(count);
  for (i = 0xFFFFFFF0 + (z & 15); i >= 5; i += 2) ++count;
  PUT(count);
  PUT(i);
  int down = (int)(y % 50) - 10;
  for (; down >= -3; down -= 7) sum += in[down + 3];
  PUT(down);
  for (i = z % 9; i-- > 0;) sum = sum * 3 + in[i];
  PUT(sum);
  global const uint *walker = in;
  while (walker < in + x % 20) walker += 3;
  PUT(walker - in);
  for (uchar index = 250; index != (y & 7); ++index) sum += ((global const uchar *)in)[index];
  PUT(sum);
}

CASE(reduction, "A reduction covers exactly its elements, whatever their number.") {
  const uint count = z % 67;
  global const schar *bytes = (global const schar *)in + 13;
  uint sum = 0, product = 1, all = ~0u, matches = 0, last_match = 99;
  int least = INT_MAX, differences = 0;
  uchar narrow = 0;
  for (uint i = 0; i < count; ++i) {
    sum += in[i];
    product *= in[i] | 1;
    all &= in[i] | in[i + 1] | in[i + 2] | in[i + 3];
    if ((int)in[i] < least) least = (int)in[i];
  }
  for (uint i = 0; i < count; ++i) {
    const int difference = bytes[i] - bytes[i + 70];
    differences += difference < 0 ? -difference : difference;
    narrow += (uchar)bytes[i];
  }
  for (uint i = 0; i < turn % 6 * 7; ++i) {
    if (in[i] > x) ++matches;
    if (in[i] % 4 == 0) last_match = i;
  }
  PUT(sum);
  PUT(product);
  PUT(all);
  PUT(least);
  PUT(differences);
  PUT(narrow);
  PUT(matches);
  PUT(last_match);
}

CASE(dependence, "Each turn of a loop sees what the earlier turns wrote.") {
  const uint distance = x % 9;
  for (uint i = 0; i < 24; ++i) data[i + distance] += data[i];
  for (uint i = 0; i < y % 20; ++i) data[40 + i] = data[41 + i] ^ data[39 + i];
  for (uint i = 0; i < 16; ++i) data[64 + in[i] % 4] += i;
  // The limit is one of the elements that the loop writes.
  data[72] = 6;
  for (uint i = 0; i < data[72]; ++i) data[70 + i] = z % 8;
  uint previous = x, current = y, a = 1, b = 2, c = 3;
  for (uint i = 0; i < z % 13; ++i) {
    data[80 + i] = in[i] - previous;
    previous = current;
    current = in[i];
    const uint oldest = a;
    a = b;
    b = c;
    c = oldest;
  }
  PUT(previous);
  PUT(100 * a + 10 * b + c);
}

CASE(invariant, "What is the same in every turn still happens only if a turn does it.") {
  const uint divisor = y % 3;
  uint sum = 0;
  for (uint i = 0; i < x % 4; ++i) data[0] = z;
  for (uint i = 0; i < 6; ++i) {
    if (divisor != 0) sum += z / divisor;
    if (turn & 1) sum ^= in[i];
    else if (me < v) data[1] += i;
    if (in[i] % 8 == 0) data[2] = i;
  }
  PUT(sum);
  // The counter is the same for all that are in the loop, but not once they have left it.
  uint i = 0;
  while (i < 20 && table[i] < x) ++i;
  PUT(table[i] + i);
}

CASE(nested, "Nested loops visit their elements in order, with bounds that depend on each other.") {
  uint path = 0;
  for (uint i = 0; i < x % 5; ++i) {
    for (uint j = i; j < y % 6; ++j) {
      if (in[6 * i + j] % 7 == 0) break;
      for (uint k = j; k > i; --k) path = path * 3 + k;
    }
  }
  PUT(path);
  for (uint column = 0; column < 4; ++column) {
    for (uint row = 1; row < 5; ++row) data[5 * row + column] += data[5 * (row - 1) + column + 1];
  }
  for (uint i = 0; i < z % 12; ++i) {
    if (in[i] & 1) data[32 + 2 * i] = in[3 * i];
  }
}

CASE(fill, "A loop that fills memory writes its elements and no others.") {
  global uchar *bytes = (global uchar *)data;
  for (uint i = 0; i < x % 70; ++i) bytes[y % 8 + i] = (uchar)z;
  for (uint i = 0; i < y % 19; ++i) data[24 + i] = 0;
  for (uint i = z % 11; i > 0; --i) data[44 + i] = 0x01010101;
  for (uint i = 0; i < x % 11; ++i) data[60 + i] = 0x01010102;
  for (uint i = 0; i < 37; ++i) bytes[301 + i] = 0xFF;
  local uchar *in_local = (local uchar *)(cells + 4 * me);
  for (uint i = 0; i < 16; ++i) in_local[i] = 7;
  for (uint i = 0; i < x % 14; ++i) in_local[1 + i] = (uchar)y;
  PUT(in_local[z % 16]);
  ushort own[40];
  for (uint i = 0; i < 40; ++i) own[i] = 0xABAB;
  for (uint i = 0; i < y % 38; ++i) own[1 + i] = 0;
  PUT(own[z % 40]);
  PUT(own[y % 38] + own[y % 38 + 1]);
}

CASE(copy, "A loop that copies goes element by element, so an overlap repeats or moves them.") {
  global uchar *bytes = (global uchar *)data;
  global const uchar *source = (global const uchar *)in;
  for (uint i = 0; i < x % 50; ++i) bytes[y % 4 + i] = source[z % 8 + i];
  for (uint i = 0; i < y % 40; ++i) bytes[65 + i] = bytes[64 + i];
  for (uint i = 0; i < z % 12; ++i) data[32 + i] = data[33 + i];
  for (uint i = x % 12; i > 0; --i) data[48 + i] = data[47 + i];
  for (uint i = 0; i < 12; ++i) data[64 + x % 4 + i] = data[64 + y % 4 + i];
  uint own[20];
  for (uint i = 0; i < 20; ++i) own[i] = table[i];
  for (uint i = 0; i < z % 20; ++i) own[i] = in[i];
  for (uint i = 0; i < 4; ++i) cells[4 * me + i] = own[x % 16 + i];
  for (uint i = 0; i < y % 5; ++i) data[96 + i] = cells[4 * me + i];
  uint length = 0;
  while (length < 90 && (source[length] & 15) != 0) ++length;
  PUT(length);
}

CASE(private_array, "Private arrays can be indexed at run time, each work-item having its own.") {
  uint sorted[9];
  for (uint i = 0; i < 9; ++i) {
    uint place = i;
    for (; place > 0 && sorted[place - 1] > in[i]; --place) sorted[place] = sorted[place - 1];
    sorted[place] = in[i];
  }
  PUT(sorted[x % 9]);
  PUT(sorted[turn % 9]);
  uchar counts[5] = {0};
  for (uint i = 0; i < 12; ++i) ++counts[in[i] % 5];
  PUT(counts[0] | counts[4] << 8 | counts[y % 5] << 16);
  short grid[3][5] = {{1, 2, 3, 4, 5}, {-6, -7}, {8}};
  grid[x % 3][y % 5] = (short)z;
  PUT(grid[z % 3][y % 5]);
  PUT(grid[1][1]);
  uint large[200];
  for (uint i = 0; i < 200; ++i) large[i * 7 % 200] = x + i;
  large[y % 200] = z;
  PUT(large[z % 200] + large[199]);
  // Arrays whose lives do not overlap may share their memory, and no others.
  for (uint i = 0; i < 2; ++i) {
    uint fresh[4] = {1, 2};
    fresh[in[i] % 4] += large[i];
    PUT(fresh[in[i + 1] % 4]);
  }
}

CASE(unroll_hint, "A hint to unroll changes no result.", .dialect = c_2_0,
     .has_own_program = true) {
  uint path = 0, i = 0;
  ATTRIBUTE(opencl_unroll_hint)
  for (uint j = 0; j < 7; ++j) path = path * 3 + in[j];
  PUT(path);
  ATTRIBUTE(opencl_unroll_hint(4))
  for (uint j = 0; j < x % 11; ++j) path = path * 5 + in[j];
  PUT(path);
  ATTRIBUTE(opencl_unroll_hint(1 + 2))
  while (i < 10 && in[i] % 8 != 0) path = path * 7 + i++;
  PUT(path);
  ATTRIBUTE(opencl_unroll_hint(16))
  do path = path * 9 + in[i];
  while (++i < y % 14);
  PUT(path);
  ATTRIBUTE(opencl_unroll_hint(1))
  for (uint j = 0; j < 3; ++j) {
    ATTRIBUTE(opencl_unroll_hint)
    for (uint k = j; k < z % 5; ++k) path = path * 11 + k;
  }
  PUT(path);
}

kernel void add_sources(global uint *out, global const uint *a, constant uint *b, uint c) {
  const size_t me = get_global_id(0);
  out[me] = a[me] + 3 * b[me] + c;
}

// A compiler that refuses a pointer to a pointer as a parameter would refuse this whole file. So
// only one test has such a parameter, and elsewhere a struct holds the inner pointer.
typedef struct {
  global void *pointer;
} slot;

kernel void store_pointer(global slot *out, global uchar *pointer) {
  out->pointer = pointer;
}

#ifdef WITH_POINTER_TO_POINTER
kernel void store_bare_pointer(global uchar *global *out, global uchar *pointer) {
  *out = pointer;
}
#endif

// Uses no pointer, so that any is harmless.
kernel void ignore(global uint *pointer, uint value, local uint *area) {}

typedef struct node {
  global struct node *left;
  global struct node *right;
  uint key;
  uint total;
} node;

// Each work-item reverses a list that runs along `right`, and leaves running totals in it.
kernel void reverse_lists(global slot *heads) {
  global node *reversed = 0;
  uint total = 0;
  for (global node *n = heads[get_global_id(0)].pointer, *next; n != 0; n = next) {
    next = n->right;
    n->right = reversed;
    n->total = total += n->key;
    reversed = n;
  }
  heads[get_global_id(0)].pointer = reversed;
}

// Writes the node that holds each key, or 0.
kernel void search_tree(global node *root, global const uint *keys, global slot *found) {
  const uint key = keys[get_global_id(0)];
  global node *n = root;
  while (n != 0 && n->key != key) n = key < n->key ? n->left : n->right;
  found[get_global_id(0)].pointer = n;
}

// Each work-item owns the even byte of a pair.
kernel void count_in_even_bytes(volatile global uchar *bytes, uint rounds) {
  for (uint i = 0; i < rounds; ++i) bytes[2 * get_global_id(0)] += 1;
}

#ifdef HAS_SHARED_ATOMICS
kernel void take_tickets(global atomic_uint *counter, global uint *tickets, uint each) {
  for (uint i = 0; i < each; ++i) {
    tickets[get_global_id(0) * each + i] = atomic_fetch_add_explicit(
        counter, 1, memory_order_relaxed, memory_scope_all_svm_devices);
  }
}

// Answers each letter that the host has posted by now. No side waits for the other.
kernel void answer_letters(global atomic_uint *states, global uint *letters) {
  const size_t me = get_global_id(0);
  const uint is_posted =
      atomic_load_explicit(&states[me], memory_order_acquire, memory_scope_all_svm_devices);
  if (!is_posted) return;
  letters[me] = ~letters[me];
  atomic_store_explicit(&states[me], 2, memory_order_release, memory_scope_all_svm_devices);
}
#endif

// Shared Virtual Memory: pointers within data, and clSetKernelExecInfo.
#include <algorithm>
#include <list>

#include "utest/suites/svm/shared_memory.hpp"

namespace utest::svm {
namespace {

struct Node {
  Node* left = nullptr;
  Node* right = nullptr;
  cl_uint key = 0;
  cl_uint total = 0;
};

/// Nodes in several allocations, which a kernel reaches only through other pointers.
class NodePool {
 public:
  NodePool(Test& t, const Sharing& sharing, std::size_t count) : sharing_(sharing) {
    constexpr std::size_t block_count = 3;
    for (std::size_t block = 0; block < block_count; ++block) {
      const std::size_t size = (count + block_count - 1) / block_count;
      Node* first = blocks_.emplace_back(t.device(), sharing, size * sizeof(Node)).data<Node>();
      for (std::size_t i = 0; i < size; ++i)
        nodes.insert(nodes.begin() + t.random().between(0, nodes.size()), first + i);
    }
    nodes.resize(count);
  }

  void on_host(const std::function<void()>& body) const {
    for (const SharedMemory& block : blocks_)
      block.acquire();
    body();
    for (const SharedMemory& block : blocks_)
      block.hand_back();
  }

  /// Any pointer into an allocation stands for all of it. System memory needs none.
  void announce_to(const cl::Kernel& kernel) const {
    if (!sharing_.flags) return;
    std::vector<void*> pointers;
    for (const SharedMemory& block : blocks_)
      pointers.push_back(block.data<Node>() + pointers.size());
    check_call(clSetKernelExecInfo(kernel(), CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                   pointers.size() * sizeof(void*), pointers.data()),
               "clSetKernelExecInfo");
    std::ranges::fill(pointers, nullptr);
  }

  std::vector<Node*> nodes;  ///< In a random order.

 private:
  Sharing sharing_;
  std::list<SharedMemory> blocks_;
};

using Addresses = std::vector<std::uintptr_t>;

/// Links new lists, has the kernel that `prepare` returns reverse them, and checks every node.
void reverse_lists(Test& t, const Sharing& sharing, const cl::Kernel& kernel,
                   const std::function<cl::Kernel()>& prepare) {
  constexpr std::size_t list_count = 8;
  const NodePool pool(t, sharing, 20 * list_count);
  const std::vector<Node*>& nodes = pool.nodes;
  const Words keys = t.random().integers<cl_uint>(nodes.size());
  // Node i belongs to list i % list_count.
  pool.on_host([&] {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      Node* next = i + list_count < nodes.size() ? nodes[i + list_count] : nullptr;
      *nodes[i] = {.right = next, .key = keys[i]};
    }
  });
  const SharedMemory heads(t.device(), sharing, list_count * sizeof(void*));
  heads.write(std::span(nodes).first(list_count));
  set_pointer(kernel, 0, heads.data());
  pool.announce_to(kernel);
  wait_for({enqueue(t, prepare(), list_count)});

  Words totals;
  Words expected_totals = keys;
  Addresses links;
  Addresses expected_links(nodes.size());
  Addresses expected_heads(list_count);
  pool.on_host([&] {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      totals.push_back(nodes[i]->total);
      links.push_back(address_of(nodes[i]->right));
      expected_heads[i % list_count] = address_of(nodes[i]);
      if (i < list_count) continue;
      expected_totals[i] += expected_totals[i - list_count];
      expected_links[i] = address_of(nodes[i - list_count]);
    }
  });
  t.expect_equal(totals, expected_totals, {"the running totals"});
  t.expect_equal(links, expected_links, {"the links that the kernel wrote"});
  t.expect_equal(heads.read<std::uintptr_t>(), expected_heads, {"the new heads"});
}

void lists(Test& t, const Sharing& sharing) {
  const cl::Kernel kernel = svm_kernel(t, "reverse_lists");
  // The second set of allocations replaces one that has been freed.
  for (int round = 0; round < 2; ++round)
    reverse_lists(t, sharing, kernel, [&] { return kernel; });
}

const Register list_tests{
    {.name = "svm.pointers.lists",
     .rule = "A kernel follows and changes pointers into the allocations that it was last told of.",
     .batch = kernel_batch},
    all_sharings,
    lists};

void tree(Test& t, const Sharing& sharing) {
  const cl::Kernel kernel = svm_kernel(t, "search_tree");
  const NodePool pool(t, sharing, 100);
  Words keys;
  Addresses expected;
  Node* root = nullptr;
  pool.on_host([&] {
    for (Node* node : pool.nodes) {
      // The keys are even, distinct, and in no order.
      const auto key = static_cast<cl_uint>(keys.size()) * 2'654'435'761U;
      *node = {.key = key};
      Node** link = &root;
      while (*link != nullptr)
        link = key < (*link)->key ? &(*link)->left : &(*link)->right;
      *link = node;
      keys.insert(keys.end(), {key, key + 1});
      expected.insert(expected.end(), {address_of(node), 0});
    }
  });
  Buffer<cl_uint> wanted = t.input(keys);
  const SharedMemory found(t, sharing, keys.size() * sizeof(void*));
  set_pointer(kernel, 0, root);
  set_arguments(kernel, {wanted}, 1);
  set_pointer(kernel, 2, found.data());
  pool.announce_to(kernel);
  wait_for({enqueue(t, kernel, keys.size())});
  t.expect_equal(found.read<std::uintptr_t>(), expected, {"the node that holds each key"});
}

const Register tree_tests{
    {.name = "svm.pointers.tree",
     .rule = "A kernel searches a tree that the host built over several allocations.",
     .batch = kernel_batch},
    all_sharings,
    tree};

void cloned(Test& t) {
  cl::Kernel kernel = svm_kernel(t, "reverse_lists");
  reverse_lists(t, coarse, kernel, [&] { return kernel.clone(); });
}

const Register cloned_test{
    {.name = "svm.exec_info.cloned",
     .rule = "A clone has the SVM arguments and the execution information of its original.",
     .needs = {needs::opencl(2, 1)},
     .batch = kernel_batch},
    cloned};

void system_switch(Test& t) {
  for (const cl_bool uses_system : {CL_FALSE, CL_TRUE}) {
    t.subcase("system", uses_system, [&] {
      const cl::Kernel kernel = svm_kernel(t, "reverse_lists");
      reverse_lists(t, uses_system ? system_wide : coarse, kernel, [&] {
        check_call(clSetKernelExecInfo(kernel(), CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                                       sizeof uses_system, &uses_system),
                   "clSetKernelExecInfo");
        return kernel;
      });
    });
  }
}

const Register system_switch_test{
    {.name = "svm.exec_info.system",
     .rule = "A kernel may always renounce system pointers, and use them where they are offered.",
     .batch = kernel_batch},
    system_switch};

void empty_set(Test& t) {
  const cl::Kernel kernel = svm_kernel(t, "store_pointer");
  {
    const NodePool freed_later(t, coarse, 9);
    freed_later.announce_to(kernel);
    const cl_int status = clSetKernelExecInfo(kernel(), CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, nullptr);
    // Earlier editions of the specification refused any NULL value.
    std::vector<cl_int> allowed{CL_SUCCESS};
    if (t.capabilities().platform_version < Version{3, 1}) allowed.push_back(CL_INVALID_VALUE);
    t.expect_status(status, allowed, "clSetKernelExecInfo");
    if (status != CL_SUCCESS) return;
  }
  const SharedMemory memory(t, coarse, sizeof(void*));
  set_pointer(kernel, 0, memory.data());
  set_pointer(kernel, 1, memory.data());
  wait_for({enqueue(t, kernel, 1)});
  t.expect(memory.read<void*>().at(0) == memory.data(), "the kernel runs with its arguments alone");
}

const Register empty_set_test{{.name = "svm.exec_info.empty_set",
                               .rule = "A size of 0 and NULL replace the set of pointers by none.",
                               .batch = kernel_batch},
                              empty_set};

}  // namespace
}  // namespace utest::svm

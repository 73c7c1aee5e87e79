// A part of a sweep on its way through the device.
#pragma once

#include <mutex>

#include "utest/builtins/sweep_run.hpp"
#include "utest/harness/host_memory.hpp"

namespace utest::builtins {

/// Where a chunk's arrays lie. Each overload has a block of results, and all blocks are alike.
struct Layout {
  Layout(const ref::Operation& operation, std::size_t case_count);

  std::size_t cases;
  std::vector<std::size_t> argument_offsets;
  std::size_t arguments_size = 0;
  std::array<std::size_t, 2> result_offsets{};
  std::vector<std::size_t> gap_offsets{0};
  std::size_t block_size = 0;
};

class Chunk {
 public:
  /// With a `digest_program`, a block stays on the device as long as its digest shows that it
  /// equals the first overload's. Otherwise the bus would limit the sweep.
  Chunk(Device& device, const SweepJob& job, const Layout& layout,
        const std::optional<cl::Program>& digest_program);
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  ~Chunk();

  [[nodiscard]] bool is_in_flight() const { return !events_.empty(); }

  /// `enqueue_mutex` also guards the arguments of the job's kernel, which all threads share.
  void start(std::uint64_t first, std::mutex& enqueue_mutex);
  /// Returns how many cases it checked.
  std::size_t finish(ref::Checker& checker);

 private:
  void enqueue_poison();
  void enqueue_digests();
  void enqueue_read(std::size_t overload);
  void give_own_block(std::size_t overload);
  void fetch_blocks_that_differ();
  void check_gaps(const HostMemory& block) const;
  [[nodiscard]] bool has_unread_blocks() const { return host_blocks_.size() < rows_.size(); }

  Device& device_;
  const SweepJob& job_;
  const ref::Operation& operation_;
  const Layout& layout_;
  HostMemory host_arguments_;
  std::map<std::size_t, HostMemory> host_blocks_;  ///< Of the overloads that are read back.
  std::optional<HostMemory> host_digests_;
  std::vector<cl::Buffer> arguments_;
  cl::Buffer results_;
  cl::Buffer scratch_;
  cl::Buffer digests_;
  cl::Kernel digest_kernel_;
  cl::CommandQueue queue_;
  std::vector<ref::Column> inputs_;
  std::vector<ref::ResultRow> rows_;
  std::vector<cl::Event> events_;
  std::size_t count_ = 0;
  std::uint8_t poison_ = 0;
};

}  // namespace utest::builtins

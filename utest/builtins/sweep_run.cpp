#include "utest/builtins/sweep_run.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "utest/harness/host_memory.hpp"
#include "utest/harness/parallel.hpp"

namespace utest::builtins {
namespace {

/// So many confirmed failures say enough, and each costs the exact judge microseconds.
constexpr std::uint64_t max_wrong = 1000;
/// Between the arrays in a buffer. It keeps them aligned, and shows a write past their ends.
constexpr std::size_t gap = 256;

/// Where a chunk's arrays lie in its two blocks of memory.
struct Layout {
  std::size_t cases;
  std::vector<std::size_t> argument_offsets{};
  std::size_t arguments_size = 0;
  std::vector<std::array<cl_uint, 2>> result_offsets{};  ///< For each overload.
  std::vector<std::size_t> gap_offsets{0};
  std::size_t results_size = gap;

  Layout(const SweepJob& job, std::size_t case_count) : cases(case_count) {
    const ref::Operation& operation = *job.overloads[0].operation;
    for (const ref::Operand& argument : operation.arguments) {
      argument_offsets.push_back(arguments_size);
      arguments_size += round_up(cases * bytes_per_case(argument), gap);
    }
    result_offsets.resize(job.overloads.size());
    for (std::array<cl_uint, 2>& offsets : result_offsets) {
      for (std::size_t result = 0; result < operation.results.size(); ++result) {
        offsets.at(result) = static_cast<cl_uint>(results_size);
        gap_offsets.push_back(results_size + cases * bytes_per_case(operation.results[result]));
        results_size = round_up(gap_offsets.back() + gap, gap);
      }
    }
  }
};

/// Large enough that the cost of each command does not matter, and small enough for any device.
std::size_t cases_per_chunk(const Test& t, const SweepJob& job, std::size_t chunks) {
  // Below the exhaustive level, launches stay small: PoCL compiles again for 65,535 items or more.
  const std::size_t most_cases = t.level() == Level::exhaustive ? SIZE_MAX : 49'152;
  const Capabilities& device = t.capabilities();
  const std::size_t bytes =
      std::min<std::uint64_t>({8 << 20, device.max_allocation, device.global_memory / 8 / chunks});
  const Layout sample(job, 1024);
  const std::size_t fitting = 1024 * bytes / (sample.arguments_size + sample.results_size);
  const std::size_t cases = std::min<std::uint64_t>({fitting, most_cases, job.sweep.size()});
  return std::max<std::size_t>(cases / ref::cases_per_run, 1) * ref::cases_per_run;
}

class Chunk {
 public:
  Chunk(Device& device, const SweepJob& job, const Layout& layout)
      : device_(device),
        job_(job),
        operation_(*job.overloads[0].operation),
        layout_(layout),
        host_arguments_(device, layout.arguments_size),
        host_results_(device, layout.results_size),
        results_(device.context(), CL_MEM_WRITE_ONLY, layout.results_size),
        queue_(device.make_queue(0)) {
    std::vector<std::uint8_t*> data;
    for (std::size_t index = 0; index < operation_.arguments.size(); ++index) {
      data.push_back(&host_arguments_.bytes()[layout.argument_offsets[index]]);
      arguments_.emplace_back(device.context(), CL_MEM_READ_ONLY,
                              layout.cases * bytes_per_case(operation_.arguments[index]));
    }
    inputs_ = ref::columns_of(operation_.arguments, data);
    for (std::size_t index = 0; index < job.overloads.size(); ++index) {
      const std::array<cl_uint, 2> offsets = layout.result_offsets[index];
      data = {&host_results_.bytes()[offsets[0]], &host_results_.bytes()[offsets[1]]};
      rows_.push_back(
          {index, job.overloads[index].width, 0, ref::columns_of(operation_.results, data)});
    }
    if (const std::size_t size = scratch_size(operation_, layout.cases))
      scratch_ = {device.context(), CL_MEM_READ_WRITE, size};
  }
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  // Commands that an exception left in the queue still use the host's memory.
  ~Chunk() { clFinish(queue_()); }

  [[nodiscard]] bool is_in_flight() const { return !events_.empty(); }

  /// `kernel_mutex` guards the kernel's arguments, which all threads share.
  void start(std::uint64_t first, std::mutex& kernel_mutex) {
    count_ = std::min<std::uint64_t>(layout_.cases, job_.sweep.size() - first);
    job_.sweep.write(first, count_, inputs_);
    LaunchMemory memory{.arguments = {}, .results = {results_()}, .scratch = scratch_()};
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
      queue_.enqueueWriteBuffer(arguments_[index], CL_FALSE, 0,
                                count_ * bytes_per_case(operation_.arguments[index]),
                                &host_arguments_.bytes()[layout_.argument_offsets[index]]);
      memory.arguments.push_back(arguments_[index]());
    }
    enqueue_poison();
    for (std::size_t index = 0; index < job_.overloads.size(); ++index) {
      memory.result_offsets = layout_.result_offsets[index];
      const std::scoped_lock lock(kernel_mutex);
      const Range range =
          job_.kernel.prepare(job_.overloads[index], count_ / job_.overloads[index].width, memory);
      queue_.enqueueNDRangeKernel(job_.kernel.handle(job_.overloads[index]), cl::NullRange,
                                  range.global, range.local);
    }
    queue_.enqueueReadBuffer(results_, CL_FALSE, 0, layout_.results_size,
                             host_results_.bytes().data(), nullptr, &events_.emplace_back());
    queue_.flush();
  }

  /// Returns how many cases it checked.
  std::size_t finish(ref::Checker& checker) {
    wait_for(std::exchange(events_, {}));
    check_gaps();
    checker.check(inputs_, count_, rows_, max_wrong);
    return count_;
  }

 private:
  void enqueue_poison() {
    poison_ = poison_ == poison_patterns[0] ? poison_patterns[1] : poison_patterns[0];
    if (device_.capabilities().version >= Version{1, 2}) {
      queue_.enqueueFillBuffer(results_, cl_uint{poison_} * 0x0101'0101, 0, layout_.results_size);
      return;
    }
    std::ranges::fill(host_results_.bytes(), poison_);
    queue_.enqueueWriteBuffer(results_, CL_FALSE, 0, layout_.results_size,
                              host_results_.bytes().data());
  }

  void check_gaps() const {
    const Bytes intact(gap, poison_);
    for (const std::size_t offset : layout_.gap_offsets) {
      std::optional<Finding> finding =
          compare_exact(host_results_.bytes().subspan(offset, gap), intact, {});
      if (!finding) continue;
      finding->kind = FindingKind::guard_damaged;
      finding->subject = "between the results";
      throw Failure(*finding);
    }
  }

  Device& device_;
  const SweepJob& job_;
  const ref::Operation& operation_;
  const Layout& layout_;
  HostMemory host_arguments_;
  HostMemory host_results_;
  std::vector<cl::Buffer> arguments_;
  cl::Buffer results_;
  cl::Buffer scratch_;
  cl::CommandQueue queue_;
  std::vector<ref::Column> inputs_;
  std::vector<ref::ResultRow> rows_;
  std::vector<cl::Event> events_;
  std::size_t count_ = 0;
  std::uint8_t poison_ = 0;
};

class SweepRun {
 public:
  SweepRun(Test& t, const SweepJob& job, std::size_t threads)
      : device_(t.device()),
        job_(job),
        layout_(job, cases_per_chunk(t, job, 2 * threads)),
        scores_(job.overloads.size()) {}

  [[nodiscard]] std::uint64_t chunk_count() const {
    return (job_.sweep.size() - 1) / layout_.cases + 1;
  }
  std::vector<ref::Score> take_scores() { return std::move(scores_); }

  /// The life of one thread.
  void work() {
    try {
      ref::Checker checker(*job_.overloads[0].operation, job_.arithmetic, job_.overloads.size());
      stream(checker);
      const std::scoped_lock lock(mutex_);
      for (std::size_t index = 0; index < scores_.size(); ++index)
        scores_[index].add(checker.scores()[index]);
    } catch (...) {
      is_over_ = true;
      throw;
    }
  }

 private:
  void stream(ref::Checker& checker) {
    std::array<std::optional<Chunk>, 2> chunks;
    const auto is_in_flight = [](const std::optional<Chunk>& chunk) {
      return chunk && chunk->is_in_flight();
    };
    do {
      for (std::optional<Chunk>& chunk : chunks) {
        if (is_in_flight(chunk)) finish(*chunk, checker);
        const std::uint64_t first = next_case_.fetch_add(layout_.cases);
        if (first >= job_.sweep.size() || is_over_) continue;
        if (!chunk) chunk.emplace(device_, job_, layout_);
        chunk->start(first, mutex_);
      }
    } while (std::ranges::any_of(chunks, is_in_flight));
  }

  void finish(Chunk& chunk, ref::Checker& checker) {
    const std::uint64_t done = cases_done_ += chunk.finish(checker);
    job_.on_progress(static_cast<double>(done) / static_cast<double>(job_.sweep.size()));
    const auto has_stopped = [](const ref::Score& score) { return score.wrong() >= max_wrong; };
    if (std::ranges::all_of(checker.scores(), has_stopped)) is_over_ = true;
  }

  Device& device_;
  const SweepJob& job_;
  const Layout layout_;
  std::mutex mutex_;
  std::atomic<std::uint64_t> next_case_ = 0;
  std::atomic<std::uint64_t> cases_done_ = 0;
  std::atomic<bool> is_over_ = false;
  std::vector<ref::Score> scores_;
};

}  // namespace

std::vector<ref::Score> run_sweep(Test& t, const SweepJob& job) {
  // At the other levels, each core has a worker of its own.
  constexpr std::size_t max_threads = 48;
  const std::size_t threads =
      t.level() == Level::exhaustive ? std::min(usable_cores(), max_threads) : 1;
  SweepRun run(t, job, threads);
  run_in_threads(std::min<std::uint64_t>(threads, run.chunk_count()),
                 [&](std::size_t /*thread*/) { run.work(); });
  return run.take_scores();
}

}  // namespace utest::builtins

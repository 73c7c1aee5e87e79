#include "utest/builtins/sweep_run.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "utest/builtins/chunk.hpp"
#include "utest/harness/parallel.hpp"

namespace utest::builtins {
namespace {

/// Large enough that the cost of each command does not matter, and small enough for any device.
std::size_t cases_per_chunk(const Test& t, const SweepJob& job, std::size_t chunks) {
  constexpr std::uint64_t mebibyte = 1 << 20;
  const bool is_long = t.level() == Level::exhaustive;
  // Below the exhaustive level, launches stay small: PoCL compiles again for 65,535 items or more.
  const std::size_t most_cases = is_long ? 1 << 19 : 49'152;
  const Capabilities& device = t.capabilities();
  // The host may need a copy of all results, and a CPU's own are in the host's memory too.
  const std::uint64_t host_share = (device.type == "cpu" ? 768 : 1536) * mebibyte;
  const std::uint64_t for_all_chunks = std::min(host_share, device.global_memory / 8);
  const std::size_t bytes =
      std::min({(is_long ? 48 : 8) * mebibyte, device.max_allocation, for_all_chunks / chunks});
  const Layout sample(*job.overloads[0].operation, 1024);
  const std::size_t fitting =
      1024 * bytes / (sample.arguments_size + job.overloads.size() * sample.block_size);
  const std::size_t cases = std::min<std::uint64_t>({fitting, most_cases, job.sweep.size()});
  return std::max<std::size_t>(cases / ref::cases_per_run, 1) * ref::cases_per_run;
}

class SweepRun {
 public:
  SweepRun(Test& t, const SweepJob& job, std::size_t threads)
      : device_(t.device()),
        job_(job),
        layout_(*job.overloads[0].operation, cases_per_chunk(t, job, 2 * threads)),
        scores_(job.overloads.size()) {
    if (t.level() == Level::exhaustive && job.overloads.size() > 1)
      digest_program_ = device_.build(load_source("builtins/digest.cl"));
  }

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
        if (!chunk) chunk.emplace(device_, job_, layout_, digest_program_);
        chunk->start(first, mutex_);
      }
    } while (std::ranges::any_of(chunks, is_in_flight));
  }

  void finish(Chunk& chunk, ref::Checker& checker) {
    const std::uint64_t done = cases_done_ += chunk.finish(checker);
    job_.on_progress(static_cast<double>(done) / static_cast<double>(job_.sweep.size()));
    const auto has_stopped = [](const ref::Score& score) {
      return score.wrong() >= SweepJob::max_wrong;
    };
    if (std::ranges::all_of(checker.scores(), has_stopped)) is_over_ = true;
  }

  Device& device_;
  const SweepJob& job_;
  const Layout layout_;
  std::optional<cl::Program> digest_program_;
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

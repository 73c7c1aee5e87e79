// Plain data that passes between work-items by way of memory orders and fences. No work-item waits
// for another to make progress.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "utest/suites/atomic/dialect.hpp"
#include "utest/suites/atomic/protocols.hpp"

namespace utest::atomic {
namespace {

using Words = std::vector<cl_uint>;

// Steps of the protocols, as OpenCL C

std::string call(const char* function, const char* arguments, const char* order) {
  return fmt::format("atomic_{}_explicit({}, memory_order_{}, SCOPE);", function, arguments, order);
}
std::string see(const char* function, const char* arguments, const char* order) {
  return "seen = " + call(function, arguments, order);
}
std::string fence(const char* order) {
  return fmt::format("atomic_work_item_fence(FENCES, memory_order_{}, SCOPE);", order);
}
std::string raise_mine(const char* order) {
  return call("store", "MINE, 1u", order);
}
std::string see_theirs(const char* order) {
  return see("load", "THEIRS", order);
}

const Litmus messages{
    .name = "atomic.message",
    .rule =
        "What was written before a release is visible after an acquire that reads from it. "
        "Sequentially consistent operations, and updates of one object, have one order.",
    .kernel_file = "atomic/atomic_message.cl",
    .protocols = {
        {.name = "release_acquire",
         .publish = raise_mine("release"),
         .observe = see_theirs("acquire"),
         .needs = {acquire_and_release()}},
        {.name = "seq_cst",
         .publish = raise_mine("seq_cst"),
         .observe = see_theirs("seq_cst"),
         .needs = {sequential_consistency()},
         .is_mutual = true},
        {.name = "default_order",
         .publish = "atomic_store(MINE, 1u)",
         .observe = "seen = atomic_load(THEIRS)",
         .needs = {sequential_consistency(), device_scope()},
         .is_mutual = true},
        {.name = "exchange",
         .publish = see("exchange", "OURS, 1u", "acq_rel"),
         .observe = "",
         .needs = {acquire_and_release()},
         .is_mutual = true},
        {.name = "failed_comparison",
         .publish = "seen = 0; atomic_compare_exchange_strong_explicit(OURS, &seen, 1u, "
                    "memory_order_acq_rel, memory_order_acquire, SCOPE)",
         .observe = "",
         .needs = {acquire_and_release()},
         .is_mutual = true},
        {.name = "fences",
         .publish = fence("release") + raise_mine("relaxed"),
         .observe = see_theirs("relaxed") + fence("acquire")},
        {.name = "fence_to_acquire",
         .publish = fence("acq_rel") + raise_mine("relaxed"),
         .observe = see_theirs("acquire"),
         .needs = {acquire_and_release()}},
        {.name = "release_to_fence",
         .publish = raise_mine("release"),
         .observe = see_theirs("relaxed") + fence("acq_rel"),
         .needs = {acquire_and_release()}},
        {.name = "seq_cst_fences",
         .publish = fence("seq_cst") + raise_mine("relaxed") + fence("seq_cst"),
         .observe = see_theirs("relaxed") + fence("seq_cst"),
         .needs = {sequential_consistency()},
         .is_mutual = true},
        {.name = "mem_fence",
         .publish = "mem_fence(FENCES); seen = atomic_xchg(OURS, 1u)",
         .observe = "mem_fence(FENCES)",
         .atomic_type = "uint",
         .is_mutual = true},
        {.name = "write_and_read_mem_fence",
         .publish = "write_mem_fence(FENCES); atomic_xchg(MINE, 1u)",
         .observe = "seen = atomic_or(THEIRS, 0u); read_mem_fence(FENCES)",
         .atomic_type = "uint"},
    }};

const Litmus last_arrivals{
    .name = "atomic.last_arrival",
    .rule = "An acquire that reads the end of a chain of updates sees what each of them released.",
    .kernel_file = "atomic/atomic_last_arrival.cl",
    .protocols = {
        {.name = "acq_rel",
         .publish = see("fetch_add", "COUNTER, 1u", "acq_rel"),
         .observe = "",
         .needs = {acquire_and_release()}},
        {.name = "fences",
         .publish = fence("release") + see("fetch_add", "COUNTER, 1u", "relaxed"),
         .observe = fence("acquire")},
    }};

const Litmus locks{
    .name = "atomic.lock",
    .rule = "A lock that is taken with acquire and given back with release protects plain memory.",
    .kernel_file = "atomic/atomic_lock.cl",
    .protocols = {
        {.name = "flag",
         .publish = call("flag_clear", "LOCK", "release"),
         .observe = "seen = !" + call("flag_test_and_set", "LOCK", "acquire"),
         .needs = {acquire_and_release()},
         .atomic_type = "atomic_flag"},
        {.name = "comparison",
         .publish = call("store", "LOCK, 0u", "release"),
         .observe = "uint unlocked = 0; seen = atomic_compare_exchange_strong_explicit(LOCK, "
                    "&unlocked, 1u, memory_order_acquire, memory_order_relaxed, SCOPE)",
         .needs = {acquire_and_release()}},
        {.name = "fences",
         .publish = fence("release") + call("store", "LOCK, 0u", "relaxed"),
         .observe = "seen = !" + call("exchange", "LOCK, 1u", "relaxed") + fence("acquire")},
    }};

/// None is zero, which is what memory holds at first.
Words random_texts(Test& t, std::size_t count) {
  Words texts = t.random().integers<cl_uint>(count);
  for (cl_uint& text : texts)
    text |= 1;
  return texts;
}

bool pass_messages(Test& t, const Launch& launch, std::size_t groups) {
  const std::size_t items = groups * launch.group_size;
  const Words zeros(items);
  const Words texts = random_texts(t, items);
  Buffer<cl_uint> counters = t.in_out(zeros);
  Buffer<cl_uint> flags = t.in_out(zeros);
  Buffer<cl_uint> slots = t.in_out(zeros);
  Buffer<cl_uint> input = t.input(texts);
  Buffer<cl_uint> seat_output = t.output<cl_uint>(items);
  Buffer<cl_uint> sighting_output = t.output<cl_uint>(items);
  Buffer<cl_uint> received = t.output<cl_uint>(items);
  const cl_uint patience = launch.across_groups ? 200 : 4;
  t.run(launch.kernel, {items, launch.group_size},
        {counters, flags, slots, input, seat_output, sighting_output, received, patience});

  const Words seats = seat_output.read();
  const Words sightings = sighting_output.read();
  Words occupants(items);
  Words sightings_of_pair(items / 2);
  Words expected(items);
  for (std::size_t item = 0; item < items; ++item) {
    const cl_uint seat = seats[item];
    if (seat >= items || ++occupants[seat] > 1 || sightings[item] > 1) {
      return t.expect(false, "each ticket is given out once, and each flag is 0 or 1",
                      {{"seat", Value::of(seat)}, {"flag", Value::of(sightings[item])}});
    }
    sightings_of_pair[seat / 2] += sightings[item];
    if (sightings[item] != 0) expected[item] = texts[seat ^ 1];
  }
  if (!t.expect_equal(received.read(), expected, {"the messages behind raised flags"}))
    return false;
  if (!launch.protocol.is_mutual) return true;
  const auto blind_pairs = std::ranges::count(sightings_of_pair, 0U);
  return t.expect_equal(blind_pairs, 0, {"the number of pairs in which neither saw the other"});
}

void check_messages(Test& t, const Launch& launch) {
  const int launches = launch.across_groups ? t.by_level(1, 4, 100) : t.by_level(1, 1, 10);
  for (int i = 0; i < launches; ++i) {
    if (!pass_messages(t, launch, t.by_level(4, 256, 512))) return;
  }
}

void check_last_arrival(Test& t, const Launch& launch) {
  const std::size_t items = t.by_level(4, 128, 512) * launch.group_size;
  const std::size_t team_size = launch.across_groups ? items : launch.group_size;
  for (int i = 0; i < t.by_level(1, 4, 100); ++i) {
    const Words texts = random_texts(t, items);
    Buffer<cl_uint> counters = t.in_out(Words(items / team_size));
    Buffer<cl_uint> slots = t.in_out(Words(items));
    Buffer<cl_uint> input = t.input(texts);
    Buffer<cl_uint> sums = t.output<cl_uint>(counters.size());
    t.run(launch.kernel, {items, launch.group_size}, {counters, slots, input, sums});

    Words expected(sums.size());
    for (std::size_t item = 0; item < items; ++item)
      expected[item / team_size] += texts[item];
    if (!t.expect_equal(sums.read(), expected, {"the teams' sums"})) return;
  }
}

void check_lock(Test& t, const Launch& launch) {
  const std::size_t groups = t.by_level(4, 64, 512);
  const std::size_t teams = launch.across_groups ? 1 : groups;
  const cl_uint tries = t.by_level(2, 16, 64);
  Buffer<cl_uint> flags = t.in_out(Words(teams));
  Buffer<cl_uint> counters = t.in_out(Words(teams));
  Buffer<cl_uint> output = t.output<cl_uint>(groups * launch.group_size * tries);
  t.run(launch.kernel, {groups * launch.group_size, launch.group_size},
        {flags, counters, output, tries});

  const Words all_counts = output.read();
  const std::size_t tries_of_team = all_counts.size() / teams;
  for (std::size_t team = 0; team < teams; ++team) {
    const auto own = std::span(all_counts).subspan(team * tries_of_team, tries_of_team);
    Words counts(own.begin(), own.end());
    std::erase(counts, CL_UINT_MAX);
    // The first holder tries again, and can fail only if another has taken the lock since.
    if (!t.expect(counts.size() >= 2, "a lock is taken, and again after it was given back",
                  {{"times", Value::of(counts.size())}})) {
      return;
    }
    std::ranges::sort(counts);
    Words expected(counts.size());
    std::iota(expected.begin(), expected.end(), 0);
    if (!t.expect_equal(counts, expected, {"the counts found under the lock, sorted"})) return;
  }
}

const RegisterLater tests{[] {
  register_litmus(messages, check_messages);
  register_litmus(last_arrivals, check_last_arrival);
  register_litmus(locks, check_lock);
}};

}  // namespace
}  // namespace utest::atomic

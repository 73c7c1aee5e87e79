#include "utest/workloads/convolve.hpp"

#include <algorithm>

#include "reference/noise.hpp"
#include "utest/harness/output_file.hpp"
#include "utest/harness/scratch_folder.hpp"
#include "utest/suites/workload/common.hpp"
#include "utest/workloads/frame_reader.hpp"

namespace utest {
namespace {

const ref::Filter& gaussian() {
  return *ref::find_filter("gaussian");
}

constexpr Workload workload{
    "convolve",
    "A command waits for the events in its list, and float sums of small integers are exact."};

void expect_filtered(Test& t, const Convolver& convolver, const ConvolveSettings& settings) {
  t.expect_near(convolver.output(),
                ref::convolve(convolver.input(), settings.size, settings.filter),
                convolve_tolerance(settings.filter), rgba_picture(settings.size));
}

/// The first frame is the one of the known answers. The others come from the seed.
void filter_frames(Test& t, const ConvolveSettings& settings, int frames = 2) {
  if (!t.capabilities().out_of_order_queue)
    t.note("ran on an in-order queue: the device has no other");
  Convolver convolver(t.device(), settings);
  const std::size_t size = convolver.input().size();
  for (int frame = 0; frame < frames; ++frame) {
    t.subcase("frame", frame, [&] {
      std::ranges::copy(frame == 0 ? ref::noise(size) : random_bytes(t, size),
                        convolver.input().begin());
      convolver.process();
      expect_filtered(t, convolver, settings);
    });
  }
  convolver.finish();
}

struct Case {
  std::string name;
  ConvolveSettings settings;
};

std::vector<Case> cases() {
  std::vector<Case> table;
  const auto add = [&](const ref::Filter& filter, ref::Size size) {
    table.push_back({filter.name + "." + name_of(size), {size, filter}});
  };
  for (const ref::Filter& filter : ref::named_filters())
    add(filter, odd_size);
  // Fewer rows than bands, and then each remainder of rows over four bands.
  for (const ref::Size size :
       {ref::Size{1, 1}, {1, 9}, {9, 1}, {3, 3}, {64, 64}, {16, 13}, {16, 14}, {16, 15}}) {
    add(*ref::find_filter("emboss"), size);  // It has no symmetry to hide a flip.
  }
  add(*ref::find_filter("gaussian19"), {5, 7});
  add(gaussian(), full_hd);
  for (const int bands : {1, 4, 7}) {
    table.push_back(
        {"bands." + std::to_string(bands), {odd_size, *ref::find_filter("emboss"), bands}});
  }
  table.push_back({"task", {.size = odd_size, .filter = gaussian(), .as_task = true}});
  return table;
}

void run_case(Test& t, const Case& row) {
  ConvolveSettings settings = row.settings;
  settings.size = size_for_level(t, settings.size);
  filter_frames(t, settings);
}

void gray(Test& t) {
  Convolver convolver(t.device(), {odd_size, gaussian()});
  const Bytes frame = ref::noise(convolver.input().size());
  std::ranges::copy(frame, convolver.input().begin());
  convolver.process();
  t.expect_equal(ref::gray_of(convolver.output()),
                 ref::gray_of(ref::convolve(frame, odd_size, gaussian())),
                 {"the gray picture", odd_size.width});
}

struct Stream {
  const char* name;
  std::size_t whole_frames;
  std::size_t extra_bytes;
};

void stream(Test& t, const Stream& row) {
  const ConvolveSettings settings{odd_size, gaussian()};
  Convolver convolver(t.device(), settings);
  const std::size_t frame_size = convolver.input().size();
  const Bytes content = random_bytes(t, row.whole_frames * frame_size + row.extra_bytes);
  const ScratchFolder folder;
  write_file(folder.path() / "frames", content);

  InputFile file(folder.path() / "frames");
  FrameReader reader(file, frame_size);
  bool refused = false;
  try {
    while (reader.read(convolver.input())) {
      convolver.process();
      const auto frame =
          std::span(content).subspan((reader.frames_read() - 1) * frame_size, frame_size);
      t.expect_equal(convolver.output(), ref::convolve(frame, odd_size, gaussian()),
                     rgba_picture(odd_size));
    }
  } catch (const PartialFrame&) {
    refused = true;
  }
  convolver.finish();
  t.expect_equal(reader.frames_read(), row.whole_frames, {"the number of frames"});
  t.expect(refused == (row.extra_bytes != 0), "a partial frame, and only that, is refused");
}

void expect_after(Test& t, const std::vector<cl::Event>& earlier,
                  const std::vector<cl::Event>& later, std::string_view claim) {
  cl_ulong last_end = 0;
  cl_ulong first_start = CL_ULONG_MAX;
  for (const cl::Event& event : earlier)
    last_end = std::max(last_end, profile_of(event).end);
  for (const cl::Event& event : later)
    first_start = std::min(first_start, profile_of(event).start);
  t.expect(last_end <= first_start, claim,
           {{"END", Value::of(last_end)}, {"START", Value::of(first_start)}});
}

void event_order(Test& t) {
  // Large enough that a command which does not wait starts early.
  Convolver convolver(t.device(), {size_for_level(t, {640, 480}), gaussian()});
  std::ranges::fill(convolver.input(), 0);
  const FrameEvents events = convolver.process();
  t.subcase("command", "launch", [&] {
    expect_after(t, {events.write}, events.launches, "no band starts before the write ends");
  });
  t.subcase("command", "read", [&] {
    expect_after(t, events.launches, events.reads, "no read starts before every band ends");
  });
}

void profile(Test& t) {
  Convolver convolver(t.device(), {odd_size, gaussian()});
  std::ranges::fill(convolver.input(), 0);
  const FrameEvents events = convolver.process();
  expect_ordered(t, profile_of(events.write), "write");
  for (const cl::Event& event : events.launches)
    expect_ordered(t, profile_of(event), "launch");
  for (const cl::Event& event : events.reads)
    expect_ordered(t, profile_of(event), "read");
}

void bench(Test& t, const char* filter) {
  const ConvolveSettings settings{size_for_level(t, full_hd), *ref::find_filter(filter)};
  t.device().set_safeguards(false);
  Convolver convolver(t.device(), settings);
  std::ranges::copy(random_bytes(t, convolver.input().size()), convolver.input().begin());
  Bytes expected(convolver.input().size());
  benchmark(
      t, expected.size(), [&] { return convolver.process().kernel_seconds(); },
      [&] {
        ref::convolve_rows(convolver.input(), settings.size, settings.filter, 0,
                           settings.size.height, expected);
      });
  expect_filtered(t, convolver, settings);
}

const Register case_tests{workload.test(), cases(), run_case};
const Register gray_test{workload.test("gray"), gray};
const Register stream_tests{
    workload.test("stream"),
    {Stream{"no_frames", 0, 0}, {"three_frames", 3, 0}, {"partial_frame", 2, 100}},
    stream};
const Register event_order_test{
    workload.test("event_order",
                  "A command starts only after the events in its wait list are complete."),
    event_order};
const Register profile_test{workload.profile_test(), profile};
const Register benchmarks{workload.benchmark(), {"gaussian", "gaussian19"}, bench};

}  // namespace
}  // namespace utest

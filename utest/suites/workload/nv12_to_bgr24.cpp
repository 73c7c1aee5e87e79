#include "utest/workloads/nv12_to_bgr24.hpp"

#include <fmt/format.h>

#include <numeric>

#include "utest/harness/host_memory.hpp"
#include "utest/suites/workload/common.hpp"

namespace utest {
namespace {

constexpr Workload workload{"nv12_to_bgr24",
                            "Fixed-point BT.601 is integer arithmetic, and so exact."};

void expect_converted(Test& t, Nv12Converter& converter, const Bytes& frame, ref::Size size) {
  Subject picture = bgr_picture(size);
  picture.inputs = [&](std::size_t index) {
    const std::size_t pixel = index / 3;
    std::vector<NamedValue> inputs{{"Y", Value::of(frame[pixel])}};
    const std::size_t u =
        size.pixels() + pixel / size.width / 2 * size.width + pixel % size.width / 2 * 2;
    if (u < frame.size())
      inputs.insert(inputs.end(), {{"U", Value::of(frame[u])}, {"V", Value::of(frame[u + 1])}});
    return inputs;
  };
  Bytes bgr(3 * size.pixels());
  converter.convert(frame, bgr);
  t.expect_equal(bgr, ref::nv12_to_bgr24(frame, size), picture);
}

/// Twice, so that the output starts with each of the poison patterns.
void convert_noise(Test& t, ref::Size size, Nv12Converter::Groups groups) {
  Nv12Converter converter(t.device(), size, groups);
  for (int frame = 0; frame < 2; ++frame) {
    expect_converted(t, converter, random_bytes(t, ref::nv12_frame_size(size)), size);
  }
}

void noise(Test& t, const SizeCase& row) {
  convert_noise(t, size_for_level(t, row.size), Nv12Converter::Groups::tiles);
}

void null_local_size(Test& t) {
  convert_noise(t, {34, 17}, Nv12Converter::Groups::left_to_driver);
}

/// 1080 is no multiple of 16, so the last groups reach past the picture.
void ramp(Test& t) {
  const ref::Size size = size_for_level(t, full_hd);
  Bytes frame(ref::nv12_frame_size(size));
  std::iota(frame.begin(), frame.end(), 0);
  Nv12Converter converter(t.device(), size);
  expect_converted(t, converter, frame, size);
}

/// Two rows of pixels for each U and V, which between them hold every Y.
ref::Size size_of_combinations(const Bytes& ys, const Bytes& us, const Bytes& vs) {
  return {static_cast<int>(ys.size() / 2), static_cast<int>(2 * us.size() * vs.size())};
}

Bytes combinations(const Bytes& ys, const Bytes& us, const Bytes& vs) {
  Bytes luma;
  Bytes chroma;
  for (const std::uint8_t u : us) {
    for (const std::uint8_t v : vs) {
      luma.insert(luma.end(), ys.begin(), ys.end());
      for (std::size_t pair = 0; pair < ys.size() / 4; ++pair)
        chroma.insert(chroma.end(), {u, v});
    }
  }
  luma.insert(luma.end(), chroma.begin(), chroma.end());
  return luma;
}

void edge_values(Test& t) {
  const Bytes edges{0, 1, 16, 127, 128, 235, 240, 255};
  const ref::Size size = size_of_combinations(edges, edges, edges);
  Nv12Converter converter(t.device(), size);
  expect_converted(t, converter, combinations(edges, edges, edges), size);
}

void every_triple(Test& t) {
  constexpr int us_per_frame = 16;
  const bool is_minimal = t.level() == Level::minimal;
  Bytes all(256);
  std::iota(all.begin(), all.end(), 0);
  const Bytes vs = is_minimal ? random_bytes(t, 1) : all;
  Bytes us(is_minimal ? 1 : us_per_frame);
  const ref::Size size = size_of_combinations(all, us, vs);
  Nv12Converter converter(t.device(), size);
  for (int first_u = 0; first_u < 256; first_u += us_per_frame) {
    std::iota(us.begin(), us.end(), first_u);
    t.subcase("u", fmt::format("{}..{}", us.front(), us.back()),
              [&] { expect_converted(t, converter, combinations(all, us, vs), size); });
  }
}

void profile(Test& t) {
  const ref::Size size{34, 18};
  Bytes bgr(3 * size.pixels());
  const Nv12Profiles profiles =
      Nv12Converter(t.device(), size).convert(Bytes(ref::nv12_frame_size(size)), bgr);
  expect_ordered(t, profiles.upload, "write");
  expect_ordered(t, profiles.kernel, "launch");
  expect_ordered(t, profiles.download, "read");
}

void bench(Test& t) {
  const ref::Size size = size_for_level(t, full_hd);
  t.device().set_safeguards(false);
  Nv12Converter converter(t.device(), size);
  const HostMemory frame(t.device(), ref::nv12_frame_size(size));
  const HostMemory bgr(t.device(), 3 * size.pixels());
  std::ranges::copy(random_bytes(t, frame.bytes().size()), frame.bytes().begin());
  Bytes expected(bgr.bytes().size());
  benchmark(
      t, frame.bytes().size(),
      [&] { return converter.convert(frame.bytes(), bgr.bytes()).kernel.seconds(); },
      [&] { ref::nv12_to_bgr24_rows(frame.bytes(), size, 0, size.height, expected); });
  t.expect_equal(bgr.bytes(), expected, bgr_picture(size));
}

const Register noise_tests{
    workload.test("noise"), {SizeCase{2, 1}, {2, 2}, {2, 3}, {16, 16}, {34, 17}, {130, 66}}, noise};
const Register null_local_size_test{workload.test("null_local_size"), null_local_size};
const Register ramp_test{workload.test("ramp.1920x1080"), ramp};
const Register edge_values_test{workload.test("edge_values"), edge_values};
const Register every_triple_test{workload.test("every_triple"), every_triple};
const Register profile_test{workload.profile_test(), profile};
const Register benchmark_test{workload.benchmark(), bench};

}  // namespace
}  // namespace utest

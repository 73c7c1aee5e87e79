#include "utest/workloads/box_filter.hpp"

#include <fmt/format.h>

#include "reference/noise.hpp"
#include "utest/harness/output_file.hpp"
#include "utest/harness/png.hpp"
#include "utest/harness/scratch_folder.hpp"
#include "utest/suites/workload/common.hpp"

namespace utest {
namespace {

constexpr Workload workload{"box_filter",
                            "An image is copied at creation, and read_imageui and write_imageui "
                            "carry its bytes unchanged."};

constexpr ref::Radii default_radii{10, 10};

void expect_filtered(Test& t, const Bytes& picture, ref::Size size, ref::Radii radii) {
  t.expect_equal(box_filter(t.device(), picture, size, radii).pixels,
                 ref::box_filter(picture, size, radii), rgba_picture(size));
}

struct RadiiCase {
  RadiiCase(int x, int y) : radii{x, y}, name(fmt::format("{}x{}", x, y)) {}
  ref::Radii radii;
  std::string name;
};

void with_radii(Test& t, const RadiiCase& row) {
  expect_filtered(t, ref::noise(4 * odd_size.pixels()), odd_size, row.radii);
}

void with_size(Test& t, const SizeCase& row) {
  const ref::Size size = size_for_level(t, row.size);
  const ref::Radii radii = size.pixels() < 100 ? default_radii : ref::Radii{3, 2};
  expect_filtered(t, random_bytes(t, 4 * size.pixels()), size, radii);
}

/// Dividing by the whole window's size would darken the border.
void white(Test& t) {
  const Bytes picture(4 * odd_size.pixels(), 255);
  t.expect_equal(box_filter(t.device(), picture, odd_size, {3, 3}).pixels, picture,
                 rgba_picture(odd_size));
}

void row_pitch(Test& t) {
  constexpr std::size_t row_size = std::size_t{4} * odd_size.width;
  constexpr std::size_t pitch = 160;
  constexpr ref::Radii radii{1, 1};
  const Bytes picture = random_bytes(t, 4 * odd_size.pixels());
  const Bytes padded = ref::with_row_pitch(picture, row_size, pitch, 0xEE);
  const Bytes expected = ref::box_filter(picture, odd_size, radii);
  t.expect_equal(box_filter(t.device(), padded, odd_size, radii, pitch).pixels,
                 ref::with_row_pitch(expected, row_size, pitch, poison_patterns[0]),
                 {"the picture and its padding", pitch / 4, "RGBA"});
}

void png_round_trip(Test& t) {
  const ScratchFolder folder;
  const auto through_file = [&](const Bytes& pixels, const char* name) {
    write_file(folder.path() / name,
               encode_png(pixels, odd_size.width, odd_size.height, PixelLayout::rgba));
    InputFile file(folder.path() / name);
    return read_png(file).pixels;
  };
  const Bytes picture = random_bytes(t, 4 * odd_size.pixels());
  const Bytes filtered =
      box_filter(t.device(), through_file(picture, "in.png"), odd_size, {2, 2}).pixels;
  t.expect_equal(through_file(filtered, "out.png"), ref::box_filter(picture, odd_size, {2, 2}),
                 rgba_picture(odd_size));
}

void profile(Test& t) {
  expect_ordered(t, box_filter(t.device(), Bytes(4 * odd_size.pixels()), odd_size, {1, 1}).kernel,
                 "launch");
}

void bench(Test& t) {
  const ref::Size size = size_for_level(t, {1024, 1024});
  const Bytes picture = random_bytes(t, 4 * size.pixels());
  t.device().set_safeguards(false);
  BoxFilterResult result;
  Bytes expected;
  const auto on_device = [&] {
    result = box_filter(t.device(), picture, size, default_radii);
    return result.kernel.seconds();
  };
  benchmark(t, picture.size(), on_device,
            [&] { expected = ref::box_filter(picture, size, default_radii); });
  t.expect_equal(result.pixels, expected, rgba_picture(size));
}

const Register radii_tests{workload.test("radii"),
                           {RadiiCase{0, 0}, {1, 1}, {1, 0}, {0, 1}, {3, 7}, {10, 10}},
                           with_radii};
const Register size_tests{
    workload.test("size"), {SizeCase{1, 1}, {1, 9}, {9, 1}, {3, 3}, {512, 512}}, with_size};
const Register white_test{workload.test("white"), white};
const Register row_pitch_test{
    workload.test("row_pitch",
                  "Rows on the host lie a row pitch apart, and a read leaves the padding alone."),
    row_pitch};
const Register png_test{workload.test("png_round_trip"), png_round_trip};
const Register profile_test{workload.profile_test(), profile};
const Register benchmark_test{workload.benchmark(), bench};

}  // namespace
}  // namespace utest

// The pictures of the classic API: uncompressed BMP files of 24 bits a pixel.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "utest/harness/classic_state.hpp"
#include "utest/harness/input_file.hpp"
#include "utest/harness/kernel_files.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest_helper.hpp"

namespace utest::classic {
namespace {

/// As it lies in the file, on a little-endian host.
struct [[gnu::packed]] BmpHeader {
  char signature[2] = {'B', 'M'};
  std::uint32_t file_size = 0;
  std::uint32_t reserved = 0;
  std::uint32_t pixels_offset = 54;
  std::uint32_t info_size = 40;
  std::int32_t width = 0;
  std::int32_t height = 0;
  std::uint16_t planes = 1;
  std::uint16_t bits_per_pixel = 24;
  std::uint32_t compression = 0;
  std::uint32_t pixels_size = 0;
  std::uint32_t resolution_and_palette[4] = {};
};
static_assert(sizeof(BmpHeader) == BmpHeader{}.pixels_offset);

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<int> pixels{};
};

std::size_t padded_row_size(int width) {
  return (3 * static_cast<std::size_t>(width) + 3) / 4 * 4;
}

Picture read_bmp(const char* file_name) {
  constexpr std::size_t max_mebibytes = 1024;
  const Bytes file = InputFile(kernel_file_on_disk(file_name)).read_all(max_mebibytes);
  BmpHeader header;
  if (file.size() >= sizeof header) std::memcpy(&header, file.data(), sizeof header);
  const bool is_bmp = header.signature[0] == 'B' && header.signature[1] == 'M';
  const bool is_plain = header.bits_per_pixel == 24 && header.compression == 0;
  if (!is_bmp || !is_plain || header.width <= 0 || header.height <= 0) {
    throw SetupError(fmt::format("{} is no uncompressed BMP file of 24 bits a pixel", file_name));
  }
  Picture picture{header.width, header.height};
  const std::size_t row_size = padded_row_size(picture.width);
  if (file.size() < header.pixels_offset + row_size * picture.height) {
    throw SetupError(fmt::format("{} ends before its last pixel", file_name));
  }
  for (int y = 0; y < picture.height; ++y) {
    const std::uint8_t* bgr = &file[header.pixels_offset + y * row_size];
    for (int x = 0; x < picture.width; ++x, bgr += 3)
      picture.pixels.push_back(0xFF << 24 | bgr[0] << 16 | bgr[1] << 8 | bgr[2]);
  }
  return picture;
}

Bytes encode_bmp(const int* pixels, int width, int height) {
  const std::size_t row_size = padded_row_size(width);
  Bytes file(sizeof(BmpHeader) + row_size * height);
  const BmpHeader header{.file_size = static_cast<std::uint32_t>(file.size()),
                         .width = width,
                         .height = height,
                         .pixels_size = static_cast<std::uint32_t>(row_size * height)};
  std::memcpy(file.data(), &header, sizeof header);
  for (int y = 0; y < height; ++y) {
    std::uint8_t* byte = file.data() + sizeof header + y * row_size;
    for (int x = 0; x < width; ++x, ++pixels) {
      for (const int shift : {16, 8, 0})
        *byte++ = static_cast<std::uint8_t>(*pixels >> shift);
    }
  }
  return file;
}

/// Each channel's error is relative to the brighter of its two values. Alpha is ignored.
bool is_similar(int pixel, int other) {
  constexpr double max_distance = 0.05;
  const auto error = [=](int shift) {
    const int one = pixel >> shift & 0xFF;
    const int two = other >> shift & 0xFF;
    return (one - two) / (std::max(one, two) + 1.0 / 255);
  };
  return std::hypot(error(0), error(8), error(16)) <= max_distance;
}

std::optional<Finding> compare_with_bmp(const int* pixels, int width, int height,
                                        const char* file_name) {
  constexpr std::size_t pixels_per_allowed_outlier = 1000;
  const Picture expected = read_bmp(file_name);
  if (expected.width != width || expected.height != height) {
    return Finding{.subject = fmt::format("{}, of {}x{} pixels, has {}x{}", file_name,
                                          expected.width, expected.height, width, height)};
  }
  Finding finding{.kind = FindingKind::wrong_value,
                  .subject = fmt::format("the picture that should match {}", file_name),
                  .total = expected.pixels.size()};
  for (std::size_t i = 0; i < finding.total; ++i) {
    if (is_similar(pixels[i], expected.pixels[i])) continue;
    if (++finding.wrong > 1) continue;
    finding.position = fmt::format("x {}, y {}", i % width, i / width);
    finding.actual = Value::of<cl_uint>(pixels[i]);
    finding.allowed = {Value::of<cl_uint>(expected.pixels[i])};
  }
  if (finding.wrong * pixels_per_allowed_outlier <= finding.total) return std::nullopt;
  return finding;
}

}  // namespace

void assert_image(const int* pixels, int width, int height, const char* bmp_file, Location where) {
  count_checks(static_cast<std::size_t>(width) * height);
  if (auto finding = compare_with_bmp(pixels, width, height, bmp_file))
    fail(std::move(*finding), where);
}

}  // namespace utest::classic

int* cl_read_bmp(const char* file_name, int* width, int* height) {
  const utest::classic::Picture picture = utest::classic::read_bmp(file_name);
  auto* pixels = static_cast<int*>(std::calloc(picture.pixels.size(), sizeof(int)));
  if (pixels == nullptr) throw std::bad_alloc();
  std::ranges::copy(picture.pixels, pixels);
  *width = picture.width;
  *height = picture.height;
  return pixels;
}

void cl_write_bmp(const int* pixels, int width, int height, const char* file_name) {
  cl_current_test().attach(std::filesystem::path(file_name).filename(),
                           utest::classic::encode_bmp(pixels, width, height));
}

int cl_check_image(const int* pixels, int width, int height, const char* file_name) {
  return utest::classic::compare_with_bmp(pixels, width, height, file_name) ? 0 : 1;
}

#include "utest/harness/png.hpp"

#include <fmt/format.h>
#include <png.h>

#include <array>
#include <functional>

#include "utest/harness/setup_error.hpp"

namespace utest {
namespace {

/// libpng reports an error by a long jump. This turns that into an exception.
struct Guard {
  std::string context;
  std::string cause{};

  static void on_error(png_structp png, png_const_charp message) {
    auto* guard = static_cast<Guard*>(png_get_error_ptr(png));
    if (guard->cause.empty()) guard->cause = message;
    png_longjmp(png, 1);
  }
  static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

  /// `calls` must hold no object with a destructor, which the jump would skip.
  void run(png_structp png, const std::function<void()>& calls) const {
    if (setjmp(png_jmpbuf(png)) != 0) throw SetupError(fmt::format("{}: {}", context, cause));
    calls();
  }
};

class Decoder {
 public:
  explicit Decoder(InputFile& file) : file_(file), guard_{"cannot read " + file.name()} {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  RgbaPicture decode() {
    guard_.run(png_, [&] { read_header(); });
    RgbaPicture picture{static_cast<int>(png_get_image_width(png_, info_)),
                        static_cast<int>(png_get_image_height(png_, info_))};
    const std::uint64_t row_size = std::uint64_t{4} * picture.width;
    if (row_size * picture.height > 4 * max_picture_pixels) {
      throw SetupError(fmt::format("{}: it is {}x{}, and the limit is {} pixels", guard_.context,
                                   picture.width, picture.height, max_picture_pixels));
    }
    picture.pixels.resize(row_size * picture.height);
    std::vector<png_bytep> rows(picture.height);
    for (int y = 0; y < picture.height; ++y)
      rows[y] = &picture.pixels[y * row_size];
    guard_.run(png_, [&] {
      png_read_image(png_, rows.data());
      png_read_end(png_, nullptr);
    });
    return picture;
  }

 private:
  void read_header() {
    png_set_read_fn(png_, this, supply);
    png_set_sig_bytes(png_, 8);
    png_read_info(png_, info_);
    png_set_expand(png_);
    png_set_strip_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 255, PNG_FILLER_AFTER);
    png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
  }

  static void supply(png_structp png, png_bytep bytes, std::size_t count) {
    auto* decoder = static_cast<Decoder*>(png_get_io_ptr(png));
    try {
      if (decoder->file_.read({bytes, count}) == count) return;
    } catch (const SetupError& error) {
      decoder->guard_.cause = error.what();
    }
    png_error(png, "the PNG file is truncated");
  }

  InputFile& file_;
  Guard guard_;
  png_structp png_ =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, &guard_, Guard::on_error, Guard::on_warning);
  png_infop info_ = png_create_info_struct(png_);
};

class Encoder {
 public:
  Encoder() = default;
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder() { png_destroy_write_struct(&png_, &info_); }

  Bytes encode(std::span<const std::uint8_t> pixels, int width, int height, PixelLayout layout) {
    const int colour_type = layout == PixelLayout::gray  ? PNG_COLOR_TYPE_GRAY
                            : layout == PixelLayout::bgr ? PNG_COLOR_TYPE_RGB
                                                         : PNG_COLOR_TYPE_RGB_ALPHA;
    guard_.run(png_, [&] {
      png_set_write_fn(png_, &file_, collect, nullptr);
      png_set_IHDR(png_, info_, width, height, 8, colour_type, PNG_INTERLACE_NONE,
                   PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
      // The defaults take several times as long as everything else in a run.
      png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
      png_set_compression_level(png_, 1);
      png_write_info(png_, info_);
      if (layout == PixelLayout::bgr) png_set_bgr(png_);
      const std::size_t row_size = png_get_rowbytes(png_, info_);
      for (int y = 0; y < height; ++y)
        png_write_row(png_, &pixels[y * row_size]);
      png_write_end(png_, nullptr);
    });
    return std::move(file_);
  }

 private:
  static void collect(png_structp png, png_bytep bytes, std::size_t count) {
    auto* file = static_cast<Bytes*>(png_get_io_ptr(png));
    file->insert(file->end(), bytes, bytes + count);
  }

  Bytes file_;
  Guard guard_{"cannot make a PNG file"};
  png_structp png_ =
      png_create_write_struct(PNG_LIBPNG_VER_STRING, &guard_, Guard::on_error, Guard::on_warning);
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

RgbaPicture read_png(InputFile& file) {
  std::array<std::uint8_t, 8> signature{};
  const std::size_t count = file.read(signature);
  if (count == 0 || png_sig_cmp(signature.data(), 0, count) != 0) {
    throw SetupError(fmt::format("cannot read {}: it is {}", file.name(),
                                 count == 0 ? "empty" : "not a PNG file"));
  }
  return Decoder(file).decode();
}

Bytes encode_png(std::span<const std::uint8_t> pixels, int width, int height, PixelLayout layout) {
  return Encoder().encode(pixels, width, height, layout);
}

}  // namespace utest

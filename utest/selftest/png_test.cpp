// Every kind of PNG file becomes the same 8-bit RGBA.
#include "utest/harness/png.hpp"

#include <png.h>

#include "utest/harness/setup_error.hpp"
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

class Png : public ShellTest {
 protected:
  using Extras = std::function<void(png_structp, png_infop)>;

  /// Two pixels side by side, in nine equal rows, interlaced. Returns the last row as it was read.
  Bytes round_trip(int colour_type, int depth, Bytes row, const Extras& extras = nullptr) {
    std::FILE* file = std::fopen(path("test.png").c_str(), "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 2, 9, depth, colour_type, PNG_INTERLACE_ADAM7, 0, 0);
    png_set_gAMA(png, info, 1.0);  // Must not be applied.
    if (extras) extras(png, info);
    std::vector<png_bytep> rows(9, row.data());
    png_set_rows(png, info, rows.data());
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
    png_destroy_write_struct(&png, &info);
    std::fclose(file);

    InputFile input(path("test.png"));
    const Bytes pixels = read_png(input).pixels;
    return {pixels.end() - 8, pixels.end()};
  }
};

TEST_F(Png, EveryColourTypeAndDepth) {
  EXPECT_EQ(round_trip(PNG_COLOR_TYPE_GRAY, 1, {0x40}), (Bytes{0, 0, 0, 255, 255, 255, 255, 255}));
  EXPECT_EQ(round_trip(PNG_COLOR_TYPE_GRAY, 4, {0x1E}),
            (Bytes{17, 17, 17, 255, 238, 238, 238, 255}));
  EXPECT_EQ(round_trip(PNG_COLOR_TYPE_GRAY, 16, {1, 255, 2, 255}),
            (Bytes{1, 1, 1, 255, 2, 2, 2, 255}));
  EXPECT_EQ(round_trip(PNG_COLOR_TYPE_GRAY_ALPHA, 8, {1, 2, 3, 0}),
            (Bytes{1, 1, 1, 2, 3, 3, 3, 0}));
  EXPECT_EQ(round_trip(PNG_COLOR_TYPE_RGB, 8, {1, 2, 3, 4, 5, 6}),
            (Bytes{1, 2, 3, 255, 4, 5, 6, 255}));
  EXPECT_EQ(
      round_trip(PNG_COLOR_TYPE_RGBA, 16, {1, 200, 2, 200, 3, 200, 4, 200, 5, 0, 6, 0, 7, 0, 8, 0}),
      (Bytes{1, 2, 3, 4, 5, 6, 7, 8}));
}

TEST_F(Png, TransparencyChunks) {
  const auto palette = [](png_structp png, png_infop info) {
    const std::array<png_color, 2> colours{{{1, 2, 3}, {4, 5, 6}}};
    const png_byte first_alpha = 9;
    png_set_PLTE(png, info, colours.data(), colours.size());
    png_set_tRNS(png, info, &first_alpha, 1, nullptr);
  };
  EXPECT_EQ(round_trip(PNG_COLOR_TYPE_PALETTE, 2, {0x10}, palette),
            (Bytes{1, 2, 3, 9, 4, 5, 6, 255}));

  const auto key_colour = [](png_structp png, png_infop info) {
    const png_color_16 key{0, 1, 2, 3, 0};
    png_set_tRNS(png, info, nullptr, 0, &key);
  };
  EXPECT_EQ(round_trip(PNG_COLOR_TYPE_RGB, 8, {1, 2, 3, 4, 5, 6}, key_colour),
            (Bytes{1, 2, 3, 0, 4, 5, 6, 255}));
}

TEST_F(Png, AFileCutAnywhereIsRefused) {
  const Bytes whole = encode_png(Bytes(16, 7), 2, 2, PixelLayout::rgba);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    write("cut.png", {reinterpret_cast<const char*>(whole.data()), size});
    InputFile input(path("cut.png"));
    EXPECT_THROW(read_png(input), SetupError) << size;
  }
}

}  // namespace
}  // namespace utest

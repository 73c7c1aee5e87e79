#include "utest/harness/failure_pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "utest/harness/png.hpp"
#include "utest/test.hpp"

namespace utest {
namespace {

using Colour = std::array<std::uint8_t, 4>;

struct Window {
  std::size_t left;
  std::size_t top;
  std::size_t width;
  std::size_t height;
};

Window window_around(std::size_t pixel, std::size_t width, std::size_t height) {
  constexpr std::size_t max_side = 256;
  const auto start = [&](std::size_t centre, std::size_t extent) {
    return std::min(centre - std::min(centre, max_side / 2), extent - std::min(extent, max_side));
  };
  return {start(pixel % width, width), start(pixel / width, height), std::min(width, max_side),
          std::min(height, max_side)};
}

/// A channel other than R, G, B or A is shown as gray.
Colour colour_of(Numbers values, std::size_t pixel, std::string_view channels) {
  Colour colour{0, 0, 0, 255};
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    const double value = values[pixel * channels.size() + channel].as_double();
    const auto byte = static_cast<std::uint8_t>(value > 0 ? std::min(value, 255.0) : 0);
    const std::size_t place = std::string_view("RGBA").find(channels[channel]);
    if (place < colour.size()) {
      colour.at(place) = byte;
    } else {
      colour = {byte, byte, byte, colour[3]};
    }
  }
  return colour;
}

Bytes paint(const Window& window, std::size_t width,
            const std::function<Colour(std::size_t)>& colour) {
  Bytes pixels;
  for (std::size_t y = window.top; y < window.top + window.height; ++y) {
    for (std::size_t x = window.left; x < window.left + window.width; ++x) {
      for (const std::uint8_t byte : colour(y * width + x))
        pixels.push_back(byte);
    }
  }
  return encode_png(pixels, static_cast<int>(window.width), static_cast<int>(window.height),
                    PixelLayout::rgba);
}

}  // namespace

void attach_pictures(Test& test, Numbers actual, Numbers expected, const Subject& subject,
                     const Tolerance& tolerance) {
  const std::string channels = subject.channels.empty() ? "Y" : subject.channels;
  const std::size_t width = subject.width;
  const std::size_t height = width == 0 ? 0 : actual.size() / channels.size() / width;
  const bool is_picture = height != 0 && actual.type() == ValueType::of<std::uint8_t>();
  if (!is_picture || actual.size() != expected.size()) return;

  const auto is_wrong = [&](std::size_t pixel) {
    for (std::size_t i = pixel * channels.size(); i < (pixel + 1) * channels.size(); ++i) {
      if (std::abs(actual[i].as_double() - expected[i].as_double()) > tolerance.limit(i))
        return true;
    }
    return false;
  };
  std::size_t first = 0;
  while (first + 1 < width * height && !is_wrong(first))
    ++first;
  const Window window = window_around(first, width, height);
  if (window.width * window.height < width * height) {
    test.note(fmt::format("the pictures show {}x{} pixels from x {}, y {}", window.width,
                          window.height, window.left, window.top));
  }

  const auto attach = [&](const char* name, const std::function<Colour(std::size_t)>& colour) {
    test.attach(name, paint(window, width, colour));
  };
  attach("expected.png", [&](std::size_t pixel) { return colour_of(expected, pixel, channels); });
  attach("actual.png", [&](std::size_t pixel) { return colour_of(actual, pixel, channels); });
  attach("difference.png", [&](std::size_t pixel) {
    return is_wrong(pixel) ? Colour{255, 40, 40, 255} : Colour{0, 0, 0, 255};
  });
}

}  // namespace utest

// Compares what a device read or wrote with what the codec and the sampling model allow.
#pragma once

#include "reference/image/sampling.hpp"

namespace ref::image {

/// The first wrong value of one aspect, and how many there are. If a value without any aspect is
/// wrong, its mismatch stands for all.
struct Mismatch {
  std::size_t index = 0;  ///< Of the point that was read, or of the texel.
  char channel = 'r';
  Allowed allowed{};
  double actual = 0;
  std::optional<double> written{};
  std::size_t count = 1;
};

std::vector<Mismatch> judge_reads(const SampledImage& image, const Sampler& sampler,
                                  std::span<const Point> points, std::span<const Color> results);

/// The largest distance of a linear filter's result from the ideal one.
double worst_blend_error(const SampledImage& image, const Sampler& sampler,
                         std::span<const Point> points, std::span<const Color> results);

/// A colour for each of some texels.
struct Writes {
  std::vector<std::size_t> texels;
  std::vector<Color> colors;
  Scalar scalar = f32;
  bool is_fill = false;
};

/// A texel that was not written must keep its bits. Values are those that the channels store.
std::vector<Mismatch> judge_writes(const Texels& before, const Writes& writes, const Texels& after);

}  // namespace ref::image

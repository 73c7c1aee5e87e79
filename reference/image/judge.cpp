#include "reference/image/judge.hpp"

#include <algorithm>

namespace ref::image {
namespace {

void add(std::vector<Mismatch>& mismatches, const Mismatch& mismatch) {
  const auto same_aspect = std::ranges::find_if(mismatches, [&](const Mismatch& earlier) {
    return earlier.allowed.aspect == mismatch.allowed.aspect;
  });
  if (same_aspect == mismatches.end()) {
    mismatches.push_back(mismatch);
  } else {
    ++same_aspect->count;
  }
}

/// Where ordinary values are wrong, it says nothing more that special ones are too.
std::vector<Mismatch> condensed(std::vector<Mismatch> mismatches) {
  const auto ordinary = std::ranges::find_if(
      mismatches, [](const Mismatch& mismatch) { return mismatch.allowed.aspect.empty(); });
  if (ordinary == mismatches.end()) return mismatches;
  Mismatch all = *ordinary;
  all.count = 0;
  for (const Mismatch& mismatch : mismatches)
    all.count += mismatch.count;
  return {all};
}

std::optional<std::size_t> first_wrong_component(const AllowedColor& allowed, const Color& color) {
  for (std::size_t i = 0; i < color.size(); ++i) {
    if (!allowed[i].contains(color[i])) return i;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Mismatch> judge_reads(const SampledImage& image, const Sampler& sampler,
                                  std::span<const Point> points, std::span<const Color> results) {
  std::vector<Mismatch> mismatches;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::vector<AllowedColor> choices = image.allowed(sampler, points[i]);
    const auto fits = [&](const AllowedColor& choice) {
      return !first_wrong_component(choice, results[i]);
    };
    if (std::ranges::any_of(choices, fits)) continue;
    const std::size_t component = *first_wrong_component(choices.front(), results[i]);
    add(mismatches, {i, "rgba"[component], choices.front()[component], results[i][component]});
  }
  return condensed(std::move(mismatches));
}

double worst_blend_error(const SampledImage& image, const Sampler& sampler,
                         std::span<const Point> points, std::span<const Color> results) {
  double worst = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Color ideal = image.ideal_blend(sampler, points[i]);
    for (std::size_t component = 0; component < ideal.size(); ++component)
      worst = std::max(worst, std::abs(results[i][component] - ideal[component]));
  }
  return worst;
}

std::vector<Mismatch> judge_writes(const Texels& before, const Writes& writes,
                                   const Texels& after) {
  std::vector<const Color*> color_of(before.count());
  for (std::size_t i = 0; i < writes.texels.size(); ++i)
    color_of.at(writes.texels[i]) = &writes.colors.at(i);

  std::vector<Mismatch> mismatches;
  for (std::size_t i = 0; i < before.count(); ++i) {
    for (const Channel& channel : before.format().channels) {
      const double actual = stored_value(channel, after.code(i, channel));
      if (color_of[i] != nullptr) {
        const double written = color_of[i]->at(channel.first_component());
        const std::optional<Allowed> allowed = writes.is_fill
                                                   ? allowed_fill(channel, written, writes.scalar)
                                                   : allowed_write(channel, written, writes.scalar);
        if (allowed && !allowed->contains(actual)) {
          add(mismatches, {i, channel.letter, *allowed, actual, written});
        }
      } else if (after.code(i, channel) != before.code(i, channel)) {
        const double old = stored_value(channel, before.code(i, channel));
        add(mismatches,
            {i, channel.letter, {.low = old, .high = old, .aspect = "other_texel"}, actual});
      }
    }
  }
  return condensed(std::move(mismatches));
}

}  // namespace ref::image

#include "reference/image/sampling.hpp"

#include <algorithm>

namespace ref::image {
namespace {

/// To nearest, and to even from a tie, whatever the host's rounding mode.
double round_to_even(double value) {
  return value - std::remainder(value, 1.0);
}

/// Brings an unnormalised coordinate into the one period that the repeating modes have.
double folded(Addressing addressing, double u, double size) {
  if (addressing == Addressing::repeat) return u - size * std::floor(u / size);
  if (addressing == Addressing::mirrored_repeat) return std::abs(std::remainder(u, 2 * size));
  return u;
}

/// The texel that an index stands for. One outside the image is the border.
double addressed(Addressing addressing, double index, double size) {
  switch (addressing) {
    case Addressing::clamp_to_edge:
    case Addressing::mirrored_repeat:
      return std::clamp(index, 0.0, size - 1);
    case Addressing::repeat:
      return folded(addressing, index, size);
    default:
      return index;
  }
}

}  // namespace

SampledImage::SampledImage(const Texels& texels, Geometry geometry, const ColorType& type)
    : geometry_(geometry), extent_(texels.extent()), border_(border_color(texels.format())) {
  colors_.reserve(texels.count());
  for (std::size_t i = 0; i < texels.count(); ++i)
    colors_.push_back(allowed_read(texels, i, type));
  for (const Channel& channel : texels.format().channels) {
    const double step = channel.encoding == Encoding::floating ? 0 : 1 / channel.most();
    for (int i = channel.first_component(); i <= channel.last_component(); ++i)
      steps_.at(i) = step;
  }
}

SampledImage::Position SampledImage::position_of(const Sampler& sampler, const Point& point) const {
  Position position{};
  for (int axis = 0; axis < geometry_.dimensions; ++axis)
    position[axis] = point[axis] * (sampler.is_normalized ? extent_[axis] : 1);
  if (geometry_.is_array) {
    const int axis = geometry_.dimensions;
    position.at(axis) = std::clamp(round_to_even(point[axis]), 0.0, extent_.at(axis) - 1.0);
  }
  return position;
}

/// Either filter has its extremes at the corners of the box around `ideal`, or where the box
/// meets the centres of texels.
std::vector<SampledImage::Position> SampledImage::positions_near(const Position& ideal,
                                                                 double error) const {
  std::vector<Position> positions{ideal};
  for (int axis = 0; axis < geometry_.dimensions; ++axis) {
    std::vector<double> stops{ideal[axis] - error, ideal[axis] + error};
    const double center = std::floor(ideal[axis]) + 0.5;
    if (std::abs(center - ideal[axis]) < error) stops.push_back(center);

    std::vector<Position> spread;
    for (Position position : positions) {
      for (const double stop : stops) {
        position[axis] = stop;
        spread.push_back(position);
      }
    }
    positions = std::move(spread);
  }
  return positions;
}

const AllowedColor& SampledImage::texel_at(const Position& position) const {
  std::size_t index = 0;
  for (int axis = 2; axis >= 0; --axis) {
    if (position[axis] < 0 || position[axis] >= extent_[axis]) return border_;
    index = index * extent_[axis] + static_cast<std::size_t>(position[axis]);
  }
  return colors_[index];
}

AllowedColor SampledImage::nearest(Addressing addressing, Position position) const {
  for (int axis = 0; axis < geometry_.dimensions; ++axis) {
    const double u = folded(addressing, position[axis], extent_[axis]);
    position[axis] = addressed(addressing, std::floor(u), extent_[axis]);
  }
  return texel_at(position);
}

AllowedColor SampledImage::blend(Addressing addressing, const Position& position,
                                 double value_error) const {
  std::array<Position, 2> indices{};
  Position fractions{};
  for (int axis = 0; axis < geometry_.dimensions; ++axis) {
    const double u = folded(addressing, position[axis], extent_[axis]) - 0.5;
    fractions[axis] = u - std::floor(u);
    for (const int side : {0, 1})
      indices[side][axis] = addressed(addressing, std::floor(u) + side, extent_[axis]);
  }

  AllowedColor sum{};
  Color largest{};
  for (int corner = 0; corner < 1 << geometry_.dimensions; ++corner) {
    Position tap = position;
    double weight = 1;
    for (int axis = 0; axis < geometry_.dimensions; ++axis) {
      const int side = corner >> axis & 1;
      tap[axis] = indices[side][axis];
      weight *= side == 1 ? fractions[axis] : 1 - fractions[axis];
    }
    const AllowedColor& texel = texel_at(tap);
    for (std::size_t i = 0; i < sum.size(); ++i) {
      sum[i].low += weight * texel[i].low;
      sum[i].high += weight * texel[i].high;
      largest[i] = std::max(largest[i], std::abs(texel[i].high));
      if (&texel == &border_) sum[i].aspect = border_[i].aspect;
    }
  }
  for (std::size_t i = 0; i < sum.size(); ++i) {
    sum[i].low -= value_error * largest[i];
    sum[i].high += value_error * largest[i];
  }
  return sum;
}

/// Names the points at which drivers have faults of their own.
std::string_view SampledImage::aspect_of(const Sampler& sampler, const Point& point) const {
  if (geometry_.is_array) {
    const double layer = point[geometry_.dimensions];
    if (layer - std::floor(layer) == 0.5) return "layer_tie";
    if (layer <= -1 || layer >= extent_.at(geometry_.dimensions)) return "layer_outside";
  }
  if (!sampler.is_exact()) return {};
  for (int axis = 0; axis < geometry_.dimensions; ++axis) {
    const double gap = std::ceil(point[axis]) - point[axis];
    if (gap > 0 && gap < 1.0 / 256) return "just_below_integer";
    if (std::abs(point[axis]) > extent_[axis] + 1000.0) return "far_outside";
  }
  return {};
}

std::vector<AllowedColor> SampledImage::allowed(const Sampler& sampler, const Point& point) const {
  const Position ideal = position_of(sampler, point);
  std::vector<AllowedColor> choices;
  if (sampler.filter == Filter::linear) {
    AllowedColor hull = blend(sampler.addressing, ideal, linear_value_error);
    for (const Position& position : positions_near(ideal, linear_position_error)) {
      const AllowedColor color = blend(sampler.addressing, position, linear_value_error);
      for (std::size_t i = 0; i < hull.size(); ++i) {
        hull[i].low = std::min(hull[i].low, color[i].low - steps_[i]);
        hull[i].high = std::max(hull[i].high, color[i].high + steps_[i]);
        if (hull[i].aspect.empty()) hull[i].aspect = color[i].aspect;
      }
    }
    choices.push_back(hull);
  } else {
    choices.push_back(nearest(sampler.addressing, ideal));
    if (!sampler.is_exact()) {
      for (const Position& position : positions_near(ideal, nearest_position_error))
        choices.push_back(nearest(sampler.addressing, position));
    }
  }

  const std::string_view aspect = aspect_of(sampler, point);
  for (Allowed& component : choices.front()) {
    if (!aspect.empty() && component.aspect != "border") component.aspect = aspect;
  }
  return choices;
}

Color SampledImage::ideal_blend(const Sampler& sampler, const Point& point) const {
  const AllowedColor sum = blend(sampler.addressing, position_of(sampler, point), 0);
  Color color{};
  for (std::size_t i = 0; i < color.size(); ++i)
    color[i] = (sum[i].low + sum[i].high) / 2;
  return color;
}

}  // namespace ref::image

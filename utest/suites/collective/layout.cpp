#include "utest/suites/collective/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

#include "utest/features.hpp"
#include "utest/query.hpp"

namespace utest::collective {
namespace {

constexpr const char* work_group_feature = "__opencl_c_work_group_collective_functions";
/// The team that WORK_GROUP_PLACE reports.
constexpr cl_uint whole_group = CL_UINT_MAX;

std::string option_for(const Capabilities& device, Scope scope) {
  if (scope == Scope::work_group) {
    return device.c_features.contains(work_group_feature) ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
  }
  return device.c_versions.contains({3, 1}) ? "-cl-std=CL3.1" : subgroup_build_options(device);
}

bool has_non_uniform_groups(Test& t) {
  const Capabilities& device = t.capabilities();
  // A program in OpenCL C 1.x has uniform groups.
  if (needs::subgroups().is_met(device) && subgroup_build_options(device).empty()) return false;
  return features::non_uniform_groups.is_present(t);
}

cl::NDRange range_of(const Shape& sizes) {
  if (sizes.size() == 1) return {sizes[0]};
  if (sizes.size() == 2) return {sizes[0], sizes[1]};
  return {sizes[0], sizes[1], sizes[2]};
}

std::vector<Shape> shapes_for(Level level, const GridChoice& choice, bool even) {
  if (const std::size_t size = choice.required_size; size != 0) {
    return {{even ? 2 * size : size + (size + 1) / 2}};
  }
  std::vector<Shape> shapes = even ? std::vector<Shape>{{128}, {64, 2}, {32, 2, 2}}
                                   : std::vector<Shape>{{67}, {19, 3}, {5, 3, 4}};
  const bool is_thorough = level >= Level::full;
  if (is_thorough || choice.dimensions == 0) {
    const std::vector<Shape> more =
        even ? std::vector<Shape>{{4, 4, 8}} : std::vector<Shape>{{3}, {1}, {1, 33}};
    shapes.insert(shapes.end(), more.begin(), more.end());
    if (even && level != Level::minimal) shapes.push_back({1024});
  }
  if (choice.dimensions != 0 && !(is_thorough && choice.other_dimensions_are_legal)) {
    std::erase_if(shapes, [&](const Shape& shape) { return shape.size() != choice.dimensions; });
  }
  return shapes;
}

}  // namespace

Requirement work_group_functions() {
  return {
      fmt::format("OpenCL C 2.0 or {}", work_group_feature), [](const Capabilities& device) {
        return device.c_versions.contains({2, 0}) || device.c_features.contains(work_group_feature);
      }};
}

Requirement sub_groups_in_c2() {
  return {"sub-groups in OpenCL C 2.0 or later",
          [](const Capabilities& device) { return !subgroup_build_options(device).empty(); }};
}

Requirement promoted(const std::string& extension) {
  return {extension + " or OpenCL C 3.1", [extension](const Capabilities& device) {
            return device.extensions.contains(extension) || device.c_versions.contains({3, 1});
          }};
}

Source program_of(const Capabilities& device, Scope scope, std::string_view file,
                  const std::string& generated, std::size_t required_size) {
  Source source = load_source(file, option_for(device, scope));
  source.text = load_source("collective/collective_common.cl").text + source.text + generated;
  if (required_size != 0) source.options += fmt::format(" -DREQUIRED_SIZE={}", required_size);
  return source;
}

std::string_view place_macro(Scope scope) {
  return scope == Scope::work_group ? "WORK_GROUP_PLACE" : "SUB_GROUP_PLACE";
}

std::size_t Grid::group_size() const {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

bool Grid::is_full(std::size_t group) const {
  return missing_columns == 0 || group + 1 < groups;
}

std::size_t Grid::id_in_group(std::size_t item) const {
  const std::size_t column = item % columns();
  const std::size_t width = shape[0] - (is_full(column / shape[0]) ? 0 : missing_columns);
  return item / columns() * width + column % shape[0];
}

Range Grid::range() const {
  Shape global = shape;
  global[0] = columns();
  return {range_of(global), range_of(shape)};
}

std::string Grid::text() const {
  return fmt::format("{}", fmt::join(shape, "x"));
}

Grid grid_for(Test& t, const cl::Kernel& kernel, Shape shape) {
  Grid grid{.shape = std::move(shape), .groups = t.by_level<std::size_t>(2, 16, 64)};
  for (std::size_t i = 0; i < grid.shape.size(); ++i)
    grid.shape[i] =
        std::min<std::size_t>(grid.shape[i], t.capabilities().max_work_item_sizes.at(i));
  const std::size_t limit = std::max<std::size_t>(t.device().work_group_limit(kernel), 1);
  while (grid.group_size() > limit)
    *std::ranges::max_element(grid.shape) /= 2;
  return grid;
}

void for_each_grid(Test& t, const cl::Kernel& kernel, const GridChoice& choice,
                   const std::function<void(const Grid&)>& body) {
  for (const bool even : {true, false}) {
    t.subcase("groups", even ? "even" : "uneven", [&] {
      for (const Shape& shape : shapes_for(t.level(), choice, even))
        body(grid_for(t, kernel, shape));
    });
  }
  if (!has_non_uniform_groups(t)) return;
  t.subcase("groups", "non_uniform", [&] {
    Grid grid = grid_for(t, kernel, shapes_for(t.level(), choice, true).front());
    grid.groups = 2;
    grid.missing_columns = grid.shape[0] * 2 / 3;
    body(grid);
  });
}

void for_each_required_size(Test& t, const std::function<void(std::size_t)>& body) {
  const Bytes bytes = device_bytes(t.device().id(), CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  std::vector<std::size_t> sizes(bytes.size() / sizeof(std::size_t));
  if (!sizes.empty()) std::memcpy(sizes.data(), bytes.data(), sizes.size() * sizeof(std::size_t));
  std::erase(sizes, 0);
  if (sizes.size() > 8) {
    const std::vector<std::size_t> sample =
        t.level() >= Level::full ? std::vector<std::size_t>{1, 2, 3, 4, 8, 12, 16, 32, 64, 128}
                                 : std::vector<std::size_t>{8, 32};
    std::erase_if(sizes, [&](std::size_t size) { return std::ranges::count(sample, size) == 0; });
  }
  need(!sizes.empty(), "a usual sub-group size that a kernel may require");
  for (const std::size_t size : sizes)
    t.subcase("size", size, [&] { body(size); });
}

std::vector<Roster> rosters_of(const std::vector<Place>& places) {
  std::map<std::uint64_t, Roster> by_key;
  for (std::size_t item = 0; item < places.size(); ++item) {
    const Place& place = places[item];
    const Roster empty{.group = place.group, .team = place.team, .max_size = place.max_size};
    const std::uint64_t key = std::uint64_t{place.group} << 32 | place.team;
    by_key.try_emplace(key, empty).first->second.items.push_back(item);
  }
  std::vector<Roster> rosters;
  for (auto& [key, roster] : by_key) {
    std::sort(roster.items.begin(), roster.items.end(),
              [&](std::size_t a, std::size_t b) { return places[a].id < places[b].id; });
    rosters.push_back(std::move(roster));
  }
  return rosters;
}

Layout::Layout(Test& t, const Grid& grid, const Launcher& idle_launch)
    : grid_(grid), buffer_(t.output<Place>(grid.items())) {
  idle_launch(buffer_);
  places_ = buffer_.read();
  rosters_ = rosters_of(places_);
  for (const Roster& roster : rosters_) {
    for (std::size_t id = 0; id < roster.items.size(); ++id) {
      const Place& place = places_[roster.items[id]];
      if (place.id == id && id < roster.max_size && place.group < grid.groups) continue;
      throw Failure({.subject = "the members of a sub-group have the ids from 0 up, all below the "
                                "maximum size",
                     .aspect = "ids",
                     .inputs = describe(roster.items[id])});
    }
  }
}

void Layout::run(const Launcher& launcher) {
  launcher(buffer_);
  if (buffer_.read() == places_) return;
  throw Failure({.subject = "every launch of a kernel with one shape has the same sub-groups",
                 .aspect = "ids",
                 .inputs = {{"work-group size", Value::of(grid_.text())}}});
}

std::vector<NamedValue> Layout::describe(std::size_t item) const {
  return collective::describe(grid_, places_[item]);
}

std::vector<NamedValue> describe(const Grid& grid, const Place& place) {
  const std::string team =
      place.team == whole_group
          ? ""
          : fmt::format("sub-group {} (of at most {}) of ", place.team, place.max_size);
  return {{"work-item", Value::of(fmt::format("id {} in {}work-group {} (of size {})", place.id,
                                              team, place.group, grid.text()))}};
}

}  // namespace utest::collective

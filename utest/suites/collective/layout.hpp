// How kernels are built and launched, and which work-items turn out to belong together.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "utest/test.hpp"

namespace utest::collective {

enum class Scope { work_group, sub_group };

Requirement work_group_functions();
Requirement sub_groups_in_c2();
/// An extension that OpenCL C 3.1 includes.
Requirement promoted(const std::string& extension);

/// The group's common definitions, then `file`, then `generated`. A `required_size` other than 0
/// goes into the attribute intel_reqd_sub_group_size.
Source program_of(const Capabilities& device, Scope scope, std::string_view file,
                  const std::string& generated = {}, std::size_t required_size = 0);

/// The macro with which a kernel reports a work-item's place.
std::string_view place_macro(Scope scope);

/// A work-group's size in each of its dimensions.
using Shape = std::vector<std::size_t>;

/// Work-groups side by side in the first dimension.
struct Grid {
  Shape shape;
  std::size_t groups = 0;
  std::size_t missing_columns = 0;  ///< Of the last group.

  [[nodiscard]] std::size_t columns() const { return shape[0] * groups - missing_columns; }
  [[nodiscard]] std::size_t group_size() const;
  [[nodiscard]] std::size_t items() const { return group_size() / shape[0] * columns(); }
  [[nodiscard]] bool is_full(std::size_t group) const;
  /// The linear local id of the work-item with this linear global id.
  [[nodiscard]] std::size_t id_in_group(std::size_t item) const;
  [[nodiscard]] Range range() const;
  [[nodiscard]] std::string text() const;
};

/// Narrows `shape` until the kernel may have it.
Grid grid_for(Test& t, const cl::Kernel& kernel, Shape shape);

struct GridChoice {
  /// 1 to 3. Some drivers compile again for each shape, so below the full level a kernel runs in
  /// these dimensions only. With 0 it runs in all of them at every level.
  std::size_t dimensions = 0;
  bool other_dimensions_are_legal = true;
  std::size_t required_size = 0;
};

/// Runs `body` in the subcases groups=even (which sub-groups of the usual sizes fill),
/// groups=uneven, and groups=non_uniform (the last work-group is smaller).
void for_each_grid(Test& t, const cl::Kernel& kernel, const GridChoice& choice,
                   const std::function<void(const Grid&)>& body);

/// Runs `body` in a subcase for each size that the device lists, or for a sample of a long list.
void for_each_required_size(Test& t, const std::function<void(std::size_t)>& body);

/// What a work-item reports of itself, as a uint4.
struct Place {
  cl_uint group;
  cl_uint team;
  cl_uint id;
  cl_uint max_size;
  bool operator==(const Place&) const = default;
};

/// The work-items that report the same work-group and the same sub-group.
struct Roster {
  std::size_t group = 0;
  std::size_t team = 0;
  std::size_t max_size = 0;
  std::vector<std::size_t> items{};  ///< In the order of their ids.
};

/// Ordered by group and team. Asks nothing of the ids.
std::vector<Roster> rosters_of(const std::vector<Place>& places);

/// The teams of a kernel on a grid, learnt from a launch that does nothing else. Inputs can then be
/// made to suit them, since further launches must have the same teams.
class Layout {
 public:
  using Launcher = std::function<void(Buffer<Place>& places)>;

  /// Throws a Failure unless the members of each team are numbered from 0 and within its size.
  Layout(Test& t, const Grid& grid, const Launcher& idle_launch);

  /// Throws a Failure if the teams have changed.
  void run(const Launcher& launcher);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const std::vector<Roster>& rosters() const { return rosters_; }
  /// For a failure: where a work-item is.
  [[nodiscard]] std::vector<NamedValue> describe(std::size_t item) const;

 private:
  Grid grid_;
  Buffer<Place> buffer_;
  std::vector<Place> places_;
  std::vector<Roster> rosters_;
};

std::vector<NamedValue> describe(const Grid& grid, const Place& place);

}  // namespace utest::collective

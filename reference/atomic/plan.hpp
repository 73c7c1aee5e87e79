// Which work-item calls an atomic function on which object with what, and whether that went right.
#pragma once

#include <cstdint>

#include "reference/atomic/history.hpp"

namespace ref::atomic {

/// Each work-group has a block of objects: one for each work-item, and then some to share.
inline constexpr std::size_t max_group_size = 64;
inline constexpr std::size_t objects_per_group = max_group_size + 4;

/// The work-items that may use one object at the same time.
enum class Sharing { none, group, device };

/// What a compiler can know of a call. Many merge the calls of neighbouring work-items that have
/// one object, and have another instruction for a result that is not used.
enum class Usage { varying, one_object, one_object_and_operand, result_unused };

/// What the device's arithmetic must get right, for a floating-point type.
struct FloatSupport {
  bool subnormals = true;
  bool infinities_and_nans = true;
  bool rounds_to_nearest = true;
};

struct Setup {
  Operation operation{};
  Scalar type{};
  FloatSupport support{};
  Sharing sharing = Sharing::none;
  Usage usage = Usage::varying;
  std::size_t groups = 1;
  std::size_t group_size = 1;
  std::size_t rounds = 1;  ///< In the first, each work-item has an object to itself if it can.
};

/// Calls are in the order of group, round and work-item.
struct Plan {
  std::vector<Bits> initial;  ///< Of each object.
  std::vector<std::uint32_t> objects;
  std::vector<std::uint8_t> is_made;  ///< Some work-items sit a round out.
  std::vector<Bits> operands;
  std::vector<Bits> comparands;
};

struct Results {
  std::vector<Bits> final;  ///< Of each object.
  std::vector<Bits> olds;
  std::vector<std::uint8_t> verdicts;
};

struct Judgement {
  std::size_t wrong_objects = 0;
  std::optional<Violation> violation{};  ///< Of the wrong object that had the fewest calls.
  History history{};                     ///< Of the same.
};

Plan make_plan(const Setup& setup, std::uint64_t seed);
Judgement judge(const Setup& setup, const Plan& plan, const Results& results);

/// Whether many weak comparisons found what they expected, and yet none stored. Any few may fail.
bool always_fails_spuriously(const Plan& plan, const Results& results);

}  // namespace ref::atomic

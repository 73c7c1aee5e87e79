// The model of the work-group and sub-group functions, against cases worked by hand.
#include <gtest/gtest.h>

#include "reference/collective/model.hpp"

namespace ref::collective {
namespace {

using Numbers = std::vector<std::int64_t>;

/// For an inactive member, and for an undefined result.
constexpr std::int64_t none = -1;

/// A member's second value is its first plus 100.
Numbers results(const Call& call, const Numbers& values, std::uint32_t index = 0,
                std::size_t max_size = 4) {
  Team team{.max_size = max_size};
  for (const std::int64_t value : values)
    team.members.push_back({value != none, index, {Bits(value)}, {Bits(value + 100)}});
  Numbers numbers;
  for (const std::optional<Vector>& result : results_of(call, team))
    numbers.push_back(result ? std::int64_t((*result)[0]) : none);
  return numbers;
}

TEST(Collective, ScansSkipInactiveMembers) {
  EXPECT_EQ(results({Action::scan_inclusive, Operator::add, i32}, {2, none, 5, 1}),
            (Numbers{2, none, 7, 8}));
  EXPECT_EQ(results({Action::scan_exclusive, Operator::mul, i32}, {none, 3, 5, 2}),
            (Numbers{none, 1, 3, 15}));
}

TEST(Collective, IdentitiesFollowTheType) {
  EXPECT_EQ(results({Action::scan_exclusive, Operator::max, i8}, {1}), Numbers{0x80});
  EXPECT_EQ(results({Action::scan_exclusive, Operator::min, u16}, {1}), Numbers{0xFFFF});
  EXPECT_EQ(results({Action::scan_exclusive, Operator::min, f16}, {0}), Numbers{0x7C00});
}

TEST(Collective, AnyValueButZeroIsTrue) {
  EXPECT_EQ(results({Action::scan_inclusive, Operator::logical_xor, i32}, {2, 4, 0, 8}),
            (Numbers{1, 0, 0, 1}));
  EXPECT_EQ(results({Action::ballot, Operator::none, i32}, {2, none, 0, 8}),
            (Numbers{9, none, 9, 9}));
}

TEST(Collective, ClustersStandAlone) {
  EXPECT_EQ(results({Action::reduce, Operator::add, i32, 2}, {1, 2, 4}), (Numbers{3, 3, 4}));
  EXPECT_EQ(results({Action::rotate, Operator::none, i32, 2}, {1, 2, 3, 4}, 3),
            (Numbers{2, 1, 4, 3}));
}

TEST(Collective, APartialTeamCountsRoundAFullOne) {
  EXPECT_EQ(results({Action::rotate, Operator::none, i32}, {1, 2, 3}, 2), (Numbers{3, none, 1}));
  EXPECT_EQ(results({Action::shuffle_down_pair, Operator::none, i32}, {1, 2, 3}, 2),
            (Numbers{3, none, 101}));
  EXPECT_EQ(results({Action::find_msb, Operator::none, u32}, {0xF9, 0xF0}), (Numbers{3, none}));
}

}  // namespace
}  // namespace ref::collective

// The judge of atomic calls, against histories worked by hand.
#include <gtest/gtest.h>

#include "reference/atomic/history.hpp"

namespace ref::atomic {
namespace {

bool accepts(Operation operation, Scalar type, const History& history) {
  return !judge(operation, type, history);
}

TEST(AtomicHistory, CallsMayComeInAnyOrder) {
  const Call second{.operand = 1, .old = 12};
  const Call first{.operand = 2, .old = 10};
  EXPECT_TRUE(accepts(Operation::add, u32, {10, {second, first}, 13}));
  EXPECT_FALSE(accepts(Operation::add, u32, {10, {second, first}, 12}));
}

TEST(AtomicHistory, TheRightTotalDoesNotExcuseARepeatedOldValue) {
  EXPECT_FALSE(accepts(Operation::increment, u32, {0, {{.old = 0}, {.old = 0}}, 2}));
  EXPECT_TRUE(accepts(Operation::increment, u32, {0, {{}, {}}, 2, false}));
}

TEST(AtomicHistory, CallsCannotExplainEachOtherInACircle) {
  const std::vector<Call> circle{{.operand = 2, .old = 3}, {.operand = 3, .old = 2}};
  EXPECT_FALSE(accepts(Operation::exchange, u32, {1, circle, 1}));
  EXPECT_TRUE(accepts(Operation::exchange, u32, {2, circle, 2}));
}

TEST(AtomicHistory, OnlyAWeakComparisonFailsWithoutCause) {
  const History failure{5, {{.operand = 6, .comparand = 5, .old = 5, .stored = false}}, 5};
  EXPECT_TRUE(accepts(Operation::compare_weak, u32, failure));
  EXPECT_FALSE(accepts(Operation::compare_strong, u32, failure));
}

TEST(AtomicHistory, TheMinimumFollowsTheType) {
  using Values = std::vector<Bits>;
  const Call call{.operand = 0xFFFF'FFFF, .old = 1};
  EXPECT_EQ(outcomes(Operation::min, u32, call), Values{1});
  EXPECT_EQ(outcomes(Operation::min, i32, call), Values{0xFFFF'FFFF});
  EXPECT_EQ(outcomes(Operation::min, f32, call), Values{1});  // The operand is a quiet NaN.
  EXPECT_EQ(outcomes(Operation::min, f16, {.operand = 0x8000, .old = 0}), (Values{0, 0x8000}));
}

}  // namespace
}  // namespace ref::atomic

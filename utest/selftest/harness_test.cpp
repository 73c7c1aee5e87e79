// The parts of the harness that need no driver.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "utest/compare.hpp"
#include "utest/harness/catalog.hpp"
#include "utest/harness/digest.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/random.hpp"
#include "utest/report/printable.hpp"

namespace utest {
namespace {

using Floats = std::vector<float>;
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

float steps_above(float value, int steps) {
  for (int i = 0; i < steps; ++i)
    value = std::nextafter(value, infinity);
  return value;
}

bool within_ulp(float actual, double exact, double limit) {
  return !compare_near(Floats{actual}, std::vector{exact}, ulp(limit), {});
}

TEST(Compare, NamesTheFirstWrongValueAndCountsAll) {
  const auto finding = compare_exact(Bytes{0, 0, 0, 0, 0, 7, 0, 0xCD}, Bytes(8), {"it", 2, "UV"});
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->position, "x 0, y 1, channel V");
  EXPECT_EQ(finding->actual->bits, 7U);
  EXPECT_EQ(finding->wrong, 2U);
  EXPECT_EQ(finding->poisoned, 1U);
  EXPECT_TRUE(compare_exact(Bytes(7), Bytes(8), {}));
}

TEST(Compare, ExactTellsZerosApartButNotNans) {
  EXPECT_TRUE(compare_exact(Floats{0.0F}, Floats{-0.0F}, {}));
  EXPECT_FALSE(compare_exact(Floats{not_a_number}, Floats{-not_a_number}, {}));
  EXPECT_TRUE(compare_exact(Floats{not_a_number}, Floats{infinity}, {}));
}

TEST(Compare, AcceptsUpToTheLimitAndNoFurther) {
  Random random(1, "limits");
  for (const float exact : random.floats(200, 1.01F, 1.99F)) {
    EXPECT_TRUE(within_ulp(steps_above(exact, 4), exact, 4));
    EXPECT_FALSE(within_ulp(steps_above(exact, 5), exact, 4));
  }
  EXPECT_TRUE(within_ulp(steps_above(0, 2), 0, 2));
  EXPECT_FALSE(within_ulp(steps_above(0, 3), 0, 2));
  EXPECT_FALSE(within_ulp(not_a_number, 1, 1e9));
  EXPECT_FALSE(within_ulp(1, not_a_number, 1e9));
  EXPECT_FALSE(within_ulp(infinity, 1e38, 4));
  EXPECT_FALSE(compare_near(Bytes{9, 11}, Bytes{10, 10}, absolute(1), {}));
  EXPECT_TRUE(compare_near(Bytes{255}, Bytes{0}, absolute(1), {}));
}

TEST(Catalog, RefusesNamesThatAreMalformedOrAmbiguous) {
  const auto make = [](const std::vector<std::string>& names) {
    std::vector<TestCase> tests(names.size(), {{}, {}, Location::here()});
    for (std::size_t i = 0; i < names.size(); ++i)
      tests[i].info.name = names[i];
    const Catalog catalog(tests);
  };
  EXPECT_NO_THROW(make({"a.b", "a.bc.d"}));
  EXPECT_THROW(make({"a.b", "a.b"}), SetupError);
  EXPECT_THROW(make({"a.b", "a.b.c"}), SetupError);
  for (const char* name : {"", "a", "a.B", "a..b", "a.b.", "a.b,c"})
    EXPECT_THROW(make({name}), SetupError);
}

TEST(Digest, NeverChangesSinceShardsAndSymptomsDependOnIt) {
  constexpr std::uint64_t fnv1a_of_a = 0xaf63dc4c8601ec8c;
  EXPECT_EQ(digest_of("a"), fnv1a_of_a ^ (fnv1a_of_a >> 32));
}

TEST(Printable, KeepsTextAndSpellsOutTheRest) {
  EXPECT_EQ(printable("caf\xC3\xA9\t<a>\n"), "caf\xC3\xA9\t<a>\n");
  EXPECT_EQ(printable("\x1b[2J\r\xC2\x9B\xFF"), "\\x1b[2J\\x0d\\xc2\\x9b\xEF\xBF\xBD");
  EXPECT_EQ(printable_line("a\nb"), "a\\x0ab");
  EXPECT_EQ(shell_command({"a", "it's", "", "$x"}), R"(a 'it'\''s' '' '$x')");
}

TEST(Printable, IsIdempotentOnAnyBytes) {
  Random random(1, "bytes");
  for (int round = 0; round < 500; ++round) {
    const std::vector<char> bytes = random.integers<char>(24);
    const std::string once = printable({bytes.data(), bytes.size()});
    EXPECT_EQ(printable(once), once);
    EXPECT_EQ(once.find_first_of(std::string("\0\x1b\r\xFF", 4)), std::string::npos);
  }
}

}  // namespace
}  // namespace utest

#include "utest/piglit/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <array>
#include <vector>

#include "utest/piglit/numbers.hpp"

namespace utest::piglit {
namespace {

bool is_space(char c) {
  return c == ' ' || c == '\t';
}

}  // namespace

void Words::advance() {
  const char* start = rest_.data();
  const char* const end = start + rest_.size();
  while (start != end && is_space(*start))
    ++start;
  const char* stop = start;
  while (stop != end && !is_space(*stop))
    ++stop;
  next_ = {start, stop};
  rest_ = {stop, end};
}

bool Words::next_is(std::string_view keyword) const {
  return next_.size() == keyword.size() &&
         strncasecmp(next_.data(), keyword.data(), keyword.size()) == 0;
}

std::string_view Words::take(std::string_view what) {
  if (at_end()) refuse_next(what);
  const std::string_view word = next_;
  advance();
  return word;
}

bool Words::take_if(std::string_view keyword) {
  if (!next_is(keyword)) return false;
  advance();
  return true;
}

void Words::expect(std::string_view keyword) {
  if (!take_if(keyword)) refuse_next(keyword);
}

void Words::expect_end() const {
  if (!at_end()) refuse_next("the end of the line");
}

std::uint64_t Words::take_count(std::string_view what) {
  const std::optional<std::uint64_t> count = parse_unsigned(next_);
  if (!count) refuse_next(what);
  advance();
  return *count;
}

bool Words::take_bool() {
  constexpr std::array<Keyword, 4> truths{{{"true", 1}, {"false", 0}, {"1", 1}, {"0", 0}}};
  return take_one_of(truths) != 0;
}

unsigned Words::take_one_of(std::span<const Keyword> keywords) {
  std::vector<std::string_view> names;
  for (const Keyword& keyword : keywords) {
    if (take_if(keyword.name)) return keyword.value;
    names.push_back(keyword.name);
  }
  refuse_next(fmt::format("one of {}", fmt::join(names, ", ")));
}

void Words::refuse_next(std::string_view what) const {
  throw Malformed(
      fmt::format("expected {}, but found {}", what, at_end() ? "nothing" : in_quotes(next_)));
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t max_length = 60;
  return fmt::format("'{}{}'", text.substr(0, max_length), text.size() > max_length ? "..." : "");
}

}  // namespace utest::piglit

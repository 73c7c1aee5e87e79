#include "utest/repro/links.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "utest/repro/c_text.hpp"

namespace utest::repro {
namespace {

std::string type_name(ValueType type) {
  if (type.kind == ValueType::Kind::floating)
    return type.size == 2 ? "HALF" : type.size == 4 ? "FLOAT" : "DOUBLE";
  const bool is_signed = type.kind == ValueType::Kind::signed_integer;
  return fmt::format("{}INT{}", is_signed ? "" : "U", 8 * type.size);
}

bool holds(const Output& output, std::size_t offset, const Value& value) {
  return offset + value.type.size <= output.content.size() &&
         std::memcmp(&output.content[offset], &value.bits, value.type.size) == 0;
}

bool is_exactly(const Output& output, const Value& value) {
  return output.content.size() == value.type.size && holds(output, 0, value);
}

bool has_nan(Numbers numbers) {
  if (numbers.type().kind != ValueType::Kind::floating) return false;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (std::isnan(numbers[i].as_double())) return true;
  }
  return false;
}

}  // namespace

/// If the test compared the driver's bytes where they lie.
std::optional<Linker::Place> Linker::place_by_address(std::span<const std::byte> array,
                                                      std::size_t offset) const {
  const auto start = reinterpret_cast<Word>(array.data());
  for (const Output& output : outputs_) {
    const Word end = output.address + output.content.size();
    if (output.address == 0 || start + offset < output.address || start + offset >= end) continue;
    const Word first = std::max(start, output.address);
    const std::size_t shared = std::min(start + array.size(), end) - first;
    if (std::memcmp(&array[first - start], &output.content[first - output.address], shared) == 0)
      return Place{&output, static_cast<std::ptrdiff_t>(start - output.address)};
  }
  return std::nullopt;
}

/// By its address, or else by its content.
std::optional<Linker::Place> Linker::place_of(std::span<const std::byte> array,
                                              std::size_t offset) const {
  if (const std::optional<Place> place = place_by_address(array, offset)) return place;
  for (const Output& output : outputs_) {
    const std::uint8_t* bytes = output.content.data();
    const auto search = [&](const std::uint8_t* from) {
      return static_cast<const std::uint8_t*>(
          memmem(from, bytes + output.content.size() - from, array.data(), array.size()));
    };
    const std::uint8_t* found = output.content.empty() ? nullptr : search(bytes);
    if (found == nullptr) continue;
    if (search(found + 1) != nullptr) return std::nullopt;
    return Place{&output, found - bytes};
  }
  return std::nullopt;
}

std::optional<Linker::Place> Linker::place_of(const Value& value,
                                              std::optional<std::size_t> likely_index) const {
  std::vector<Place> places;
  for (const Output& output : outputs_) {
    const bool is_latest = output.step == outputs_.front().step;
    if (output.step < recent_ && output.position) continue;
    if (is_latest && is_exactly(output, value)) return Place{&output, 0};
    if (output.judged != Judged::memory) {
      if (is_exactly(output, value)) places.push_back({&output, 0});
      continue;
    }
    if (likely_index && is_latest && holds(output, *likely_index * value.type.size, value))
      return Place{&output, static_cast<std::ptrdiff_t>(*likely_index * value.type.size)};
    for (std::size_t at = 0; at < output.content.size() && places.size() < 2;
         at += value.type.size) {
      if (holds(output, at, value)) places.push_back({&output, static_cast<std::ptrdiff_t>(at)});
    }
  }
  if (places.size() != 1) return std::nullopt;
  return places.front();
}

Check Linker::check_of(const Output& output, std::string statement) const {
  Check check{.judged = output.judged,
              .position = output.position.value_or(now_),
              .statement = std::move(statement),
              .uses = output.variables,
              .depends_on_order = output.depends_on_order || scene_.count_of("queue") > 1};
  if (output.judged == Judged::answer && output.address != 0) check.step = output.step;
  return check;
}

std::optional<Check> Linker::check_at(const Place& place, const Value& actual,
                                      const evidence::Allowed& allowed) {
  if (allowed.spans.empty() || !holds(*place.output, place.offset, actual)) return std::nullopt;
  Strings spans;
  for (const auto& [low, high] : allowed.spans) {
    // A handle or an address is another in each process.
    if (scene_.object(low.bits) != nullptr || scene_.area_at(low.bits) != nullptr)
      return std::nullopt;
    spans.push_back(fmt::format("{{{}, {}}}", number_literal(low), number_literal(high)));
  }
  return check_of(
      *place.output,
      fmt::format("expect_value({}, {}, {}, RECORDED({}), {}({}));", place.output->pointer,
                  place.offset, type_name(actual.type), number_literal(actual),
                  allowed.is_complete ? "ALLOWED_RANGES" : "SOME_ALLOWED_RANGES",
                  fmt::join(spans, ", ")));
}

std::optional<Check> Linker::array(Numbers actual, Numbers expected,
                                   std::optional<std::size_t> wrong) {
  if (wrong && (actual.size() == 1 || has_nan(expected))) {
    return element(actual.bytes(), *wrong * actual.type().size, actual[*wrong],
                   evidence::exactly(expected[*wrong]));
  }
  if (actual.size() <= 1 || has_nan(expected)) return std::nullopt;
  const auto size = static_cast<std::ptrdiff_t>(actual.type().size);
  const std::optional<Place> place = place_of(actual.bytes(), wrong.value_or(0) * size);
  if (!place || (!wrong && place->output->judged != Judged::memory)) return std::nullopt;

  const std::ptrdiff_t first = (std::max<std::ptrdiff_t>(-place->offset, 0) + size - 1) / size;
  const std::ptrdiff_t end = std::min<std::ptrdiff_t>(
      std::ssize(actual), (std::ssize(place->output->content) - place->offset) / size);
  if (end <= first) return std::nullopt;
  const std::span right(reinterpret_cast<const std::uint8_t*>(expected.bytes().data()),
                        expected.bytes().size());
  Check check = check_of(*place->output, "");
  const std::string data =
      scene_.data(right.subspan(first * size, (end - first) * size), check.files);
  const std::size_t index = wrong.value_or(first);
  check.statement =
      fmt::format("expect_array({}, {}, {}, {}, {}, RECORDED_AT({}, {}));", place->output->pointer,
                  place->offset + first * size, type_name(actual.type()), end - first, data,
                  index - first, number_literal(actual[index]));
  return check;
}

std::optional<Check> Linker::element(std::span<const std::byte> array, std::size_t offset,
                                     const Value& actual, const evidence::Allowed& allowed) {
  const bool is_alone = array.size() == actual.type.size;
  // Only its address tells a single value from an equal one in another result.
  std::optional<Place> place = is_alone ? place_by_address(array, offset) : place_of(array, offset);
  if (is_alone && (!place || place->output->judged != Judged::memory))
    return value(actual, allowed);
  if (!place) return std::nullopt;
  place->offset += static_cast<std::ptrdiff_t>(offset);
  return check_at(*place, actual, allowed);
}

std::optional<Check> Linker::in_last_read(std::size_t offset, const Value& actual,
                                          const evidence::Allowed& allowed) {
  const auto last = std::ranges::find(outputs_, Judged::memory, &Output::judged);
  if (last == outputs_.end()) return std::nullopt;
  return check_at({&*last, static_cast<std::ptrdiff_t>(offset)}, actual, allowed);
}

std::optional<Check> Linker::value(const Value& actual, const evidence::Allowed& allowed,
                                   std::optional<std::size_t> likely_index) {
  const std::optional<Place> place = place_of(actual, likely_index);
  return place ? check_at(*place, actual, allowed) : std::nullopt;
}

std::optional<Check> Linker::order(const Value& first, const Value& second) {
  if (outputs_.size() < 2) return std::nullopt;
  const Output* earlier = &outputs_[1];
  const Output* later = &outputs_.front();
  if (!is_exactly(*earlier, first) || !is_exactly(*later, second)) return std::nullopt;
  Check check = check_of(*later, fmt::format("expect_no_greater({}, {}, {});", earlier->pointer,
                                             later->pointer, type_name(first.type)));
  check.uses = {earlier->variables.at(0), later->variables.at(0)};
  return check;
}

std::optional<Check> Linker::text(std::string_view actual, std::string_view expected) {
  for (const Output& output : outputs_) {
    if (output.step < recent_) break;
    if (output.judged != Judged::answer || !output.pointer.starts_with("answer")) continue;
    const std::string answer(output.content.begin(), std::ranges::find(output.content, 0));
    if (answer != actual) continue;
    Check check = check_of(output, fmt::format("expect_text({}, RECORDED({}), {});", output.pointer,
                                               string_literal(actual), string_literal(expected)));
    check.wants_room = true;
    return check;
  }
  return std::nullopt;
}

Strings Linker::sightings(const Value& value) const {
  constexpr std::size_t most = 3;
  Strings places;
  if (value.type.kind == ValueType::Kind::text || value.type.size == 0) return places;
  for (const Output& output : outputs_) {
    if (output.step < recent_ && output.position) continue;
    for (std::size_t at = 0; at < output.content.size(); at += value.type.size) {
      if (!holds(output, at, value)) continue;
      if (places.size() == most) return {};
      places.push_back(fmt::format("{} at byte {}", output.variables.at(0), at));
    }
  }
  return places;
}

}  // namespace utest::repro

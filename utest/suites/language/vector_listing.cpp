#include "utest/suites/language/vector_listing.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace utest::language {
namespace {

constexpr std::size_t largest_vector = 128;

ref::Bits condition_value(ref::Scalar type, Random& random) {
  if (random.between(0, 2) == 0) return 0;
  if (type.is_float()) {
    const ref::Bits normal = ref::from_double(type, 0.25);
    const std::array<ref::Bits, 4> values{0, normal, normal, type.infinity() | type.quiet_bit()};
    const ref::Bits sign = random.between(0, 1) == 0 ? 0 : type.sign_bit();
    return sign | values[random.between(0, 3)];
  }
  const std::array<ref::Bits, 5> values{1, type.sign_bit(), type.sign_bit() >> 1, type.mask(),
                                        type.mask() >> 1};
  return values[random.between(0, 4)];
}

/// No subnormal or NaN, which a move might change, and no integer that overflows by a step.
ref::Bits ordinary_value(ref::Scalar type, Random& random) {
  const ref::Bits any = random.next() & type.mask();
  if (type.is_float()) return (any & ~(type.sign_bit() >> 1)) | type.sign_bit() >> 2;
  return any == type.sign_bit() || any == type.sign_bit() - 1 ? 0 : any;
}

std::vector<std::size_t> positions_of(const std::string& suffix, std::size_t width) {
  std::vector<std::size_t> positions;
  const std::size_t half = std::bit_ceil(width) / 2;
  for (std::size_t i = 0; i < half; ++i) {
    if (suffix == "lo") positions.push_back(i);
    if (suffix == "hi") positions.push_back(half + i);
    if (suffix == "even") positions.push_back(2 * i);
    if (suffix == "odd") positions.push_back(2 * i + 1);
  }
  if (!positions.empty()) return positions;

  const bool is_numeric = suffix[0] == 's' || suffix[0] == 'S';
  for (const char letter : suffix.substr(is_numeric ? 1 : 0)) {
    positions.push_back(is_numeric ? std::stoul(std::string{letter}, nullptr, 16)
                                   : std::string_view("xyzw").find(letter));
  }
  return positions;
}

}  // namespace

void shape_vector_operands(ref::Scalar type, std::span<Word> row, Random& random) {
  for (std::size_t lane = 0; lane < Operands().size(); ++lane) {
    const ref::Bits bits = lane < c ? condition_value(type, random) : ordinary_value(type, random);
    std::memcpy(&std::as_writable_bytes(row)[lane * type.size()], &bits, type.size());
  }
}

std::string vector_type(ref::Scalar type, std::size_t width) {
  return width == 1 ? std::string(type.name) : fmt::format("{}{}", type.name, width);
}

Selection Selection::swizzle(const std::string& suffix) const {
  Selection part{text + "." + suffix, {}};
  for (const std::size_t position : positions_of(suffix, lanes.size()))
    part.lanes.push_back(position < lanes.size() ? lanes[position] : undefined);
  return part;
}

Selection operand(Operand which, std::size_t width) {
  Selection whole{fmt::format("{}{}", "abcd"[which / 16], width), {}};
  for (std::size_t lane = 0; lane < width; ++lane)
    whole.lanes.push_back(static_cast<int>(which + lane));
  return whole;
}

void Listing::add(Result result) {
  const std::size_t size = result.type.size() * std::bit_ceil(result.width);
  const std::size_t offset = round_up(bytes_, std::max(size, sizeof(Word)));
  bytes_ = offset + size;
  std::string description = fmt::format("{}{}", result.setup, result.expression);
  entries_.push_back({std::move(result), offset, std::move(description)});
}

void Listing::add(const Selection& selection, std::string setup) {
  add({.setup = std::move(setup),
       .expression = selection.text,
       .type = type_,
       .width = selection.lanes.size(),
       .lane = [lanes = selection.lanes](const Operands& operands, std::size_t lane) {
         return operands.at(lanes[lane]);
       }});
}

Word Listing::slots() const {
  return round_up(bytes_, largest_vector) / sizeof(Word);
}

KernelText Listing::text() const {
  std::string body;
  for (const Operand which : {a, b, c, d}) {
    for (const std::size_t width : {1, 2, 3, 4, 8, 16}) {
      body +=
          fmt::format("  const {0} {1} = *(global const {0} *)((global const {2} *)in + {3});\n",
                      vector_type(type_, width), operand(which, width).text, type_.name,
                      static_cast<int>(which));
    }
  }
  body += fmt::format(
      "  local union {{ {0}2 of2; {0}3 of3; {0}4 of4; {0}8 of8; {0}16 of16; }} "
      "tile[MAX_MEMBERS];\n",
      type_.name);
  for (const auto& [result, offset, description] : entries_) {
    // A store of three lanes may write a fourth.
    const bool by_lane = result.width == 3;
    body += fmt::format(
        "  {{ global {0} *place = (global {0} *)(out + {1}); {2}const {3} result = {4}; {5} }}\n",
        vector_type(result.type, by_lane ? 1 : result.width), offset / sizeof(Word), result.setup,
        vector_type(result.type, result.width), result.expression,
        by_lane ? "place[0] = result.x; place[1] = result.y; place[2] = result.z;"
                : "*place = result;");
  }
  return {.body = body};
}

void Listing::model(WorkItem& item) const {
  Operands operands{};
  const auto* bytes = reinterpret_cast<const char*>(item.in());
  for (std::size_t lane = 0; lane < operands.size(); ++lane)
    std::memcpy(&operands[lane], bytes + lane * type_.size(), type_.size());
  for (const auto& [result, offset, description] : entries_) {
    const std::size_t size = result.type.size();
    const Origin origin{description};
    for (std::size_t lane = 0; lane < result.width; ++lane)
      item.store(offset + lane * size, result.lane(operands, lane), size, origin);
  }
}

}  // namespace utest::language

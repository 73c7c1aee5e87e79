#include "utest/suites/vload/trial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "utest/harness/evidence.hpp"
#include "utest/suites/vload/kernel_source.hpp"
#include "utest/suites/vload/operands.hpp"

namespace utest::vload {
namespace {

constexpr std::size_t offset_count = placements / max_width;
/// The elements at each end of a window that no call may touch.
constexpr std::size_t margin = max_width;
static_assert(margin + max_width + offset_count * max_width + margin <= window_size);

std::uint64_t get(const Bytes& bytes, const Element& element, std::size_t index) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes[index * element.size], element.size);
  return bits;
}

void put(Bytes& bytes, const Element& element, std::size_t index, std::uint64_t bits) {
  std::memcpy(&bytes[index * element.size], &bits, element.size);
}

/// A half is shown as its bits.
Value shown(const Element& element, std::uint64_t bits) {
  if (element.name == "half") return Value::of(static_cast<cl_half>(bits));
  return {{element.kind, element.size}, bits};
}

/// Tells a recording which element is wrong.
void describe(const Finding& finding, const Bytes& bytes, std::size_t index) {
  if (evidence::listener == nullptr) return;
  evidence::Allowed allowed{.is_complete = false};  // One NaN stands for all.
  for (const Value& value : finding.allowed)
    allowed.spans.push_back({value, value});
  evidence::listener->wrong_element(std::as_bytes(std::span(bytes)),
                                    index * finding.actual->type.size, *finding.actual, allowed);
}

}  // namespace

Trial::Trial(const Form& form, const Space& space, std::size_t width, std::size_t calls,
             Random& random)
    : lanes(random.bytes(calls * max_width * form.in_lanes.size)),
      windows(random.bytes(calls * window_size * form.in_memory.size)),
      form_(form),
      space_(space),
      width_(width) {
  const std::vector<std::uint64_t> operands = operands_of(form, calls, random);
  const std::size_t alignment = form.builtin.aligned ? form.stride(width) : 1;
  for (std::size_t call = 0; call < calls; ++call) {
    const std::size_t shift = call % max_width;
    const std::size_t round = call / max_width;
    starts.push_back(margin + shift / alignment * alignment);
    offsets.push_back((shift + round) % offset_count);
    // Every lane meets every operand, unless there are fewer calls than operands.
    for (std::size_t lane = 0; lane < width; ++lane) {
      const std::uint64_t operand = operands[(call + lane) % operands.size()];
      if (form.is_store()) {
        put(lanes, form.in_lanes, call * max_width + lane, operand);
      } else {
        put(windows, form.in_memory, first_element(call) + lane, operand);
      }
    }
  }
}

std::optional<Finding> Trial::check_lanes(const Bytes& after, const Oracle& oracle) const {
  const bool is_store = form_.is_store();
  const Element& from = is_store ? form_.in_lanes : form_.in_memory;
  const Element& to = is_store ? form_.in_memory : form_.in_lanes;
  Finding finding{.kind = FindingKind::wrong_value, .total = starts.size() * width_};
  for (std::size_t call = 0; call < starts.size(); ++call) {
    for (std::size_t lane = 0; lane < width_; ++lane) {
      const std::size_t in_lanes = call * max_width + lane;
      const std::size_t in_windows = first_element(call) + lane;
      const auto operand = is_store ? get(lanes, from, in_lanes) : get(windows, from, in_windows);
      const auto result = get(after, to, is_store ? in_windows : in_lanes);
      if (oracle.accepts(operand, result) || ++finding.wrong > 1) continue;
      finding.subject = signature();
      finding.position = fmt::format("{}, lane {}", placement(call), lane);
      finding.inputs = {{"input", shown(from, operand)}};
      if (is_store) finding.inputs.push_back({"before", shown(to, get(windows, to, in_windows))});
      for (const std::uint64_t bits : oracle.allowed(operand))
        finding.allowed.push_back(shown(to, bits));
      finding.actual = shown(to, result);
      describe(finding, after, is_store ? in_windows : in_lanes);
    }
  }
  if (finding.wrong == 0) return std::nullopt;
  return finding;
}

std::optional<Finding> Trial::check_neighbours(const Bytes& after) const {
  const Element& element = form_.in_memory;
  // Whether vstorea_half3 writes its padding is implementation-defined.
  const std::size_t owned = form_.stride(width_);
  Bytes expected = windows;
  for (std::size_t call = 0; call < starts.size(); ++call) {
    const std::size_t byte = first_element(call) * element.size;
    std::memcpy(&expected[byte], &after[byte], owned * element.size);
  }
  if (after == expected) return std::nullopt;

  Finding finding{.kind = FindingKind::wrong_value,
                  .subject = "the memory around " + signature(),
                  .total = starts.size() * (window_size - owned)};
  for (std::size_t index = 0; index < starts.size() * window_size; ++index) {
    const std::uint64_t before = get(expected, element, index);
    const std::uint64_t now = get(after, element, index);
    if (now == before || ++finding.wrong > 1) continue;
    const std::size_t call = index / window_size;
    const auto distance = static_cast<std::ptrdiff_t>(index - first_element(call));
    finding.position = fmt::format("{}, element {:+} from lane 0", placement(call), distance);
    finding.allowed = {shown(element, before)};
    finding.actual = shown(element, now);
    describe(finding, after, index);
  }
  return finding;
}

std::size_t Trial::first_element(std::size_t call) const {
  return call * window_size + starts[call] + offsets[call] * form_.stride(width_);
}

std::string Trial::signature() const {
  const std::string data = form_.is_store() ? form_.vector_type(width_) + ", " : "";
  const std::string qualifier = space_.is_generic() ? "generic" : space_.qualifier;
  return fmt::format("{}({}size_t, {} {} *)", form_.function(width_), data, qualifier,
                     form_.in_memory.name);
}

std::string Trial::placement(std::size_t call) const {
  return fmt::format("call {}, p = aligned + {}, offset {}", call, starts[call] - margin,
                     offsets[call]);
}

}  // namespace utest::vload

#include "utest/host_bytes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace utest {
namespace {

constexpr std::size_t page_size = 4096;
constexpr std::size_t guard_size = 256;
constexpr std::uint8_t guard_byte = 0xA5;

}  // namespace

HostBytes::HostBytes(std::size_t size, std::uint8_t fill, std::size_t misalignment)
    : storage_(page_size + misalignment + size + 2 * guard_size, guard_byte) {
  const auto address = reinterpret_cast<std::uintptr_t>(storage_.data());
  const std::size_t start = round_up(address + guard_size, page_size) - address + misalignment;
  bytes_ = std::span(storage_).subspan(start, size);
  std::ranges::fill(bytes_, fill);
}

HostBytes::HostBytes(std::span<const std::uint8_t> content, std::size_t misalignment)
    : HostBytes(content.size(), 0, misalignment) {
  std::ranges::copy(content, bytes_.begin());
}

bool HostBytes::expect_guards(Test& t, Location where) const {
  static const Bytes intact(guard_size, guard_byte);
  const auto expect_guard = [&](const std::uint8_t* guard, const char* side) {
    std::optional<Finding> finding = compare_exact(std::span(guard, guard_size), intact, {});
    if (finding) {
      const auto changed = std::ranges::mismatch(intact, std::span(guard, guard_size)).in2;
      finding->kind = FindingKind::guard_damaged;
      finding->subject = fmt::format("{} host memory of {} bytes", side, size());
      finding->position = fmt::format("offset {}", &*changed - data());
      finding->poisoned = 0;
    }
    return t.record(std::move(finding), 1, where);
  };
  const bool is_front_intact = expect_guard(data() - guard_size, "before");
  return expect_guard(data() + size(), "after") && is_front_intact;
}

bool HostBytes::expect_equal(Test& t, std::span<const std::uint8_t> expected,
                             const Subject& subject, Location where) const {
  const bool is_equal = t.expect_equal(bytes_, expected, subject, where);
  return expect_guards(t, where) && is_equal;
}

}  // namespace utest

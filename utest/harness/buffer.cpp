#include <fmt/format.h>

#include <algorithm>

#include "utest/launch.hpp"
#include "utest/memory.hpp"

namespace utest {
namespace {

constexpr std::size_t min_guard_size = 4096;

/// Varies with the place and the role, so that a stray fill or a copy of another guard shows.
Bytes guard_pattern(std::size_t size, Role role) {
  Bytes pattern(size);
  for (std::size_t i = 0; i < size; ++i) {
    pattern[i] = static_cast<std::uint8_t>(0xA5 + 7 * i + 31 * static_cast<std::size_t>(role));
  }
  return pattern;
}

}  // namespace

void Memory::before_launch() {
  if (wants_poison()) fill(poison_patterns.at(launches_++ % poison_patterns.size()));
}

cl_mem_flags Memory::access_flags() const {
  if (role_ == Role::input) return CL_MEM_READ_ONLY;
  return role_ == Role::output ? CL_MEM_WRITE_ONLY : CL_MEM_READ_WRITE;
}

bool Memory::wants_poison() const {
  return role_ == Role::output && device_->safeguards();
}

RawBuffer::RawBuffer(Device& device, Role role, std::size_t size)
    : Memory(device, role), size_(size) {
  device.rely_on(Ability::buffer);
  // An input has no guards, so that a checking simulator sees a read past its end.
  if (role != Role::input && device.safeguards()) {
    back_guard_ = min_guard_size;
    // Only a sub-buffer can start after a guard.
    if (device.can(Ability::sub_buffer) && needs::opencl(1, 1).is_met(device.capabilities())) {
      const auto alignment = std::max<std::size_t>(device.capabilities().base_address_alignment, 1);
      front_guard_ = round_up(min_guard_size, alignment);
    }
  }
  const std::size_t total_size = front_guard_ + size + back_guard_;
  if (total_size > device.capabilities().max_allocation) {
    throw Skip(fmt::format("needs a buffer of {} bytes", total_size));
  }
  storage_ = cl::Buffer(device.context(), access_flags(), total_size);
  buffer_ = storage_;
  if (back_guard_ == 0) return;

  Bytes content = guard_pattern(front_guard_, role);
  content.resize(front_guard_ + size, poison_patterns[0]);
  const Bytes back = guard_pattern(back_guard_, role);
  content.insert(content.end(), back.begin(), back.end());
  device.queue().enqueueWriteBuffer(storage_, CL_TRUE, 0, total_size, content.data());
  device.finish();
  if (front_guard_ != 0) {
    const cl_buffer_region region{front_guard_, size};
    buffer_ = storage_.createSubBuffer(access_flags(), CL_BUFFER_CREATE_TYPE_REGION, &region);
  }
}

void RawBuffer::write_bytes(std::span<const std::byte> bytes, std::size_t offset) {
  device().queue().enqueueWriteBuffer(buffer_, CL_TRUE, offset, bytes.size(), bytes.data());
  // In OpenCL 1.2 a blocking write only frees `bytes` for reuse, and another queue may come next.
  device().finish();
}

void RawBuffer::read_bytes(std::span<std::byte> bytes, std::size_t offset) const {
  // A read that does nothing must not leave a plausible answer, such as zeros.
  if (device().safeguards()) std::ranges::fill(bytes, std::byte{poison_patterns[0]});
  device().queue().enqueueReadBuffer(buffer_, CL_TRUE, offset, bytes.size(), bytes.data());
}

void RawBuffer::fill(std::uint8_t byte) {
  const Bytes content(size_, byte);
  write_bytes(std::as_bytes(std::span(content)));
}

void RawBuffer::after_launch() const {
  check_guard(0, front_guard_);
  check_guard(front_guard_ + size_, back_guard_);
}

void RawBuffer::check_guard(std::size_t start, std::size_t size) const {
  if (size == 0) return;
  Bytes actual(size);
  device().queue().enqueueReadBuffer(storage_, CL_TRUE, start, size, actual.data());
  const Bytes expected = guard_pattern(size, role());
  std::optional<Finding> finding = compare_exact(actual, expected, {});
  if (!finding) return;

  const auto index = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  const bool is_front = start < front_guard_;
  finding->kind = FindingKind::guard_damaged;
  finding->subject = fmt::format("{} a buffer of {} bytes", is_front ? "before" : "after", size_);
  finding->position = fmt::format("offset {}", index + static_cast<std::ptrdiff_t>(start) -
                                                   static_cast<std::ptrdiff_t>(front_guard_));
  finding->poisoned = 0;
  throw Failure(*finding);
}

}  // namespace utest

#include "utest/workloads/frame_reader.hpp"

#include <fmt/format.h>

namespace utest {

bool FrameReader::read(std::span<std::uint8_t> frame) {
  if (frames_read_ == limit_) return false;
  const std::size_t count = file_.read(frame.first(frame_size_));
  if (count == 0) return false;
  if (count < frame_size_) {
    throw PartialFrame(fmt::format("{} ends inside frame {}: it has {} of its {} bytes",
                                   file_.name(), frames_read_ + 1, count, frame_size_));
  }
  ++frames_read_;
  return true;
}

std::optional<std::size_t> FrameReader::frames_expected() const {
  const std::optional<std::uint64_t> size = file_.size();
  if (!size) return limit_;
  return std::min<std::uint64_t>(*size / frame_size_, limit_.value_or(SIZE_MAX));
}

}  // namespace utest

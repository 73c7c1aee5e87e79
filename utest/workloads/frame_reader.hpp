#pragma once

#include <optional>
#include <span>

#include "utest/harness/input_file.hpp"
#include "utest/harness/setup_error.hpp"

namespace utest {

/// The input ended inside a frame.
class PartialFrame : public SetupError {
 public:
  using SetupError::SetupError;
};

/// Raw frames of one size from a file or pipe.
class FrameReader {
 public:
  FrameReader(InputFile& file, std::size_t frame_size, std::optional<std::size_t> limit = {})
      : file_(file), frame_size_(frame_size), limit_(limit) {}

  /// False at the limit, and where the input ends between frames. Throws PartialFrame.
  bool read(std::span<std::uint8_t> frame);

  [[nodiscard]] std::size_t frames_read() const { return frames_read_; }
  /// How many whole frames there will be. A pipe does not tell.
  [[nodiscard]] std::optional<std::size_t> frames_expected() const;

 private:
  InputFile& file_;
  std::size_t frame_size_;
  std::optional<std::size_t> limit_;
  std::size_t frames_read_ = 0;
};

}  // namespace utest

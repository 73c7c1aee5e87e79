#pragma once

#include <span>

#include "utest/device.hpp"

namespace utest {

/// A build that the driver refused, with the source so that it can be saved for the reader.
class BuildFailure : public Failure {
 public:
  BuildFailure(Finding finding, std::string source_text)
      : Failure(std::move(finding)), source_text_(std::move(source_text)) {}
  [[nodiscard]] const std::string& source_text() const { return source_text_; }

 private:
  std::string source_text_;
};

/// The steps behind Device::build, without its memory.
cl::Program build_from_source(Device& device, const Source& source);
cl::Program build_from_binary(Device& device, const Source& source,
                              std::span<const std::uint8_t> binary);

cl::Program build_from_il(Device& device, const Source& source, std::span<const std::uint8_t> il);

}  // namespace utest

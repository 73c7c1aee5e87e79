// A streaming video filter: each frame is cut into bands, which an out-of-order queue may filter
// at the same time. Only events order the commands.
#pragma once

#include <array>
#include <memory>

#include "reference/convolve.hpp"
#include "utest/harness/host_memory.hpp"
#include "utest/launch.hpp"
#include "utest/workloads/subjects.hpp"

namespace utest {

struct ConvolveSettings {
  ref::Size size;
  ref::Filter filter;
  int bands = 4;
  bool as_task = false;  ///< One work-item a band, as on an FPGA, instead of one a pixel.
};

/// The finished commands of one frame.
struct FrameEvents {
  cl::Event write;
  std::vector<cl::Event> launches;
  std::vector<cl::Event> reads;

  /// From the start of the first launch to the end of the last.
  [[nodiscard]] double kernel_seconds() const;
};

class Convolver {
 public:
  Convolver(Device& device, ConvolveSettings settings);
  Convolver(const Convolver&) = delete;
  Convolver& operator=(const Convolver&) = delete;
  ~Convolver();

  /// Fill this with an RGBA frame, call `process`, and find the result in `output`.
  [[nodiscard]] std::span<std::uint8_t> input() const { return host_input_.bytes(); }
  FrameEvents process();
  [[nodiscard]] ref::ByteView output() const { return host_output_.bytes(); }

  /// Ends the stream.
  void finish() { queue_.finish(); }

 private:
  struct Band {
    int first_row;
    int rows;
    RawBuffer buffer;
  };
  struct alignas(4096) CoefficientPage {
    std::array<float, 1024> values;
  };

  void make_bands();
  void upload_coefficients();
  cl::Event enqueue_band(Band& band, const std::vector<cl::Event>& after);

  Device& device_;
  ConvolveSettings settings_;
  cl::Kernel kernel_;
  RawBuffer frame_;
  std::vector<Band> bands_;
  HostMemory host_input_;
  HostMemory host_output_;
  std::unique_ptr<CoefficientPage> coefficient_page_;  ///< Outlives the buffer that uses it.
  cl::Buffer coefficients_;
  cl::Event migration_;
  cl::CommandQueue queue_;
};

/// How far a frame may lie from the reference's.
Tolerance convolve_tolerance(const ref::Filter& filter);

}  // namespace utest

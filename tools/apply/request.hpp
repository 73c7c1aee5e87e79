// What the command line of utest_apply asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reference/box_filter.hpp"
#include "reference/skip_check.hpp"
#include "reference/vta/simulator.hpp"

namespace utest::apply {

struct Request {
  std::string workload;
  std::string input;
  std::string second_input;  ///< skip_check's reference picture.
  std::string output = "-";

  std::string device;
  std::string icd;
  std::string binary;
  std::string save_binary;
  bool skip_comparison = false;

  std::optional<ref::Size> size;
  std::optional<std::size_t> frames;
  std::string filter = "gaussian";
  bool gray = false;
  int bands = 4;
  ref::Radii radii{10, 10};
  ref::MotionVector vector;
  std::string kernel;
  ref::vta::Program program;
};

/// Returns nothing if it has printed the help or the version. Throws SetupError.
std::optional<Request> parse_request(int argc, const char* const* argv);

}  // namespace utest::apply

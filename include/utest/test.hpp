// The typed API. A test includes this file and nothing else of the harness.
#pragma once

#include <chrono>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "utest/capabilities.hpp"
#include "utest/compare.hpp"
#include "utest/device.hpp"
#include "utest/launch.hpp"
#include "utest/level.hpp"
#include "utest/memory.hpp"
#include "utest/outcome.hpp"
#include "utest/random.hpp"
#include "utest/registry.hpp"

namespace utest {

class Execution;

/// Writes the program for some tests of a batch, given their full names in the table's order.
using BatchSource = std::function<Source(std::span<const std::string> tests)>;

/// A running test. Its `expect` functions record a failure, return false and let the test go on.
class Test {
 public:
  explicit Test(Execution& execution) : execution_(&execution) {}

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] Level level() const;
  /// How much to try. The exhaustive level tries as much as the full one.
  template <class T>
  [[nodiscard]] T by_level(T minimal, T quick, T full) const {
    if (level() == Level::minimal) return minimal;
    return level() == Level::quick ? quick : full;
  }
  [[nodiscard]] Device& device() const;
  [[nodiscard]] const Capabilities& capabilities() const { return device().capabilities(); }
  [[nodiscard]] const cl::Context& context() const { return device().context(); }
  [[nodiscard]] const cl::CommandQueue& queue() const { return device().queue(); }

  /// The values of --input, for a test that `takes_input`.
  [[nodiscard]] const std::vector<std::string>& given_inputs() const;

  /// Depends only on the seed, the level, the test's name and the current subcase.
  Random& random();

  /// Skips the current subcase, or the test outside one, unless the device meets `requirement`.
  void require(const Requirement& requirement) const;

  /// Skips a test of the online compiler if the device has none, or if --programs replaces it.
  void require_online_compiler() const;

  /// Runs `body` under the label `key=value`. What it throws ends this subcase only.
  void subcase(std::string_view key, std::string_view value, const std::function<void()>& body);
  template <class T>
  requires std::is_integral_v<T>
  void subcase(std::string_view key, T value, const std::function<void()>& body) {
    subcase(key, std::to_string(value), body);
  }

  // Programs

  /// The kernel `name` from a file under kernels/.
  cl::Kernel kernel(std::string_view file, const std::string& name, std::string options = {}) const;
  /// The program that this test shares with its batch. If that does not build, the batch is halved
  /// until this test's part does, or until this test is the one to blame.
  cl::Program batch_program(const BatchSource& source);

  // Memory and launches

  template <class Container>
  Buffer<ElementOf<const Container>> input(const Container& values) {
    return {device(), Role::input, std::span(values)};
  }
  template <class Container>
  Buffer<ElementOf<const Container>> in_out(const Container& values) {
    return {device(), Role::in_out, std::span(values)};
  }
  template <class T>
  Buffer<T> output(std::size_t count) {
    return {device(), Role::output, count};
  }
  template <class Container>
  Image input_image(const ImageShape& shape, const Container& pixels) {
    return {device(), Role::input, shape, std::as_bytes(std::span(pixels))};
  }
  [[nodiscard]] Image output_image(const ImageShape& shape) const;

  cl::Event run(const cl::Kernel& kernel, const Range& range,
                std::initializer_list<Argument> arguments) const;

  /// What `body`, and the kernels that it finishes, print to standard output.
  static std::string capture_output(const std::function<void()>& body);

  // Checks

  bool expect(bool condition, std::string_view claim, const std::vector<NamedValue>& values = {},
              Location where = Location::here());

  bool expect_equal(Numbers actual, Numbers expected, const Subject& subject,
                    Location where = Location::here());
  template <Number T>
  bool expect_equal(T actual, std::type_identity_t<T> expected, const Subject& subject,
                    Location where = Location::here()) {
    return expect_equal(std::span(&actual, 1), std::span(&expected, 1), subject, where);
  }
  bool expect_near(Numbers actual, Numbers expected, const Tolerance& tolerance,
                   const Subject& subject, Location where = Location::here());
  bool expect_text(std::string_view actual, std::string_view expected, std::string_view subject,
                   Location where = Location::here());
  bool expect_status(cl_int actual, const std::vector<cl_int>& allowed, std::string_view call,
                     Location where = Location::here());

  /// Counts the checks that a comparison of your own made, and records its finding, if any.
  bool record(std::optional<Finding> finding, std::size_t checks,
              Location where = Location::here());

  // What else the runner should know

  /// A long test calls this as it advances, so that it is not timed out.
  void progress(double fraction_done);
  /// `usual` scaled by --timeout, for a wait of the test's own.
  [[nodiscard]] std::chrono::duration<double> deadline(std::chrono::duration<double> usual) const;
  void note(std::string text);
  void measure(std::string name, double value, std::string unit);
  void report_worst_error(WorstError worst);
  /// Saves a file beside the results of a run that has --out.
  void attach(std::string file_name, Bytes content);
  /// For a test that may leave the context unusable: no other test runs in this process.
  void retire_worker();
  /// The test passes only if the process then ends normally.
  void expect_clean_exit();

 private:
  Execution* execution_;
};

}  // namespace utest

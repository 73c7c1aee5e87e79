// A recording: the calls of one test as pieces of C, and the checks that judged their answers.
// The worker streams it to a folder, so that a crash loses nothing.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "utest/harness/descriptor.hpp"

namespace utest::repro {

using Strings = std::vector<std::string>;

inline constexpr std::size_t max_recorded_steps = 100'000;
inline constexpr std::size_t max_recorded_bytes = 256 << 20;
/// Of all the files of one reproducer, and so also of one block of memory.
inline constexpr std::size_t max_data_bytes = 64 << 20;
inline constexpr std::size_t max_written_steps = 5'000;

inline constexpr const char* backtrace_file_name = "backtrace.txt";

enum class Purpose {
  other,
  query,
  reference,  ///< Retains or releases.
  transfer,   ///< Moves data between the host and an object, and has no other effect.
  launch,
  ordering,  ///< Flushes or finishes a queue, puts a barrier in it, or gives it time.
};

/// A call or, without a function, something that the host does between calls.
struct Step {
  std::size_t number = 0;
  Purpose purpose = Purpose::other;
  std::string function{};
  std::string declaration{};  ///< Of an extension's function.
  Strings setup{};            ///< Statements that come before the call.
  Strings arguments{};
  std::string assignment{};  ///< "cl_mem buffer_1 = ", unless the call returns a status or nothing.
  bool returns_status = false;
  std::string display{};  ///< A statement that prints the call's answer.

  // Variables
  Strings makes{};
  Strings uses{};
  Strings changes{};

  Strings files{};
  std::optional<int> status{};
  std::vector<int> refusals{};  ///< The codes that are right, if the call is invalid on purpose.
  /// The step that was blocked while another thread made this call.
  std::optional<std::size_t> during{};
  std::string caveat{};  ///< Why a replay is not the same as the call.
};

enum class Judged { nothing, status, answer, memory, output };

struct Check {
  Judged judged = Judged::nothing;
  std::size_t position = 0;           ///< So many steps come before it.
  std::optional<std::size_t> step{};  ///< The one whose status or answer is judged.
  std::string statement{};
  Strings uses{};
  Strings files{};
  bool depends_on_order = false;  ///< Commands on other objects may be what it waits for.
  bool wants_room = false;        ///< The answer is a text, which may be longer elsewhere.
  std::string failure{};          ///< The suite's explanation; empty if the check held.
};

struct Trace {
  std::vector<Step> steps;
  std::vector<Check> checks;
  bool is_cut_short = false;
};

class TraceWriter {
 public:
  explicit TraceWriter(const std::filesystem::path& folder);

  /// A step with the number of an earlier one replaces it.
  void write(const Step& step);
  void write(const Check& check);
  /// Nothing is written after this.
  void cut_short();
  [[nodiscard]] bool is_open() const { return file_.get() >= 0; }

 private:
  void append(const std::string& line);

  Descriptor file_;
};

/// Empty if the folder holds no recording.
Trace read_trace(const std::filesystem::path& folder);

}  // namespace utest::repro

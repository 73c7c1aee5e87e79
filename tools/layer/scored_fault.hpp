// The faults that utest_mutate scores. Each was written from the specification, for no test in
// particular, and belongs to a named set. blocks.hpp makes their changes.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace utest::layer {

struct Call;

/// What a fault does. It is plain data, so that a table of hundreds compiles at once.
struct Change {
  enum class Kind { before_call, after_call, overload, prelude, rewrite };

  Kind kind;
  const char* subject;  ///< The function, the overload's signature, the word, or the pattern.
  const char* code;     ///< What happens then, in C++ or OpenCL C.
  const char* condition = "";
  bool (*holds)(const Call& call) = nullptr;
  void (*act)(Call& call) = nullptr;

  [[nodiscard]] bool is_of_call() const { return holds != nullptr; }
};

struct FaultRow {
  const char* name;  ///< It begins with the group of tests that should catch it.
  const char* rule;  ///< What the specification requires instead.
  Change change;
  const char* needs = "";  ///< As utest_run --require takes them.
};

struct ScoredFault : FaultRow {
  std::string set;

  /// As $UTEST_FAULT and utest_mutate name it.
  [[nodiscard]] std::string full_name() const { return set + '.' + name; }
  [[nodiscard]] std::string group() const;
  [[nodiscard]] std::string description() const;
  /// Names a call's condition in traces, and changes with it.
  [[nodiscard]] std::string condition_key() const;
};

const std::vector<ScoredFault>& scored_faults();

/// Adds faults to a set, which may be spread over several files.
struct FaultSet {
  FaultSet(const char* set, std::initializer_list<FaultRow> rows);
};

/// Sixteen hexadecimal digits.
std::string digest_text(std::string_view text);

}  // namespace utest::layer

// The table of work-group and sub-group functions, with the types and widths that each takes.
#pragma once

#include <string>
#include <vector>

#include "reference/collective/model.hpp"
#include "utest/suites/collective/layout.hpp"

namespace utest::collective {

namespace model = ref::collective;

/// Some types, and what a device must have for a function to take them.
struct Types {
  std::vector<ref::Scalar> scalars{};
  std::vector<Requirement> needs{};
  std::vector<std::size_t> vector_widths{};
  std::vector<Requirement> vector_needs{};
};

/// The functions of one extension, or of one part of it. They share programs.
struct Family {
  std::string name{};
  Scope scope = Scope::sub_group;
  std::vector<Requirement> needs{};
  bool may_diverge = false;  ///< Not every member has to make the call.
};

/// Compilers have short cuts for operands that they know something about.
enum class Operands {
  varying,
  uniform_value,   ///< The value is `u`, which is plainly the same throughout a work-group.
  constant_index,  ///< The index, mask or distance is a literal.
};
inline constexpr std::uint32_t constant_index = 3;

struct Function {
  std::string name{};
  /// In terms of the values `x` and `y`, and of `index`. A cluster size is added to them.
  std::string arguments = "x";
  model::Action action{};
  model::Operator op = model::Operator::none;
  std::string rule{};
  std::vector<Types> types{};  ///< Empty if its signature is fixed.
  std::size_t dimensions = 0;  ///< Of the work-groups that it is for; 0 for any.
  bool is_clustered = false;
  Operands operands = Operands::varying;
  Family family{};
};

/// A function for one scalar type and its vectors: a test.
struct Instance {
  std::string test;
  const Function* function;
  ref::Scalar type;
  Types types;  ///< Those that `type` is one of.

  [[nodiscard]] std::vector<Requirement> needs() const;
};

const std::vector<Instance>& instances();

struct DataType {
  ref::Scalar scalar;
  std::size_t width = 1;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::size_t size() const { return scalar.size() * (width == 3 ? 4 : width); }
};

/// One call in a kernel.
struct Overload {
  const Instance* instance;
  std::size_t width = 1;
  std::size_t cluster_size = 0;

  [[nodiscard]] const Function& function() const { return *instance->function; }
  [[nodiscard]] model::Call call() const;
  [[nodiscard]] DataType argument() const;
  [[nodiscard]] DataType result() const;
  /// Any result other than 0 means true.
  [[nodiscard]] bool returns_truth() const;
  [[nodiscard]] std::string expression() const;
};

std::vector<Overload> overloads_of(const Instance& instance, const Capabilities& device);

}  // namespace utest::collective

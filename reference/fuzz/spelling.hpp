// The text of names, types and expressions.
#pragma once

#include <map>

#include "reference/fuzz/program.hpp"

namespace ref::fuzz {

std::string joined(const std::vector<std::string>& parts, std::string_view separator);

class Spelling {
 public:
  explicit Spelling(std::string suffix) : suffix_(std::move(suffix)) {}

  std::string expression(const Node& node);
  /// "local uint v1[64]"
  std::string declarator(const Node& declaration);
  std::string type(const Type& type);
  std::string function(Bits number);
  std::string label(Bits number) { return name("end", number); }

  /// Of the records that were named so far.
  [[nodiscard]] const std::string& definitions() const { return definitions_; }

 private:
  /// How tightly the text of an expression holds together.
  enum class Binding { postfix, prefix, infix };

  static Binding binding_of(const Node& node);
  std::string operand(const Node& node, Binding loosest);
  std::string operation(const Node& node);
  std::string literal(const Node& node);
  std::string list(const std::vector<Node>& nodes);
  std::string declarator(const Type& type, const std::string& name);
  std::string record(const Record& record);
  std::string name(const std::string& stem, Bits number);

  std::string suffix_;
  std::string definitions_;
  std::map<std::string, std::map<Bits, std::size_t>> ordinals_;
  std::map<const Record*, std::string> records_;
  std::map<Bits, std::string> variables_{
      {out_variable, "out"}, {mem_variable, "mem"}, {in_variable, "in"}, {n_variable, "n"}};
};

}  // namespace ref::fuzz

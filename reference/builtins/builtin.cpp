#include "reference/builtins/builtin.hpp"

#include <algorithm>

namespace ref {

void CaseTable::replace(std::size_t input, const Lanes<Bits>& is_wanted,
                        const Lanes<Bits>& values) const {
  const CaseTable cases = *this;
  for (std::size_t i = 0; i < cases.count; ++i)
    cases.at(i, input) ^= (cases.at(i, input) ^ values[i]) & -is_wanted[i];
}
namespace {

std::vector<Scalar> types_of(const std::vector<Operand>& operands) {
  std::vector<Scalar> types;
  for (const Operand& operand : operands)
    types.insert(types.end(), operand.count, operand.type);
  return types;
}

}  // namespace

std::vector<Scalar> Operation::input_types() const {
  return types_of(arguments);
}
std::vector<Scalar> Operation::output_types() const {
  return types_of(results);
}
bool Operation::has_uniform_argument() const {
  return std::ranges::any_of(arguments, &Operand::uniform);
}

std::vector<Builtin> all_builtins() {
  std::vector<Builtin> all;
  for (const auto table : {integer_builtins, relational_builtins, common_builtins, convert_builtins,
                           half_storage_builtins, math_builtins}) {
    std::ranges::move(table(), std::back_inserter(all));
  }
  return all;
}

std::vector<Column> columns_of(const std::vector<Operand>& operands,
                               std::span<std::uint8_t* const> data) {
  std::vector<Column> columns;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Operand& operand = operands[index];
    for (int element = 0; element < operand.count; ++element) {
      columns.push_back({operand.type, data[index] + element * operand.type.size(),
                         static_cast<std::size_t>(operand.count)});
    }
  }
  return columns;
}

std::string dotted(std::initializer_list<std::string_view> parts) {
  std::string name;
  for (const std::string_view part : parts) {
    if (!part.empty() && !name.empty()) name += '.';
    name += part;
  }
  return name;
}

}  // namespace ref

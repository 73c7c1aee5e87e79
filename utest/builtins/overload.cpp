#include "utest/builtins/overload.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace utest::builtins {

std::string Overload::labels() const {
  std::string text = operation->labels;
  if (!text.starts_with("width="))
    text = fmt::format("width={}{}{}", width, text.empty() ? "" : " ", text);
  return space.empty() ? text : fmt::format("{} space={}", text, space);
}

std::string Overload::type_of(const ref::Operand& operand) const {
  return std::string(operand.type.name) + width_suffix(elements_of(operand));
}

std::string Overload::expression() const {
  return fmt::format(fmt::runtime(operation->expression), fmt::arg("n", width_suffix(width)));
}

std::string Overload::signature() const {
  std::vector<std::string> parameters;
  char name = 'a';
  for (const ref::Operand& argument : operation->arguments)
    parameters.push_back(fmt::format("{} {}", type_of(argument), name++));
  if (!space.empty()) {
    const std::string_view qualifier =
        operation->pointer == ref::Pointer::generic ? "generic" : space;
    parameters.push_back(fmt::format("{} {} *p", qualifier, type_of(operation->results[1])));
  }
  return fmt::format("{} {} with {}", type_of(operation->results[0]), expression(),
                     fmt::join(parameters, ", "));
}

std::vector<Overload> overloads_of(const std::vector<ref::Operation>& operations) {
  std::vector<Overload> overloads;
  for (const ref::Operation& operation : operations) {
    using Spaces = std::vector<std::string_view>;
    const Spaces spaces =
        operation.pointer == ref::Pointer::none ? Spaces{""} : Spaces{"private", "local", "global"};
    for (const std::string_view space : spaces) {
      for (const int width : operation.widths) {
        overloads.push_back(
            {&operation, width, space, static_cast<std::uint32_t>(overloads.size())});
      }
    }
  }
  return overloads;
}

}  // namespace utest::builtins

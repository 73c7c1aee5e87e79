// What each parameter of each OpenCL function means, so that a call can be written as C.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "utest/repro/trace.hpp"

namespace utest::repro {

/// Written "kind" or "kind:detail" in the table, where the kinds are explained.
struct Parameter {
  std::string kind;
  std::string detail{};
};

struct Signature {
  Parameter result;
  std::vector<Parameter> parameters{};
  Purpose purpose = Purpose::other;
};

/// From revision 0.9.5 of cl_khr_command_buffer on, all its commands take properties.
Signature signature_of(std::string_view function, bool commands_take_properties);

/// The C type of a kind of object; empty if `kind` is none.
std::string_view handle_type(std::string_view kind);

bool is_extension(std::string_view function);
/// Declares a pointer with the function's name, and looks it up.
std::string declaration_of(std::string_view function, const Signature& signature);

}  // namespace utest::repro

// Values as C source. Whatever a driver or a user wrote stays text.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "utest/repro/trace.hpp"
#include "utest/value.hpp"

namespace utest::repro {

std::string string_literal(std::string_view text);
/// The lines of a block comment, each after " * ".
std::string comment_lines(std::string_view text);

std::string size_literal(std::uint64_t size);
std::string number_literal(const Value& value);
/// "(size_t[]){1, 2}"
std::string array_literal(std::string_view type, const Strings& elements);
std::string bytes_literal(std::span<const std::uint8_t> bytes);

// The names of CL/cl.h, or numbers where it has none.
std::string status_name(int status);
std::string constant_name(std::uint64_t value);
/// `type` is such as "cl_mem_flags".
std::string flag_names(std::string_view type, std::uint64_t flags);

/// The arguments of `expect_status` that follow the call's name.
std::string status_expectation(int recorded, const std::vector<int>& allowed);

}  // namespace utest::repro

// What the layer saw, for utest_mutate. It goes to the folder that $UTEST_FAULT_TRACE names: a file
// with lines of test, kind and text between tabs, and each program's text under its digest.
#pragma once

#include <string>
#include <string_view>

namespace utest::layer::trace {

inline constexpr const char* file_name = "trace.tsv";
inline constexpr const char* programs_folder_name = "programs";

/// The kinds of line.
inline constexpr std::string_view watched = "watched";  ///< A condition that the survey evaluates.
inline constexpr std::string_view met = "met";          ///< One that held.
/// The same, by a call that then failed.
inline constexpr std::string_view met_in_error = "met in error";
inline constexpr std::string_view called = "called";  ///< A function.
inline constexpr std::string_view used = "used";      ///< A program, built or launched.
inline constexpr std::string_view fired = "fired";    ///< The fault changed a call or a program.
inline constexpr std::string_view broke = "broke";    ///< A program that it changed did not build.

/// Returns whether a trace is wanted.
bool open();

/// Writes the line at once, unless the running test has already had it.
void note(std::string_view kind, std::string_view text = "");

/// Returns the digest.
std::string save_program(const std::string& text);

}  // namespace utest::layer::trace

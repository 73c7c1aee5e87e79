// The kinds of option that all our programs use.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"
#include "utest/harness/version.hpp"

namespace utest {

/// CLI11 would take "010" for 8, and wrap "-1" around.
template <class T, class Target>
CLI::Option* add_number(CLI::App& app, const std::string& name, Target& target, T least, T most,
                        const std::string& help) {
  const auto parse = [=, &target](const std::string& text) {
    const std::optional<T> number = parse_number<T>(text);
    if (!number || !(*number >= least && *number <= most)) {
      throw CLI::ValidationError(
          name, fmt::format("give a number from {} to {}, not '{}'", least, most, text));
    }
    target = *number;
  };
  return app.add_option_function<std::string>(name, parse, help)->type_name("N");
}

/// An option that may be repeated, and takes one value each time.
inline CLI::Option* add_list(CLI::App& app, const std::string& name,
                             std::vector<std::string>& target, const std::string& value_name,
                             const std::string& help) {
  return app.add_option(name, target, help)->type_name(value_name)->allow_extra_args(false);
}

/// An unset shell variable gives an empty value, which must not quietly turn an option off.
inline CLI::Option* add_path(CLI::App& app, const std::string& name, std::string& target,
                             const std::string& value_name, const std::string& help) {
  const auto is_given = [](const std::string& text) { return text.empty() ? "it is empty" : ""; };
  return app.add_option(name, target, help)->type_name(value_name)->check(is_given);
}

/// Returns false if it has printed the help or the version instead. Throws SetupError.
inline bool parse_command_line(CLI::App& app, int argc, const char* const* argv) {
  app.set_version_flag("--version",
                       fmt::format("ocl-utest {} ({})", suite_version(), suite_commit()));
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw SetupError(
        fmt::format("{}\nRun {} --help to see what it takes.", error.what(), app.get_name()));
  }
}

}  // namespace utest

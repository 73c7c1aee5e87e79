#include "utest/piglit/test_file.hpp"

#include <fmt/format.h>
#include <regex.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <memory>
#include <set>

#include "utest/harness/input_file.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"
#include "utest/piglit/names.hpp"
#include "utest/piglit/sections.hpp"
#include "utest/piglit/words.hpp"

namespace utest::piglit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_dimensions = 3;
constexpr std::uint64_t max_work_groups = std::uint64_t{1} << 32;
constexpr std::size_t max_binary_mebibytes = 1024;

bool is_source_file(const fs::path& path) {
  return lower_case(path.extension().string()) == ".cl";
}

bool parse_bool(std::string_view text) {
  Words words(text);
  const bool truth = words.take_bool();
  words.expect_end();
  return truth;
}

std::uint64_t parse_between(std::string_view text, std::uint64_t low, std::uint64_t high,
                            std::string_view what) {
  const std::optional<std::uint64_t> number = parse_unsigned(text);
  if (number && *number >= low && *number <= high) return *number;
  throw Malformed(fmt::format("expected {}, but found {}", what, in_quotes(text)));
}

Version parse_version(std::string_view text) {
  const auto number = static_cast<int>(parse_between(text, 10, 99, "a version such as 12 for 1.2"));
  return {number / 10, number % 10};
}

Sizes parse_sizes(std::string_view text) {
  Words words(text);
  Sizes sizes;
  while (!words.at_end() && sizes.size() < max_dimensions)
    sizes.push_back(words.take_count("a whole number from 0"));
  words.expect_end();
  return sizes;
}

/// A stray character, such as a no-break space, would otherwise be blamed on the driver.
const std::string& checked_identifier(const std::string& text) {
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (std::ranges::all_of(text, is_allowed)) return text;
  throw Malformed(fmt::format("{} is no name of ASCII letters, digits and _", in_quotes(text)));
}

bool is_null(std::string_view text) {
  return lower_case(text) == "null";
}

Requirement name_matches(std::string_view what, std::string Capabilities::*name,
                         const std::string& pattern) {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw Malformed(fmt::format("{} is no POSIX regular expression", in_quotes(pattern)));
  }
  const std::shared_ptr<regex_t> regex(new regex_t(compiled), [](regex_t* unused) {
    regfree(unused);
    delete unused;
  });
  return {fmt::format("a {} whose name matches {}", what, pattern),
          [regex, name](const Capabilities& device) {
            return regexec(regex.get(), (device.*name).c_str(), 0, nullptr, 0) == 0;
          }};
}

void set_program(TestFile& file, std::string name, std::string program, bool is_binary) {
  if (!file.program_name.empty()) throw Malformed("the file already has a program");
  if (trimmed(program).empty()) throw Malformed("the program is empty");
  file.program_name = std::move(name);
  file.program = std::move(program);
  file.program_is_binary = is_binary;
}

void load_program(TestFile& file, std::string_view name, bool is_binary) {
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  const fs::path path = fs::path(file.path).parent_path() / name;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) {
    throw Malformed(fmt::format("there is no file {}", path.string()));
  }
  if (is_binary) {
    const Bytes binary = InputFile(path).read_all(max_binary_mebibytes);
    set_program(file, path, {binary.begin(), binary.end()}, true);
  } else {
    set_program(file, path, read_text_file(path), false);
  }
}

/// The keys that both kinds of section have. Returns false for any other.
bool apply_launch_key(const Entry& entry, Launch& launch) {
  const std::string& key = entry.key;
  const std::string& value = entry.value;
  if (key == "kernel_name") {
    launch.kernel_name = value == "NULL" || value == "null" ? "" : checked_identifier(value);
  } else if (key == "expect_test_fail") {
    launch.expect_mismatch = parse_bool(value);
  } else if (key == "dimensions") {
    launch.dimensions = parse_between(value, 1, max_dimensions, "1, 2 or 3");
  } else if (key == "global_size") {
    launch.global_size = parse_sizes(value);
  } else if (key == "local_size") {
    launch.local_size = is_null(value) ? Sizes{} : parse_sizes(value);
  } else if (key == "global_offset") {
    launch.global_offset = is_null(value) ? Sizes{} : parse_sizes(value);
  } else {
    return false;
  }
  return true;
}

void apply_config_key(const Entry& entry, TestFile& file) {
  const std::string& key = entry.key;
  const std::string& value = entry.value;
  if (key == "name") {
    file.title = value;
  } else if (key == "clc_version_min") {
    file.min_c_version = parse_version(value);
  } else if (key == "clc_version_max") {
    file.max_c_version = parse_version(value);
  } else if (key == "platform_regex") {
    file.needs.push_back(name_matches("platform", &Capabilities::platform_name, value));
  } else if (key == "device_regex") {
    file.needs.push_back(name_matches("device", &Capabilities::name, value));
  } else if (key == "require_platform_extensions") {
    for (const std::string& name : split(value, " \t,"))
      file.platform_extensions.push_back(checked_identifier(name));
  } else if (key == "require_device_extensions") {
    for (const std::string& name : split(value, " \t,"))
      file.needs.push_back(needs::extension(checked_identifier(name)));
  } else if (key == "need_image_support") {
    if (parse_bool(value)) file.needs.push_back(needs::images());
  } else if (key == "program_source_file" || key == "program_binary_file") {
    load_program(file, value, key == "program_binary_file");
  } else if (key == "build_options") {
    file.build_options = value;
  } else if (key == "expect_build_fail") {
    file.expect_build_fail = parse_bool(value);
  } else if (!apply_launch_key(entry, file.defaults)) {
    throw Malformed(fmt::format("[config] has no key {}", in_quotes(key)));
  }
}

void add_argument(KernelArgument argument, int line, std::vector<KernelArgument>& arguments) {
  if (const KernelArgument* earlier = find_argument(arguments, argument.index)) {
    throw Malformed(
        fmt::format("line {} already gives argument {}", earlier->line, argument.index));
  }
  argument.line = line;
  arguments.push_back(std::move(argument));
}

void apply_test_key(const Entry& entry, Launch& launch) {
  if (entry.key == "name") {
    launch.label = name_part(entry.value);
  } else if (entry.key == "arg_in") {
    add_argument(parse_input(entry.value), entry.line, launch.inputs);
  } else if (entry.key == "arg_out") {
    add_argument(parse_output(entry.value), entry.line, launch.outputs);
  } else if (!apply_launch_key(entry, launch)) {
    throw Malformed(fmt::format("[test] has no key {}", in_quotes(entry.key)));
  }
}

/// Runs `step`, and blames `line` for what it finds wrong without naming another.
template <class Step>
void at_line(int line, Step step) {
  try {
    step();
  } catch (const Malformed& error) {
    throw Malformed(error.what(), error.line() == 0 ? line : error.line());
  } catch (const SetupError& error) {
    throw Malformed(error.what(), line);
  }
}

template <class Target>
void apply_keys(const Section& section, void (*apply)(const Entry&, Target&), Target& target) {
  for (const Entry& entry : section.entries) {
    at_line(entry.line, [&] {
      if (entry.value.empty())
        throw Malformed(fmt::format("{} has no value", in_quotes(entry.key)));
      apply(entry, target);
    });
  }
}

/// Files give three numbers whatever the dimensions, so the rest is dropped.
void fit_to_dimensions(Sizes& sizes, std::size_t dimensions, std::string_view key) {
  if (sizes.empty()) return;
  if (sizes.size() < dimensions) {
    throw Malformed(fmt::format("{} needs a number for each of {} dimensions", key, dimensions));
  }
  sizes.resize(dimensions);
}

/// Counts groups, since a group that is too large for the device is a reason to skip.
void check_work_size(const Launch& launch) {
  std::uint64_t groups = 1;
  for (std::size_t dimension = 0; dimension < launch.dimensions; ++dimension) {
    const std::size_t global = launch.global_size[dimension];
    const std::size_t local = launch.local_size.empty() ? 1 : launch.local_size[dimension];
    if (global == 0) throw Malformed("global_size is 0 in a dimension that is used");
    if (local == 0) throw Malformed("local_size is 0 in a dimension that is used");
    const std::size_t across = std::max<std::size_t>(global / local, 1);
    if (across > max_work_groups / groups) {
      throw Malformed(fmt::format("global_size makes more than {} work-groups", max_work_groups));
    }
    groups *= across;
  }
}

void check_in_out(const KernelArgument& input, const KernelArgument& output) {
  using Kind = KernelArgument::Kind;
  if (input.kind != Kind::buffer || output.kind != Kind::buffer ||
      input.fill == KernelArgument::Fill::null) {
    throw Malformed("only a buffer that is not NULL can be both arg_in and arg_out", output.line);
  }
  if (input.size_in_bytes() != output.size_in_bytes()) {
    throw Malformed(fmt::format("argument {} has {} bytes here, but {} on line {}", output.index,
                                output.size_in_bytes(), input.size_in_bytes(), input.line),
                    output.line);
  }
}

Launch parse_launch(const Section& section, const Launch& defaults) {
  Launch launch = defaults;
  launch.line = section.line;
  apply_keys(section, apply_test_key, launch);

  if (launch.kernel_name.empty()) throw Malformed("neither [test] nor [config] has a kernel_name");
  fit_to_dimensions(launch.global_size, launch.dimensions, "global_size");
  fit_to_dimensions(launch.local_size, launch.dimensions, "local_size");
  fit_to_dimensions(launch.global_offset, launch.dimensions, "global_offset");
  check_work_size(launch);
  for (const KernelArgument& output : launch.outputs) {
    if (const auto* input = find_argument(launch.inputs, output.index))
      check_in_out(*input, output);
  }
  if (launch.size_in_bytes() > max_launch_mebibytes << 20) {
    throw Malformed(fmt::format("the arguments take more than {} MiB", max_launch_mebibytes));
  }
  return launch;
}

/// A section without a name goes by its place, and a name that repeats gets a count.
void make_labels_unique(std::vector<Launch>& launches) {
  std::set<std::string> taken;
  std::map<std::string, int> uses;
  for (Launch& launch : launches) {
    const std::string name = launch.label.empty() ? std::to_string(taken.size() + 1) : launch.label;
    do {
      const int use = ++uses[name];
      launch.label = use == 1 ? name : fmt::format("{}_{}", name, use);
    } while (!taken.insert(launch.label).second);
  }
}

void apply_section(const Section& section, bool has_config, TestFile& file) {
  switch (section.kind) {
    case Section::Kind::config:
      if (has_config) throw Malformed("a file has one [config], before any [test]");
      file.config_line = section.line;
      apply_keys(section, apply_config_key, file);
      break;
    case Section::Kind::test:
      if (!has_config) throw Malformed("expected [config] before the first [test]");
      if (file.expect_build_fail) throw Malformed("a program that must not build has no [test]");
      file.launches.push_back(parse_launch(section, file.defaults));
      break;
    case Section::Kind::program_source:
      // The blank lines make a build log's line numbers those of the file.
      set_program(file, file.path, std::string(section.line, '\n') + section.program, false);
      break;
    case Section::Kind::program_binary:
      set_program(file, file.path, section.program, true);
      break;
  }
}

void apply_sections(const std::vector<Section>& sections, TestFile& file) {
  bool has_config = false;
  for (const Section& section : sections) {
    at_line(section.line, [&] { apply_section(section, has_config, file); });
    has_config = has_config || section.kind == Section::Kind::config;
  }
  if (!has_config) throw Malformed("the file has no [config]");
  if (file.program_name.empty()) {
    throw Malformed("the file has no [program source] or program_source_file", file.config_line);
  }
  if (file.max_c_version && *file.max_c_version < file.min_c_version) {
    throw Malformed("clc_version_max is below clc_version_min", file.config_line);
  }
  make_labels_unique(file.launches);
}

void parse_file(const std::string& text, TestFile& file) {
  if (!is_source_file(file.path)) return apply_sections(parse_sections(text), file);

  const std::vector<Section> sections = parse_comment_sections(text);
  file.is_plain_source = sections.empty();
  file.program_name = file.path;
  file.program = text;
  if (!file.is_plain_source) apply_sections(sections, file);
}

}  // namespace

std::size_t Launch::size_in_bytes() const {
  std::size_t size = 0;
  for (const KernelArgument& input : inputs)
    size += input.size_in_bytes();
  for (const KernelArgument& output : outputs) {
    if (find_argument(inputs, output.index) == nullptr) size += output.size_in_bytes();
  }
  return size;
}

const KernelArgument* find_argument(const std::vector<KernelArgument>& arguments, cl_uint index) {
  const auto found = std::ranges::find(arguments, index, &KernelArgument::index);
  return found == arguments.end() ? nullptr : &*found;
}

bool has_test_extension(const fs::path& path) {
  return is_source_file(path) || lower_case(path.extension().string()) == ".program_test";
}

TestFile read_test_file(const fs::path& path) {
  TestFile file{.path = path};
  try {
    parse_file(read_text_file(path), file);
  } catch (const Malformed& error) {
    throw SetupError(fmt::format("{}:{}: {}", file.path, std::max(error.line(), 1), error.what()));
  }
  return file;
}

}  // namespace utest::piglit

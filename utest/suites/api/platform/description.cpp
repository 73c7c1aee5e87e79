#include "utest/suites/api/platform/description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace utest::platform {

std::set<std::string> unique(const Names& names) {
  return {names.begin(), names.end()};
}

std::string text_of(Version version) {
  return fmt::format("{}.{}", version.major, version.minor);
}

Version unpacked(cl_version version) {
  return {static_cast<int>(CL_VERSION_MAJOR(version)), static_cast<int>(CL_VERSION_MINOR(version))};
}

Version parse_version(Test& t, const std::string& text, const std::string& prefix) {
  Version version;
  std::sscanf(text.c_str() + std::min(prefix.size(), text.size()), "%2d.%2d", &version.major,
              &version.minor);
  t.expect(text.starts_with(prefix + text_of(version) + " "),
           "the string begins with \"" + prefix + "<major>.<minor>\" and a space",
           {{"string", Value::of('"' + text + '"')}});
  return version;
}

std::vector<Described> query_descriptions(Test& t, const Query& query) {
  std::vector<Described> list;
  for (const cl_name_version& entry : query_array<cl_name_version>(t, query)) {
    const std::size_t length = strnlen(entry.name, sizeof entry.name);
    t.expect(length > 0 && length < sizeof entry.name, "each name is a terminated string");
    list.push_back({std::string(entry.name, length), unpacked(entry.version)});
  }
  return list;
}

Names names_of(const std::vector<Described>& list) {
  Names names;
  for (const Described& entry : list)
    names.insert(entry.name);
  return names;
}

void expect_same_names(Test& t, const Names& array, const Names& string) {
  expect_includes(t, unique(array), unique(string), "the array has every name of the string");
  expect_includes(t, unique(string), unique(array), "the string has every name of the array");
  const auto twice = std::ranges::adjacent_find(array);
  t.expect(twice == array.end(), "the array has no name twice",
           {{"name", Value::of(twice == array.end() ? "" : *twice)}});
}

void any_text(Test& t, const Query& query) {
  query_text(t, query);
}

void profile(Test& t, const Query& query) {
  const std::string name = query_text(t, query);
  t.expect(name == "FULL_PROFILE" || name == "EMBEDDED_PROFILE",
           "the profile is FULL_PROFILE or EMBEDDED_PROFILE", {{"profile", Value::of(name)}});
}

void version_string(Test& t, const Query& query) {
  const Version version = parse_version(t, query_text(t, query), "OpenCL ");
  const std::set<Version> released{{1, 0}, {1, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}, {3, 0}, {3, 1}};
  t.expect(released.contains(version) || version > *released.rbegin(), "that version exists",
           {{"version", Value::of(text_of(version))}});
}

void extension_string(Test& t, const Query& query) {
  const auto is_visible = [](unsigned char letter) { return letter > ' ' && letter != ','; };
  for (const std::string& name : names_in(query_text(t, query))) {
    t.expect(std::ranges::all_of(name, is_visible), "only spaces separate the names",
             {{"name", Value::of(name)}});
  }
}

}  // namespace utest::platform

// The strings, versions and lists with which both platforms and devices describe themselves.
#pragma once

#include "utest/suites/api/platform/support.hpp"

namespace utest::platform {

/// A row of a table of queries.
struct Description {
  Parameter name;
  void (*check)(Test&, const Query&);
  std::vector<Requirement> needs{};
};

std::set<std::string> unique(const Names& names);

std::string text_of(Version version);
Version unpacked(cl_version version);
/// Expects the form "<prefix><major>.<minor> <anything>".
Version parse_version(Test& t, const std::string& text, const std::string& prefix);

/// An entry of a _WITH_VERSION query.
struct Described {
  std::string name;
  Version version;
};

std::vector<Described> query_descriptions(Test& t, const Query& query);
Names names_of(const std::vector<Described>& list);
/// A _WITH_VERSION array has the names of the matching string, each once.
void expect_same_names(Test& t, const Names& array, const Names& string);

// Checks for a `Description`

void any_text(Test& t, const Query& query);
void profile(Test& t, const Query& query);
void version_string(Test& t, const Query& query);
void extension_string(Test& t, const Query& query);

}  // namespace utest::platform

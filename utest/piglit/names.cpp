#include "utest/piglit/names.hpp"

#include <fmt/format.h>

#include <map>

#include "utest/harness/digest.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"

namespace utest::piglit {
namespace {

namespace fs = std::filesystem;

/// From the shortest to the one that spells the whole path.
std::vector<std::string> candidate_names(const fs::path& file) {
  const std::string stem = name_part(file.stem().string());
  // A name in another script has nothing to keep.
  std::vector<std::string> names{
      stem.empty() ? fmt::format("{:016x}", digest_of(file.stem().string())) : stem};
  names.push_back(name_part(names.back() + file.extension().string()));
  fs::path folder = fs::absolute(file).lexically_normal().parent_path();
  for (; folder.has_relative_path(); folder = folder.parent_path())
    names.push_back(name_part(folder.filename().string() + "/" + names.back()));
  return names;
}

}  // namespace

std::string name_part(std::string_view text) {
  std::string part;
  for (const char c : lower_case(text)) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      part += c;
    } else if (!part.empty() && !part.ends_with('_')) {
      part += '_';
    }
  }
  if (part.ends_with('_')) part.pop_back();
  return part;
}

std::vector<std::string> test_names(const std::vector<fs::path>& files) {
  std::vector<std::vector<std::string>> candidates;
  for (const fs::path& file : files)
    candidates.push_back(candidate_names(file));

  std::map<std::string, std::vector<std::size_t>> claims;
  do {
    claims.clear();
    for (std::size_t i = 0; i < files.size(); ++i)
      claims[candidates[i].front()].push_back(i);
    for (const auto& [name, rivals] : claims) {
      if (rivals.size() == 1) continue;
      std::size_t lengthened = 0;
      for (const std::size_t rival : rivals) {
        if (candidates[rival].size() == 1) continue;
        candidates[rival].erase(candidates[rival].begin());
        ++lengthened;
      }
      if (lengthened != 0) continue;
      throw SetupError(fmt::format("{} and {} would get the same test name. Rename one",
                                   files[rivals[0]].string(), files[rivals[1]].string()));
    }
  } while (claims.size() != files.size());

  std::vector<std::string> names;
  for (const std::vector<std::string>& remaining : candidates)
    names.push_back("piglit." + remaining.front());
  return names;
}

}  // namespace utest::piglit

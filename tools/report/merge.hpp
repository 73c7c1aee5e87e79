// Putting together the results of shards and machines.
#pragma once

#include <filesystem>

#include "utest/report/results.hpp"

namespace utest {

struct LoadedRun {
  std::filesystem::path file;
  Results results;
};

/// `path` is a results file or a folder. A folder without one stands for those in the folders below
/// it, as CI systems unpack their artifacts; `ignored` is left out there. Throws SetupError.
std::vector<LoadedRun> load_runs(const std::filesystem::path& path,
                                 const std::filesystem::path& ignored = {});

struct MergedRuns {
  Results results;
  /// For each attachment, the file that it came from.
  std::map<std::string, std::filesystem::path> attachments;
};

/// Whatever makes the whole untrustworthy, such as a missing shard, is among the result's problems.
MergedRuns merge(const std::vector<LoadedRun>& runs);

/// Writes results.jsonl, the attachments and the reports. Earlier results are moved aside.
void write_merged(const MergedRuns& merged, const std::filesystem::path& folder);

}  // namespace utest

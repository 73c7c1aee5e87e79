// The reports that are written when a run is over.
#pragma once

#include <filesystem>

#include "utest/report/results.hpp"

namespace utest {

inline constexpr std::string_view junit_file_name = "junit.xml";
inline constexpr std::string_view html_file_name = "report.html";

std::string junit_xml(const Results& results);

/// Pictures among the attachments are read from below `folder`, and become a part of the page.
std::string html_report(const Results& results, const std::filesystem::path& folder);

/// Writes both into `folder`. Throws SetupError.
void write_documents(const Results& results, const std::filesystem::path& folder);

}  // namespace utest

// The page is page/report.html with the results as JSON in it, which page/report.js displays.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "utest/harness/input_file.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/report/documents.hpp"
#include "utest/report/explain.hpp"
#include "utest/report/printable.hpp"
#include "utest/report/summary.hpp"

namespace utest {

/// The build generates it from the files in page/.
extern const std::string_view report_page;

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// With no "<" in it, no text of a driver can end the script element or open a comment.
std::string script_text(const json& value) {
  std::string safe;
  for (const char c : value.dump(-1, ' ', false, json::error_handler_t::replace)) {
    safe += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  }
  return safe;
}

class CellWriter {
 public:
  explicit CellWriter(fs::path folder) : folder_(std::move(folder)) {}

  /// An array and not an object, since there may be 100,000 of them.
  json cell_of(const TestRecord& test) {
    json cell = {name_of(test.status), name_of(test.verdict), test.seconds, test.checks};
    json more;
    if (const std::string text = details_of(test); !text.empty()) more["text"] = text;
    if (!test.rerun.empty()) more["rerun"] = test.rerun;
    if (!test.notes.empty()) more["notes"] = test.notes;
    if (const std::optional<WorstError>& worst = test.worst_error) {
      more["notes"].push_back("worst error: " + describe(*worst));
      more["worst"] = {
          {"error", worst->error}, {"limit", worst->limit.value_or(0)}, {"unit", worst->unit}};
    }
    for (const Measurement& figure : test.measurements) {
      more["figures"].push_back({figure.name, figure.value, figure.unit});
    }
    for (const std::string& path : test.attachments) {
      more["files"].push_back({{"path", path}, {"png", picture_in_hex(path, test)}});
    }
    for (const std::string& path : test.reproducer_files)
      more["files"].push_back({{"path", path}, {"png", ""}});
    if (!more.is_null()) cell.push_back(std::move(more));
    return cell;
  }

 private:
  /// Empty for other files and once the page is large; those are shown as links.
  std::string picture_in_hex(const fs::path& path, const TestRecord& test) {
    // Known failures leave most of the room to news.
    const std::size_t room = is_news(test.verdict) ? 16 << 20 : 4 << 20;
    if (path.extension() != ".png" || embedded_bytes_ > room) return "";
    try {
      const Bytes content = InputFile(folder_ / path).read_all(1);
      embedded_bytes_ += content.size();
      return fmt::format("{:02x}", fmt::join(content, ""));
    } catch (const SetupError&) {
      return "";
    }
  }

  fs::path folder_;
  std::size_t embedded_bytes_ = 0;
};

json about(const Results& results) {
  json about = {{"complete", results.end.complete},
                {"problems", results.end.problems},
                {"notices", results.end.notices},
                {"runs", json::array()},
                {"devices", json::array()}};
  for (const RunRecord& run : results.runs) {
    about["runs"].push_back({{"command", printable_line(shell_command(run.argv))},
                             {"started", run.started},
                             {"level", run.level},
                             {"seed", std::to_string(run.seed)},
                             {"suite", fmt::format("{} ({})", run.version, run.commit)},
                             {"system", run.system}});
  }
  for (const DeviceRecord& device : results.devices()) {
    about["devices"].push_back({{"id", device.id},
                                {"platform", device.platform},
                                {"name", device.name},
                                {"driver", device.driver},
                                {"version", device.version},
                                {"library", device.library},
                                {"buildId", device.build_id},
                                {"untested", device.untested_extensions}});
  }
  for (std::size_t verdict = 0; verdict < verdict_names.size(); ++verdict) {
    about["verdicts"][std::string(verdict_names.at(verdict))] = {
        {"words", describe(static_cast<Verdict>(verdict))},
        {"isNews", is_news(static_cast<Verdict>(verdict))}};
  }
  return about;
}

std::vector<std::string_view> sorted_names(const Results& results) {
  std::vector<std::string_view> names;
  for (const TestRecord& test : results.tests())
    names.push_back(test.name);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace

std::string html_report(const Results& results, const fs::path& folder) {
  constexpr std::string_view marker = "RESULTS_GO_HERE";
  const std::size_t gap = report_page.find(marker);
  std::string page(report_page.substr(0, gap));
  page += fmt::format(R"({{"about":{},"rows":[)", script_text(about(results)));

  CellWriter writer(folder);
  std::string_view separator = "\n";
  for (const std::string_view name : sorted_names(results)) {
    json row = json::array({name});
    for (const DeviceRecord& device : results.devices()) {
      const TestRecord* test = results.find(device.id, std::string(name));
      row.push_back(test == nullptr ? json() : writer.cell_of(*test));
    }
    page += std::exchange(separator, ",\n");
    page += script_text(row);
  }
  page += "]}";
  page += report_page.substr(gap + marker.size());
  return page;
}

}  // namespace utest

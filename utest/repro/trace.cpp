#include "utest/repro/trace.hpp"

#include <fstream>

#include "utest/harness/text.hpp"
#include "utest/report/json_optional.hpp"

namespace utest::repro {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, number, purpose, function, declaration, setup, arguments,
                                   assignment, returns_status, display, makes, uses, changes, files,
                                   status, refusals, during, caveat)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Check, judged, position, step, statement, uses, files,
                                   depends_on_order, wants_room, failure)

namespace {

constexpr const char* trace_file_name = "trace.jsonl";

std::string line_of(const json& record) {
  return record.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

}  // namespace

TraceWriter::TraceWriter(const std::filesystem::path& folder)
    : file_(checked(open((folder / trace_file_name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
                    "open")) {}

void TraceWriter::write(const Step& step) {
  append(line_of(step));
}

void TraceWriter::write(const Check& check) {
  append(line_of(check));
}

void TraceWriter::cut_short() {
  append("cut short\n");
  file_ = {};
}

void TraceWriter::append(const std::string& line) {
  if (is_open() && !file_.write_all(bytes_of(line))) file_ = {};
}

Trace read_trace(const std::filesystem::path& folder) {
  Trace trace;
  std::ifstream file(folder / trace_file_name);
  for (std::string line; std::getline(file, line);) {
    const json record = json::parse(line, nullptr, false);
    if (!record.is_object()) {
      trace.is_cut_short = true;
      break;
    }
    if (record.contains("judged")) {
      trace.checks.push_back(record.get<Check>());
      continue;
    }
    const auto step = record.get<Step>();
    if (step.number == trace.steps.size()) trace.steps.emplace_back();
    trace.steps.at(step.number) = step;
  }
  return trace;
}

}  // namespace utest::repro

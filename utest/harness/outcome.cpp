#include "utest/outcome.hpp"

#include <algorithm>

namespace utest {
namespace {

struct Collector {
  Outcome& outcome;

  void operator()(SubcaseChange& change) const { outcome.subcase = std::move(change.labels); }
  void operator()(Progress& /*progress*/) const {}
  void operator()(Finding& finding) const { outcome.findings.push_back(std::move(finding)); }
  void operator()(Measurement& value) const { outcome.measurements.push_back(std::move(value)); }
  void operator()(WorstError& worst) const { outcome.worst_error = std::move(worst); }
  void operator()(SharedBuild& build) const { outcome.shared_build = std::move(build.part); }
  void operator()(Completion& completion) const { outcome.completion = std::move(completion); }

  void operator()(Note& note) const {
    if (std::ranges::count(outcome.notes, note.text) == 0) outcome.notes.push_back(note.text);
  }
  void operator()(Attachment& file) const {
    if (std::ranges::count(outcome.attachments, file.file_name, &Attachment::file_name) == 0) {
      outcome.attachments.push_back(std::move(file));
    }
  }
};

}  // namespace

void Outcome::add(TestEvent event) {
  std::visit(Collector{*this}, event);
}

bool Outcome::has(FindingKind kind) const {
  return std::ranges::count(findings, kind, &Finding::kind) != 0;
}

}  // namespace utest

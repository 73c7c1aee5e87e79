#include "utest/report/results.hpp"

#include <algorithm>

namespace utest {

void Tally::add(const TestRecord& test) {
  if (test.status == Status::pass) ++passed;
  if (test.status == Status::skip) ++skipped;
  if (is_failure(test.status)) ++failed;
  if (test.verdict == Verdict::known_failure) ++known;
  if (is_news(test.verdict)) ++news;
}

void Results::put(DeviceRecord device) {
  const auto known = std::ranges::find(devices_, device.id, &DeviceRecord::id);
  if (known == devices_.end()) {
    devices_.push_back(std::move(device));
  } else {
    *known = std::move(device);
  }
}

void Results::put(TestRecord test) {
  const auto [entry, is_new] = positions_[test.device].try_emplace(test.name, tests_.size());
  if (is_new) tests_.emplace_back();
  tests_[entry->second] = std::move(test);
}

std::vector<const TestRecord*> Results::tests_of(const std::string& device) const {
  std::vector<const TestRecord*> tests;
  for (const TestRecord& test : tests_) {
    if (test.device == device) tests.push_back(&test);
  }
  return tests;
}

const DeviceRecord* Results::find_device(const std::string& id) const {
  const auto found = std::ranges::find(devices_, id, &DeviceRecord::id);
  return found == devices_.end() ? nullptr : &*found;
}

const TestRecord* Results::find(const std::string& device, const std::string& name) const {
  const auto of_device = positions_.find(device);
  if (of_device == positions_.end()) return nullptr;
  const auto entry = of_device->second.find(name);
  return entry == of_device->second.end() ? nullptr : &tests_[entry->second];
}

Tally Results::tally() const {
  Tally tally;
  for (const TestRecord& test : tests_)
    tally.add(test);
  return tally;
}

Tally Results::tally(const DeviceRecord& device) const {
  Tally tally;
  for (const TestRecord* test : tests_of(device.id))
    tally.add(*test);
  return tally;
}

ExitStatus Results::exit_status() const {
  const Tally all = tally();
  if (!end.problems.empty()) return exit_cannot_run;
  if (all.news != 0) return exit_news;
  if (!end.complete) return exit_cannot_run;
  return all.skipped == all.total() ? exit_all_skipped : exit_success;
}

}  // namespace utest

#include "tools/mutate/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <iostream>

#include "tools/layer/kernel_change.hpp"
#include "utest/harness/parallel.hpp"
#include "utest/harness/text.hpp"
#include "utest/report/printable.hpp"

namespace utest::mutate {
namespace {

class DeviceCampaign {
 public:
  DeviceCampaign(const Plan& plan, const DeviceRecord& device, Names tests)
      : plan_(plan),
        suite_(plan.setup, device),
        survey_(suite_, plan.out / "survey" / device.id),
        tests_(std::move(tests)) {}

  void judge(std::vector<Case>& cases);
  /// Those without a pass here, and the likeliest for each fault that was not caught: it may have
  /// had no effect on this driver. The others have had their chance.
  [[nodiscard]] Names tests_for_next_device();

 private:
  std::string missing_feature(const ScoredFault& fault);
  [[nodiscard]] std::vector<Trial*> open_trials();
  void pursue();
  bool extend_survey(Scope scope);

  const Plan& plan_;
  Suite suite_;
  Survey survey_;
  Names tests_;
  std::map<std::string, bool> features_;
  std::map<Case*, Trial> trials_;
};

void DeviceCampaign::judge(std::vector<Case>& cases) {
  for (Case& item : cases) {
    if (item.judgement.fate == Fate::caught) continue;
    const std::string missing = missing_feature(*item.fault);
    if (missing.empty()) trials_.try_emplace(&item, *item.fault, suite_);
    if (!missing.empty() && item.judgement.fate == Fate::absent)
      item.judgement = {Fate::absent, fmt::format("needs {}", missing), suite_.device().id};
  }

  for (const std::string& run : plan_.runs_to_adopt)
    survey_.adopt(run);
  Names changed = plan_.tests_to_refresh;
  std::erase_if(changed, [&](const auto& test) { return std::ranges::count(tests_, test) == 0; });
  survey_.extend(changed);

  pursue();
  for (const Scope scope : {Scope::own_group, Scope::whole_suite}) {
    if (extend_survey(scope)) pursue();
  }
  for (const auto& [item, trial] : trials_) {
    const Judgement judgement = trial.judgement();
    if (judgement.fate > item->judgement.fate) item->judgement = judgement;
  }
}

std::string DeviceCampaign::missing_feature(const ScoredFault& fault) {
  Names needs = layer::extensions_for(fault.change);
  std::ranges::move(split(fault.needs, ", "), std::back_inserter(needs));
  for (const std::string& name : needs) {
    if (!features_.contains(name)) features_[name] = suite_.has_feature(name);
    if (!features_[name]) return name;
  }
  return "";
}

std::vector<Trial*> DeviceCampaign::open_trials() {
  std::vector<Trial*> open;
  for (auto& [item, trial] : trials_) {
    if (!trial.is_caught()) open.push_back(&trial);
  }
  return open;
}

void DeviceCampaign::pursue() {
  const std::vector<Trial*> open = open_trials();
  std::atomic<std::size_t> next = 0;
  run_in_threads(plan_.setup.jobs, [&](std::size_t /*thread*/) {
    for (std::size_t index = next++; index < open.size(); index = next++) {
      Trial& trial = *open[index];
      trial.pursue(survey_, tests_, plan_.budget_seconds);
      if (!trial.is_caught()) continue;
      std::cout << fmt::format("caught  {}  by {}\n", trial.fault().full_name(),
                               printable_line(trial.judgement().evidence))
                << std::flush;
    }
  });
}

/// Returns whether there was anything to survey.
bool DeviceCampaign::extend_survey(Scope scope) {
  Keys wanted;
  for (const Trial* trial : open_trials()) {
    const Names tests = tests_to_survey(trial->fault(), survey_, tests_, scope);
    wanted.insert(tests.begin(), tests.end());
  }
  survey_.extend({wanted.begin(), wanted.end()});
  return !wanted.empty();
}

Names DeviceCampaign::tests_for_next_device() {
  Keys likeliest;
  for (const Trial* trial : open_trials()) {
    const Names tests = likeliest_of_group(trial->fault(), survey_, tests_);
    likeliest.insert(tests.begin(), tests.end());
  }
  Names rest = tests_;
  std::erase_if(rest, [&](const std::string& name) {
    if (likeliest.contains(name)) return false;
    const SurveyedTest* test = survey_.find(name);
    return test != nullptr && test->status == Status::pass;
  });
  return rest;
}

}  // namespace

void judge(std::vector<Case>& cases, const std::vector<DeviceRecord>& devices, const Plan& plan) {
  const auto is_caught = [](const Case& item) { return item.judgement.fate == Fate::caught; };
  Names tests = plan.tests;
  for (const DeviceRecord& device : devices) {
    if (std::ranges::all_of(cases, is_caught)) return;
    DeviceCampaign campaign(plan, device, tests);
    campaign.judge(cases);
    tests = campaign.tests_for_next_device();
  }
}

}  // namespace utest::mutate

#include "utest/repro/slice.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <utility>

namespace utest::repro {
namespace {

/// Nearly every call names one of these, and hardly any changes it.
bool is_surroundings(std::string_view variable) {
  return variable == "platform" || variable == "device" || variable.starts_with("context_");
}

bool is_queue(std::string_view variable) {
  return variable.starts_with("queue_");
}

/// Gathers the variables that a check needs, and the steps that make or change them.
class Slice {
 public:
  Slice(const Trace& trace, const Check& check)
      : check_(check),
        steps_(std::span(trace.steps).first(std::min(check.position, trace.steps.size()))),
        is_kept_(steps_.size()),
        needed_(check.uses.begin(), check.uses.end()) {
    if (!check.step || *check.step >= steps_.size()) return;
    judged_ = &steps_[*check.step];
    keep(*judged_);
    if (check.judged != Judged::output) return;
    for (const Step& step : steps_.subspan(*check.step)) {
      if (step.purpose != Purpose::query && step.purpose != Purpose::reference) keep(step);
    }
  }

  void keep_all_but_queries() {
    for (const Step& step : steps_) {
      if (step.purpose != Purpose::query) keep(step);
    }
  }

  Steps complete() {
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
        if (is_kept_[step->number] || !matters(*step)) continue;
        keep(*step);
        has_grown = true;
      }
    }
    Steps kept;
    for (const Step& step : steps_) {
      if (is_kept_[step.number]) kept.push_back(&step);
    }
    return kept;
  }

 private:
  void keep(const Step& step) {
    is_kept_[step.number] = true;
    needed_.insert(step.uses.begin(), step.uses.end());
    needed_.insert(step.makes.begin(), step.makes.end());
  }

  [[nodiscard]] bool judges(std::string_view part_of_name) const {
    return judged_ != nullptr && judged_->function.find(part_of_name) != std::string::npos;
  }

  /// Then every command of a queue counts, whatever it works on.
  [[nodiscard]] bool depends_on_order() const {
    return check_.depends_on_order || judges("GetEvent") || judges("WaitForEvents") ||
           judges("Finish") || judges("Flush") || judges("Release");
  }

  [[nodiscard]] bool matters(const Step& step) const {
    const auto is_needed = [&](const std::string& variable) { return needed_.contains(variable); };
    if (std::ranges::any_of(step.makes, is_needed)) return true;
    if (step.purpose == Purpose::ordering && step.function.empty()) return depends_on_order();
    if (is_beside_the_point(step)) return false;
    const bool orders = step.purpose == Purpose::ordering ||
                        (depends_on_order() && step.function.starts_with("clEnqueue"));
    const bool configures =
        step.function.starts_with("clSet") || step.function.starts_with("clUnl");
    return std::ranges::any_of(step.changes, [&](const std::string& variable) {
      const bool is_subject = judged_ != nullptr && !judged_->arguments.empty() &&
                              judged_->purpose == Purpose::query &&
                              judged_->arguments.front() == variable;
      if (is_surroundings(variable) && !configures && !is_subject) return false;
      if (is_queue(variable) && !configures && !is_subject && !orders) return false;
      return is_needed(variable);
    });
  }

  [[nodiscard]] bool is_beside_the_point(const Step& step) const {
    if (step.function == "clCreateKernel") return !judges("Program");
    if (step.purpose == Purpose::reference) {
      if (check_.judged == Judged::memory || check_.judged == Judged::output) return true;
      // An error may come from the kernels that are still attached to a program.
      if (check_.judged != Judged::status || judges("Program") || step.uses.empty()) return false;
      return std::ranges::count(judged_->uses, step.uses.front()) == 0;
    }
    if (step.purpose == Purpose::launch) return check_.judged == Judged::output;
    return step.purpose == Purpose::transfer && check_.judged == Judged::status &&
           !depends_on_order();
  }

  const Check& check_;
  std::span<const Step> steps_;
  std::vector<bool> is_kept_;
  std::set<std::string> needed_;
  const Step* judged_ = nullptr;
};

Steps in_one_thread(Steps steps) {
  std::ranges::stable_sort(steps, {}, position_in_one_thread);
  return steps;
}

/// opencl.hpp retains an object for each copy of its wrapper, and releases it again.
Steps without_balanced_references(Steps steps, const Check& check) {
  std::map<std::string, Steps> retains;
  std::set<const Step*> balanced;
  for (const Step* step : steps) {
    if (step->purpose != Purpose::reference || step->number == check.step) continue;
    Steps& open = retains[step->arguments.front()];
    if (step->function.starts_with("clRetain")) {
      open.push_back(step);
    } else if (!open.empty()) {
      balanced.insert({open.back(), step});
      open.pop_back();
    }
  }
  std::erase_if(steps, [&](const Step* step) { return balanced.contains(step); });
  return steps;
}

}  // namespace

std::size_t position_in_one_thread(const Step* step) {
  return step->during ? 2 * *step->during : 2 * step->number + 1;
}

Steps steps_before(const Trace& trace, const Check& check) {
  Slice slice(trace, check);
  slice.keep_all_but_queries();
  return in_one_thread(slice.complete());
}

Steps steps_needed_by(const Trace& trace, const Check& check) {
  Steps steps;
  std::set<std::string> busy_queues;
  for (const Step* step : Slice(trace, check).complete()) {
    if (step->function.starts_with("clEnqueue") && !step->uses.empty())
      busy_queues.insert(step->uses.front());
    const bool finishes_nothing = step->function == "clFinish" && step->number != check.step &&
                                  !step->uses.empty() && busy_queues.erase(step->uses.front()) == 0;
    if (!finishes_nothing) steps.push_back(step);
  }
  return in_one_thread(without_balanced_references(steps, check));
}

}  // namespace utest::repro

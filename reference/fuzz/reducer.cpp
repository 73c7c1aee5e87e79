#include "reference/fuzz/reducer.hpp"

#include <algorithm>
#include <set>

#include "reference/fuzz/edits.hpp"
#include "reference/fuzz/printer.hpp"

namespace ref::fuzz {
namespace {

constexpr std::size_t cases_at_once = 6;

class Reducer {
 public:
  Reducer(Case failing, const Trial& fails, int max_trials)
      : best_(std::move(failing)), fails_(fails), trials_left_(max_trials) {}

  Case run() {
    for (int before = 0; before != weight_of(best_.program) && trials_left_ > 0;) {
      before = weight_of(best_.program);
      // Dead code goes with every edit, unless the failure needs some.
      drops_unused_ = true;
      if (const std::optional<Case> pruned = edited({})) drops_unused_ = accept(*pruned);
      sweep([&] { return statement_edits(best_.program); });
      sweep([&] { return launch_edits(best_.program); });
      sweep([&] { return expression_edits(best_.program, best_.expected); });
    }
    return best_;
  }

 private:
  /// Tries each edit once, the boldest first.
  void sweep(const std::function<std::vector<Edit>()>& list_edits) {
    std::set<std::pair<int, int>> tried;
    while (trials_left_ > 0) {
      std::vector<Edit> edits = list_edits();
      std::ranges::stable_sort(edits, std::greater(), &Edit::gain);
      std::vector<Edit> chosen;
      std::vector<Case> cases;
      for (const Edit& edit : edits) {
        if (cases.size() == cases_at_once) break;
        if (!tried.insert(edit.name).second) continue;
        std::optional<Case> candidate = edited({&edit, 1});
        if (!candidate || !seen_.insert(fingerprint(candidate->program)).second) continue;
        chosen.push_back(edit);
        cases.push_back(std::move(*candidate));
      }
      if (cases.empty()) return;
      for (const Edit& edit : try_together(chosen, cases))
        tried.erase(edit.name);
    }
  }

  /// Takes all the edits that keep the failure if it survives their sum, and else the first.
  /// Returns them, since those that were left over deserve another try.
  std::vector<Edit> try_together(const std::vector<Edit>& edits, const std::vector<Case>& cases) {
    const std::vector<bool> verdicts = trial(cases);
    std::vector<Edit> good;
    for (std::size_t i = 0; i < edits.size(); ++i) {
      if (verdicts[i]) good.push_back(edits[i]);
    }
    if (good.empty()) return good;
    const Case& first = cases[std::ranges::find(verdicts, true) - verdicts.begin()];
    const std::optional<Case> sum = good.size() > 1 ? edited(good) : std::nullopt;
    const bool is_worth_trying = sum && weight_of(sum->program) < weight_of(first.program);
    if (!is_worth_trying || !accept(*sum)) best_ = first;
    return good;
  }

  bool accept(const Case& candidate) {
    if (!trial({&candidate, 1}).front()) return false;
    best_ = candidate;
    return true;
  }

  std::vector<bool> trial(std::span<const Case> cases) {
    trials_left_ -= static_cast<int>(cases.size());
    return fails_(cases);
  }

  /// Nothing unless the outcome is valid and lighter.
  [[nodiscard]] std::optional<Case> edited(std::span<const Edit> edits) const {
    Program program = best_.program;
    for (const Edit& edit : edits)
      edit.apply(program);
    if (drops_unused_) drop_unused(program);
    if (weight_of(program) >= weight_of(best_.program)) return std::nullopt;
    return case_of(std::move(program));
  }

  static std::string fingerprint(const Program& program) {
    std::string text = source_of(program) + std::to_string(weight_of(program));
    for (const std::string& option : program.options)
      text += option;
    return text;
  }

  Case best_;
  const Trial& fails_;
  int trials_left_;
  bool drops_unused_ = true;
  std::set<std::string> seen_;
};

}  // namespace

std::optional<Case> case_of(Program program) {
  tidy(program.root);
  if (!is_well_formed(program)) return std::nullopt;
  std::variant<Results, Undefined> outcome = interpret(program);
  auto* results = std::get_if<Results>(&outcome);
  if (results == nullptr) return std::nullopt;
  return Case{std::move(program), std::move(*results)};
}

Case reduce(Case failing, const Trial& fails, int max_trials) {
  return Reducer(std::move(failing), fails, max_trials).run();
}

}  // namespace ref::fuzz

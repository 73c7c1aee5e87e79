#include "utest/harness/errand.hpp"

#include <map>

#include "utest/harness/execution.hpp"

namespace utest {
namespace {

std::map<std::string, TestCase, std::less<>>& errands() {
  static std::map<std::string, TestCase, std::less<>> by_name;
  return by_name;
}

Courier current_courier;

}  // namespace

RegisterErrand::RegisterErrand(std::string name, TestBody body, Location where) {
  errands()[name] = {{.name = name, .takes_input = true}, std::move(body), where};
}

const TestCase* find_errand(std::string_view name) {
  const auto found = errands().find(name);
  return found == errands().end() ? nullptr : &found->second;
}

Outcome run_errand(Test& t, const ErrandRequest& request) {
  if (current_courier) return current_courier(request, [&] { t.device().note_progress(); });
  Outcome outcome;
  Device device = t.device();
  run_test(*find_errand(request.name), device, {.inputs = request.arguments},
           [&](TestEvent event) { outcome.add(std::move(event)); });
  return outcome;
}

void set_courier(Courier courier) {
  current_courier = std::move(courier);
}

}  // namespace utest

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

/// A replay travels as attachments whose names begin so: the errand's name, and then each argument.
constexpr const char* replay_part = "replay#";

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

void offer_replay(Test& t, const ErrandRequest& request) {
  if (!current_courier) return;
  t.attach(replay_part, Bytes(request.name.begin(), request.name.end()));
  int number = 0;
  for (const std::string& argument : request.arguments)
    t.attach(replay_part + std::to_string(++number), Bytes(argument.begin(), argument.end()));
}

std::optional<ErrandRequest> take_replay(Outcome& outcome) {
  const auto is_part = [](const Attachment& file) {
    return file.file_name.starts_with(replay_part);
  };
  std::vector<std::string> parts;
  for (const Attachment& file : outcome.attachments) {
    if (is_part(file)) parts.emplace_back(file.content.begin(), file.content.end());
  }
  std::erase_if(outcome.attachments, is_part);
  if (parts.empty()) return std::nullopt;
  return ErrandRequest{parts.front(), {parts.begin() + 1, parts.end()}};
}

void set_courier(Courier courier) {
  current_courier = std::move(courier);
}

}  // namespace utest

#include "utest/suites/atomic/protocols.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "utest/suites/atomic/dialect.hpp"

namespace utest::atomic {
namespace {

constexpr std::size_t max_group_size = 64;

/// Where the flags and the data are, and how far the synchronization reaches.
struct Setting {
  const char* name;
  const char* scope;
  bool has_local_flags = false;
  bool has_local_data = false;
  Requirement (*needs)() = nullptr;  ///< A scope's feature covers fences too.

  /// Only these scopes are optional.
  [[nodiscard]] bool is_across_groups() const { return needs != nullptr; }
};

constexpr Setting settings[] = {
    {.name = "local", .scope = "work_group", .has_local_flags = true, .has_local_data = true},
    {.name = "global", .scope = "work_group"},
    {.name = "local_flag_global_data", .scope = "work_group", .has_local_flags = true},
    {.name = "device", .scope = "device", .needs = device_scope},
    {.name = "all_devices", .scope = "all_svm_devices", .needs = all_devices_scope},
};

bool is_legacy(const Protocol& protocol) {
  return protocol.atomic_type == "uint";
}

bool has_fence(const std::string& step) {
  return step.find("FENCES") != std::string::npos;
}

bool applies(Test& t, const Protocol& protocol, const Setting& setting) {
  // Only a pair of fences with both flags orders one memory by way of the other.
  if (setting.has_local_flags != setting.has_local_data) {
    return has_fence(protocol.publish) && has_fence(protocol.observe);
  }
  if (!setting.is_across_groups()) return true;
  return !is_legacy(protocol) && has(t, setting.needs());
}

std::string kernel_of(const Protocol& protocol, const Setting& setting) {
  return fmt::format("{}_in_{}", protocol.name, setting.name);
}

std::string kernel_text(const std::string& pattern, const Protocol& protocol,
                        const Setting& setting) {
  const auto element = [](const char* array, bool is_local) {
    return fmt::format(fmt::runtime(is_local ? "(local_{} + (index) % get_local_size(0))"
                                             : "(global_{} + (index))"),
                       array);
  };
  const auto fence = [](bool is_local) {
    return is_local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
  };
  std::vector<std::pair<std::string, std::string>> macros{
      {"NAME", kernel_of(protocol, setting)},
      {"MAX_GROUP_SIZE", std::to_string(max_group_size)},
      {"ACROSS_GROUPS", setting.is_across_groups() ? "true" : "false"},
      {"ATOMIC", protocol.atomic_type},
      {"FLAG_AT(index)", element("flags", setting.has_local_flags)},
      {"MESSAGE_AT(index)", element("messages", setting.has_local_data)},
      {"SCOPE", fmt::format("memory_scope_{}", setting.scope)},
      {"FENCES",
       fmt::format("({} | {})", fence(setting.has_local_flags), fence(setting.has_local_data))},
      {"PUBLISH", protocol.publish},
      {"OBSERVE", protocol.observe},
  };
  if (is_legacy(protocol)) {
    macros.insert(macros.end(), {{"INITIALIZE(p)", "*(p) = 0"},
                                 {"RELAXED_INCREMENT(p)", "atomic_inc(p)"},
                                 {"RELAXED_LOAD(p)", "atomic_or(p, 0)"}});
  } else {
    macros.insert(
        macros.end(),
        {{"INITIALIZE(p)", protocol.atomic_type == "atomic_flag"
                               ? "atomic_flag_clear_explicit(p, memory_order_relaxed, SCOPE)"
                               : "atomic_init(p, 0)"},
         {"RELAXED_INCREMENT(p)", "atomic_fetch_add_explicit(p, 1u, memory_order_relaxed, SCOPE)"},
         {"RELAXED_LOAD(p)", "atomic_load_explicit(p, memory_order_relaxed, SCOPE)"}});
  }
  std::string before;
  std::string after;
  for (const auto& [name, text] : macros) {
    before += fmt::format("#define {} {}\n", name, text);
    after += fmt::format("#undef {}\n", name.substr(0, name.find('(')));
  }
  return before + pattern + after;
}

std::string test_of(const Litmus& litmus, const Protocol& protocol) {
  return litmus.name + "." + protocol.name;
}

Source source_of(Test& t, const Litmus& litmus, std::span<const std::string> tests) {
  Source source = load_source(litmus.kernel_file);
  const std::string pattern = std::exchange(source.text, "");
  for (const Protocol& protocol : litmus.protocols) {
    if (std::ranges::count(tests, test_of(litmus, protocol)) == 0) continue;
    if (!is_legacy(protocol)) source.options = c11_option(t);
    for (const Setting& setting : settings) {
      if (applies(t, protocol, setting)) source.text += kernel_text(pattern, protocol, setting);
    }
  }
  return source;
}

void check_settings(Test& t, const Litmus& litmus, const Protocol& protocol,
                    void (*check)(Test&, const Launch&)) {
  const cl::Program program =
      t.batch_program([&](auto tests) { return source_of(t, litmus, tests); });
  for (const Setting& setting : settings) {
    if (!applies(t, protocol, setting)) continue;
    t.subcase("in", setting.name, [&] {
      const cl::Kernel kernel(program, kernel_of(protocol, setting).c_str());
      t.device().require_group_size(2, kernel);
      const std::size_t group_size = t.device().group_size_up_to(max_group_size, kernel) / 2 * 2;
      check(t, {protocol, kernel, setting.is_across_groups(), group_size});
    });
  }
}

}  // namespace

void register_litmus(const Litmus& litmus, void (*check)(Test&, const Launch&)) {
  for (const Protocol& protocol : litmus.protocols) {
    TestInfo info{.name = test_of(litmus, protocol),
                  .rule = litmus.rule,
                  .needs = protocol.needs,
                  .batch = is_legacy(protocol) ? litmus.name + ".legacy" : litmus.name};
    info.needs.push_back(is_legacy(protocol) ? needs::opencl(1, 1) : c11_atomics());
    register_test(std::move(info), [&litmus, &protocol, check](Test& t) {
      check_settings(t, litmus, protocol, check);
    });
  }
}

}  // namespace utest::atomic

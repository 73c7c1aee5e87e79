// Calls each atomic function in each form, on objects of one work-item and on shared ones, and asks
// whether some order of the calls explains every value returned and every value left.
#include <fmt/format.h>

#include <algorithm>

#include "utest/features.hpp"
#include "utest/query.hpp"
#include "utest/suites/atomic/dialect.hpp"
#include "utest/suites/atomic/forms.hpp"

namespace utest::atomic {
namespace {

namespace model = ref::atomic;
using model::Sharing;
using ref::Bits;

ref::Scalar scalar_of(Test& t, const Type& type) {
  if (!type.is_address_sized) return type.scalar;
  const auto bits = static_cast<int>(device_value<cl_uint>(t, CL_DEVICE_ADDRESS_BITS));
  if (bits == 64) require(t.capabilities(), wide_atomics());
  return ref::integer_type(bits, type.scalar.is_signed);
}

model::FloatSupport support_of(const Capabilities& device, ref::Scalar type) {
  std::uint64_t config = device.float_config;
  if (type == ref::f16) config = device.half_config;
  if (type == ref::f64) config = device.double_config;
  return {.subnormals = (config & CL_FP_DENORM) != 0,
          .infinities_and_nans = (config & CL_FP_INF_NAN) != 0,
          .rounds_to_nearest = (config & CL_FP_ROUND_TO_NEAREST) != 0};
}

/// The same in every part of a batch.
cl_uint case_number(const Overload& overload, std::size_t form) {
  constexpr std::size_t max_forms = 1000;
  return static_cast<cl_uint>((&overload - overloads().data()) * max_forms + form);
}

Source source_of(Test& t, const Overload& member, std::span<const std::string> tests) {
  const bool is_legacy = member.family == Family::legacy;
  const std::string& name = member.type.name;
  std::string text = extension_pragmas(t);
  text += fmt::format("#define ATOMIC {}{}\n", is_legacy ? "" : "atomic_", name);
  text += fmt::format("#define VALUE {}\n", is_on_flag(member.function.operation) ? "uint" : name);
  text += fmt::format("#define STORED {}\n", scalar_of(t, member.type).name);
  text += fmt::format("#define MAX_GROUP_SIZE {}\n", model::max_group_size);
  text += fmt::format("#define OBJECTS_PER_GROUP {}\n", model::objects_per_group);
  // Not a switch, which some compilers turn into branches nested deeper than they can run.
  text += "#define CASES";
  for (const Overload& overload : overloads()) {
    if (overload.type.name != name || std::ranges::count(tests, overload.test()) == 0) continue;
    const std::vector<Form> forms = forms_of(t, overload);
    for (std::size_t i = 0; i < forms.size(); ++i)
      text += fmt::format(" \\\n  if (form == {}) {{ {} }}", case_number(overload, i),
                          forms[i].statement);
  }
  Source source = load_source("atomic/atomic_calls.cl", is_legacy ? "" : c11_option(t));
  source.text.insert(0, text + "\n");
  return source;
}

Bytes packed(const std::vector<Bits>& values, ref::Scalar type) {
  const std::size_t size = type.size();
  Bytes bytes(values.size() * size);
  std::uint8_t* place = bytes.data();
  for (const Bits value : values)
    place = static_cast<std::uint8_t*>(std::memcpy(place, &value, size)) + size;
  return bytes;
}

std::vector<Bits> unpacked(const Bytes& bytes, ref::Scalar type) {
  const std::size_t size = type.size();
  std::vector<Bits> values(bytes.size() / size);
  const std::uint8_t* place = bytes.data();
  for (Bits& value : values)
    std::memcpy(&value, std::exchange(place, place + size), size);
  return values;
}

Value value_of(Bits bits, ref::Scalar type) {
  using Kind = ValueType::Kind;
  if (type.is_float()) return {{Kind::floating, type.size()}, bits};
  return {{type.is_signed ? Kind::signed_integer : Kind::unsigned_integer, type.size()}, bits};
}

std::optional<Finding> finding_of(const model::Judgement& judgement, const model::Setup& setup,
                                  const Form& form) {
  if (!judgement.violation) return std::nullopt;
  const model::Violation& violation = *judgement.violation;
  const auto value = [&](Bits bits) { return value_of(bits, setup.type); };
  Finding finding{
      .kind = FindingKind::wrong_value,
      .subject = violation.what,
      .inputs = {{"call", Value::of(form.call)}, {"initial", value(judgement.history.initial)}},
      .actual = value(violation.actual),
      .wrong = 1,
      .total = 1,
      .detail = fmt::format("Calls on this object: {}. Objects with a fault: {}.",
                            judgement.history.calls.size(), judgement.wrong_objects)};
  if (violation.call) {
    finding.inputs.push_back({"operand", value(violation.call->operand)});
    if (compares(setup.operation)) {
      finding.inputs.push_back({"compared", value(violation.call->comparand)});
    }
  }
  for (const Bits allowed : violation.allowed)
    finding.allowed.push_back(value(allowed));
  return finding;
}

/// The launches of one test.
class Trial {
 public:
  Trial(Test& t, const Overload& overload)
      : t_(t),
        overload_(overload),
        type_(scalar_of(t, overload.type)),
        forms_(forms_of(t, overload)) {
    need(!forms_.empty(), "this operation among the device's cl_ext_float_atomics capabilities");
    const auto source = [&](auto tests) { return source_of(t, overload, tests); };
    kernel_ = cl::Kernel(t.batch_program(source), "make_calls");
  }

  void run() {
    check_memory("global", Space::global, false);
    check_memory("local", Space::local, true);
    check_memory("generic_global", Space::generic, false);
    check_memory("generic_local", Space::generic, true);
  }

 private:
  void check_memory(const char* label, Space space, bool in_local) {
    const auto first = std::ranges::find(forms_, space, &Form::space);
    if (first == forms_.end()) return;
    t_.subcase("memory", label, [&] {
      for (const Form& form : forms_) {
        if (form.space == space && !launch(form, in_local, t_.by_level(128, 512, 2048), 3)) return;
      }
      // Long enough for the threads of a CPU to meet.
      const std::size_t crowd = t_.by_level(0, overload_.type.is_address_sized ? 0 : 2048, 16384);
      if (first->sharing == Sharing::device && !in_local && crowd != 0) {
        launch(*first, false, crowd, 12);
      }
    });
  }

  bool launch(const Form& form, bool in_local, std::size_t items, cl_uint rounds) {
    if (form.sharing == Sharing::none) rounds = 1;
    const std::size_t group_size = t_.device().group_size_up_to(model::max_group_size, kernel_);
    const model::Setup setup{
        .operation = overload_.function.operation,
        .type = type_,
        .support = support_of(t_.capabilities(), type_),
        .sharing = in_local ? std::min(form.sharing, Sharing::group) : form.sharing,
        .usage = form.usage,
        .groups = items / group_size,
        .group_size = group_size,
        .rounds = rounds};
    const model::Plan plan = make_plan(setup, t_.random().next());

    Buffer<std::uint8_t> memory = t_.in_out(packed(plan.initial, type_));
    Buffer<cl_uint> objects = t_.input(plan.objects);
    Buffer<cl_uchar> is_made = t_.input(plan.is_made);
    Buffer<std::uint8_t> operands = t_.input(packed(plan.operands, type_));
    Buffer<std::uint8_t> comparands = t_.input(packed(plan.comparands, type_));
    // Some forms keep their expected value here, so the kernel reads it too.
    Buffer<std::uint8_t> olds = t_.in_out(t_.random().bytes(operands.size()));
    Buffer<cl_uchar> verdicts = t_.output<cl_uchar>(objects.size());
    t_.run(kernel_, {setup.groups * group_size, group_size},
           {memory, objects, is_made, operands, comparands, olds, verdicts,
            case_number(overload_, &form - forms_.data()), rounds, cl_uint{in_local}});

    const model::Results results{.final = unpacked(memory.read(), type_),
                                 .olds = unpacked(olds.read(), type_),
                                 .verdicts = verdicts.read()};
    if (!t_.record(finding_of(judge(setup, plan, results), setup, form), plan.initial.size())) {
      return false;
    }
    return setup.operation != Operation::compare_weak ||
           t_.expect(!model::always_fails_spuriously(plan, results),
                     "of many weak comparisons of equal values, one succeeds",
                     {{"call", Value::of(form.call)}});
  }

  Test& t_;
  const Overload& overload_;
  ref::Scalar type_;
  std::vector<Form> forms_;
  cl::Kernel kernel_;
};

void register_overloads() {
  for (const Overload& overload : overloads()) {
    TestInfo info{.name = overload.test(),
                  .rule = fmt::format("{} {}.", overload.function.name, overload.function.rule),
                  .needs = overload.needs,
                  .batch = overload.batch()};
    info.needs.push_back(needs::little_endian());
    register_test(std::move(info), [&overload](Test& t) { Trial(t, overload).run(); });
  }
}

const RegisterLater tests{register_overloads};

}  // namespace
}  // namespace utest::atomic

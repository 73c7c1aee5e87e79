#include "utest/suites/program/spirv_module.hpp"

#include <map>
#include <string_view>

namespace utest::programs::spirv {
namespace {

// The numbers are those of the SPIR-V specification, "Binary Form".
enum class Op : std::uint32_t {
  memory_model = 14,
  entry_point = 15,
  execution_mode = 16,
  capability = 17,
  type_void = 19,
  type_bool = 20,
  type_int = 21,
  type_float = 22,
  type_pointer = 32,
  type_function = 33,
  constant = 43,
  spec_constant_true = 48,
  spec_constant_false = 49,
  spec_constant = 50,
  function = 54,
  function_parameter = 55,
  function_end = 56,
  function_call = 57,
  store = 62,
  in_bounds_ptr_access_chain = 70,
  decorate = 71,
  select = 169,
  label = 248,
  return_void = 253,
  return_value = 254,
};

enum Capability : std::uint32_t {
  addresses = 4,
  linkage = 5,
  kernel = 6,
  float64 = 10,
  int64 = 11,
  int16 = 22,
  int8 = 39,
};

constexpr std::uint32_t magic_number = 0x0723'0203;
constexpr std::uint32_t physical32 = 1;
constexpr std::uint32_t physical64 = 2;
constexpr std::uint32_t opencl_memory_model = 2;
constexpr std::uint32_t kernel_execution_model = 6;
constexpr std::uint32_t local_size_mode = 17;
constexpr std::uint32_t cross_workgroup = 5;
constexpr std::uint32_t spec_id_decoration = 1;
constexpr std::uint32_t linkage_decoration = 41;
constexpr std::uint32_t exported = 0;
constexpr std::uint32_t imported = 1;
constexpr std::uint32_t no_function_control = 0;
constexpr std::uint32_t no_signedness = 0;

/// In the order that a module must have.
enum class Section { capabilities, memory_model, entry, modes, annotations, declarations, code };

using Id = std::uint32_t;

Words operator+(Words front, const Words& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

Words literal(std::string_view text) {
  Words words(text.size() / 4 + 1);
  for (std::size_t i = 0; i < text.size(); ++i)
    words[i / 4] |= std::uint32_t{static_cast<std::uint8_t>(text[i])} << (8 * (i % 4));
  return words;
}

Words literal(std::uint64_t bits, unsigned bytes) {
  const auto low = static_cast<std::uint32_t>(bits);
  if (bytes <= 4) return {low};
  return {low, static_cast<std::uint32_t>(bits >> 32)};
}

class Module {
 public:
  explicit Module(const Target& target) : target_(target) {
    capabilities_ = {addresses, linkage, kernel};
    add(Section::memory_model, Op::memory_model,
        {target.address_bits == 64 ? physical64 : physical32, opencl_memory_model});
  }

  void add(Section section, Op op, const Words& operands) {
    const auto length = static_cast<std::uint32_t>(operands.size() + 1);
    Words& words = sections_[section];
    words = words + Words{length << 16 | static_cast<std::uint32_t>(op)} + operands;
  }

  /// Adds an instruction that has a result of `type`.
  Id value(Section section, Op op, Id type, const Words& operands = {}) {
    add(section, op, Words{type, next_id_} + operands);
    return next_id_++;
  }

  /// A type must be declared only once.
  Id type(Op op, const Words& operands = {}) {
    const auto [entry, is_new] = types_.try_emplace({op, operands}, next_id_);
    if (is_new) add(Section::declarations, op, Words{next_id_++} + operands);
    return entry->second;
  }

  Id stored_type(Scalar scalar) {
    if (scalar.kind == Scalar::Kind::floating) {
      if (scalar.bytes == 8) capabilities_.insert(float64);
      return type(Op::type_float, {8 * scalar.bytes});
    }
    if (scalar.bytes == 1) capabilities_.insert(int8);
    if (scalar.bytes == 2) capabilities_.insert(int16);
    if (scalar.bytes == 8) capabilities_.insert(int64);
    return type(Op::type_int, {8 * scalar.bytes, no_signedness});
  }

  Id constant(Scalar scalar, std::uint64_t bits, Op op = Op::constant) {
    return value(Section::declarations, op, stored_type(scalar), literal(bits, scalar.bytes));
  }

  Id begin_function(Id result, const Words& parameters = {}) {
    const Id signature = type(Op::type_function, Words{result} + parameters);
    return value(Section::code, Op::function, result, {no_function_control, signature});
  }
  void begin_body() { add(Section::code, Op::label, {next_id_++}); }
  void end_function() { add(Section::code, Op::function_end, {}); }

  Words finish() {
    for (const Capability capability : capabilities_)
      add(Section::capabilities, Op::capability, {capability});
    const auto version =
        static_cast<std::uint32_t>(target_.version.major << 16 | target_.version.minor << 8);
    constexpr std::uint32_t generator = 0;
    constexpr std::uint32_t schema = 0;
    Words words{magic_number, version, generator, next_id_, schema};
    for (const auto& [section, instructions] : sections_)
      words = words + instructions;
    return words;
  }

 private:
  Target target_;
  Id next_id_ = 1;
  std::set<Capability> capabilities_;
  std::map<std::pair<Op, Words>, Id> types_;
  std::map<Section, Words> sections_;
};

struct Kernel {
  Id function;
  Id pointer_type;
  Id out;
};

Kernel begin_report(Module& module, Scalar element) {
  const Id pointer = module.type(Op::type_pointer, {cross_workgroup, module.stored_type(element)});
  const Id function = module.begin_function(module.type(Op::type_void), {pointer});
  module.add(Section::entry, Op::entry_point,
             Words{kernel_execution_model, function} + literal("report"));
  const Id out = module.value(Section::code, Op::function_parameter, pointer);
  module.begin_body();
  return {function, pointer, out};
}

void end_report(Module& module) {
  module.add(Section::code, Op::return_void, {});
  module.end_function();
}

Id stored_value(Module& module, Scalar type, const Constant& constant) {
  if (!constant.spec_id) return module.constant(type, constant.bits);
  const auto specialized = [&](Id id) {
    module.add(Section::annotations, Op::decorate, {id, spec_id_decoration, *constant.spec_id});
    return id;
  };
  if (type.kind != Scalar::Kind::boolean) {
    return specialized(module.constant(type, constant.bits, Op::spec_constant));
  }
  const Op op = constant.bits != 0 ? Op::spec_constant_true : Op::spec_constant_false;
  const Id condition =
      specialized(module.value(Section::declarations, op, module.type(Op::type_bool)));
  return module.value(Section::code, Op::select, module.stored_type(type),
                      {condition, module.constant(type, 1), module.constant(type, 0)});
}

Id begin_linked_function(Module& module, std::uint32_t direction) {
  const Id function = module.begin_function(module.stored_type({}));
  module.add(Section::annotations, Op::decorate,
             Words{function, linkage_decoration} + literal("imported") + Words{direction});
  return function;
}

}  // namespace

Words storing_module(const Target& target, Scalar type, const std::vector<Constant>& constants,
                     std::optional<std::array<std::uint32_t, 3>> required_group) {
  Module module(target);
  const Kernel report = begin_report(module, type);
  if (required_group) {
    const auto [x, y, z] = *required_group;
    module.add(Section::modes, Op::execution_mode, {report.function, local_size_mode, x, y, z});
  }
  for (std::size_t i = 0; i < constants.size(); ++i) {
    const Id index = module.constant({.bytes = target.address_bits / 8}, i);
    const Id element = module.value(Section::code, Op::in_bounds_ptr_access_chain,
                                    report.pointer_type, {report.out, index});
    module.add(Section::code, Op::store, {element, stored_value(module, type, constants[i])});
  }
  end_report(module);
  return module.finish();
}

Words importing_module(const Target& target) {
  Module module(target);
  const Id callee = begin_linked_function(module, imported);
  module.end_function();
  const Kernel report = begin_report(module, {});
  const Id result =
      module.value(Section::code, Op::function_call, module.stored_type({}), {callee});
  module.add(Section::code, Op::store, {report.out, result});
  end_report(module);
  return module.finish();
}

Words exporting_module(const Target& target, std::uint32_t value) {
  Module module(target);
  begin_linked_function(module, exported);
  module.begin_body();
  module.add(Section::code, Op::return_value, {module.constant({}, value)});
  module.end_function();
  return module.finish();
}

}  // namespace utest::programs::spirv

// The functions that choose bits or elements: bitselect, select, ?:, any, all and the shuffles.
#include "reference/builtins/selection_table.hpp"

#include "reference/builtins/bit_oracle.hpp"
#include "reference/builtins/signature.hpp"

namespace ref {
namespace {

std::vector<Operation> bitselect(Scalar type) {
  std::vector<Operation> operations = overloads_of("bitselect(a, b, c)", signature::ternary, type);
  const IntegerFunction choose = [](const Integers& x) { return (x.a & ~x.c) | (x.b & x.c); };
  set_oracle(operations[0], choose.reference_for(operations[0], type));
  return operations;
}

/// A scalar condition holds unless it is 0, and an element of a vector if its top bit is set.
std::vector<Operation> choices(Scalar type, const std::string& expression) {
  const IntegerFunction by_value = [](const Integers& x) { return x.c != 0 ? x.b : x.a; };
  const IntegerFunction by_top_bit = [](const Integers& x) {
    return (x.c & x.type.sign_bit()) != 0 ? x.b : x.a;
  };
  std::vector<Operation> operations;
  for (const Slot condition : {Slot::igentype, Slot::ugentype}) {
    const Signature form{.arguments = {Slot::gentype, Slot::gentype, condition}};
    for (Operation& operation : overloads_of(expression, form, type, true)) {
      operation.labels = condition == Slot::igentype ? "condition=signed" : "condition=unsigned";
      BitReference reference =
          (is_scalar_only(operation) ? by_value : by_top_bit).reference_for(operation, type);
      reference.any_nan_will_do = true;
      set_oracle(operation, reference);
      operations.push_back(operation);
    }
  }
  return operations;
}

std::vector<Operation> top_bits(Scalar type, bool needs_all) {
  const auto compute = [=](BitBlock& block) {
    for (std::size_t i = 0; i < block.count; ++i) {
      std::size_t set = 0;
      for (const Lanes<Bits>& element : block.inputs)
        set += element[i] >> (type.bits - 1);
      block.outputs[0][i] = static_cast<Bits>(needs_all ? set == block.inputs.size() : set != 0);
    }
  };
  // Chance seldom gives a vector in which at most one element differs from the others.
  const auto sharpen = [=](std::span<Bits> elements) {
    const Bits choice = (elements.front() ^ elements.back() >> 3) % (2 * elements.size());
    for (Bits& element : elements)
      element = needs_all ? element | type.sign_bit() : element & ~type.sign_bit();
    if (choice < elements.size()) elements[choice] ^= type.sign_bit();
  };

  std::vector<Operation> operations;
  for (const int n : all_widths) {
    Operation& operation =
        operations.emplace_back(Operation{.expression = needs_all ? "all(a)" : "any(a)",
                                          .arguments = {{type, n}},
                                          .results = {{i32}},
                                          .widths = {1},
                                          .labels = "width=" + std::to_string(n),
                                          .sharpen = case_by_case(sharpen)});
    set_oracle(operation, {compute});
  }
  return operations;
}

/// Only as many low bits of a mask's element count as it takes to number the inputs' elements.
std::vector<Operation> shuffles(Scalar type, int vectors) {
  std::vector<Operation> operations;
  for (const int from : {2, 4, 8, 16}) {
    for (const int n : {2, 4, 8, 16}) {
      Operation& operation = operations.emplace_back(
          Operation{.expression = vectors == 1 ? "shuffle(a, b)" : "shuffle2(a, b, c)",
                    .arguments = std::vector<Operand>(vectors, {type, from}),
                    .results = {{type, n}},
                    .widths = {1},
                    .labels = "width=" + std::to_string(n) + " from=" + std::to_string(from)});
      operation.arguments.push_back({integer_type(type.bits, false), n});
      const auto compute = [elements = static_cast<std::size_t>(vectors * from)](BitBlock& block) {
        for (std::size_t lane = 0; lane < block.outputs.size(); ++lane) {
          const Lanes<Bits>& mask = block.inputs[elements + lane];
          for (std::size_t i = 0; i < block.count; ++i)
            block.outputs[lane][i] = block.inputs[mask[i] & (elements - 1)][i];
        }
      };
      set_oracle(operation, {.compute = compute, .any_nan_will_do = true});
    }
  }
  return operations;
}

}  // namespace

std::vector<Builtin> selection_builtins() {
  std::vector<Builtin> tests;
  const auto add = [&](std::string_view name, Scalar type, auto operations) -> Builtin& {
    return tests.emplace_back(Builtin{.name = dotted({"relational", name, type.name}),
                                      .batch = dotted({"relational", name}),
                                      .rule = "OpenCL C, Relational Functions",
                                      .types = {type},
                                      .operations = [=] { return operations(type); }});
  };
  for (const Scalar type : all_types) {
    add("bitselect", type, bitselect);
    add("select", type, [](Scalar of) { return choices(of, "select(a, b, c)"); });
    add("conditional", type, [](Scalar of) { return choices(of, "c ? b : a"); }).rule =
        "OpenCL C, Ternary Selection Operator";
    for (const int vectors : {1, 2}) {
      Builtin& test = add(vectors == 1 ? "shuffle" : "shuffle2", type,
                          [=](Scalar of) { return shuffles(of, vectors); });
      test.batch =
          dotted({"relational.shuffle", std::to_string(type.bits), std::to_string(vectors)});
      test.rule = "OpenCL C, Miscellaneous Vector Functions";
    }
    if (type.is_float() || !type.is_signed) continue;
    add("any", type, [](Scalar of) { return top_bits(of, false); }).batch = "relational.top_bits";
    add("all", type, [](Scalar of) { return top_bits(of, true); }).batch = "relational.top_bits";
  }
  return tests;
}

}  // namespace ref

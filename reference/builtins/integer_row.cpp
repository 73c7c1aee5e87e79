#include "reference/builtins/integer_row.hpp"

namespace ref {
namespace {

/// A true vector element has all its bits set.
BitReference with_true_as_minus_one(const BitReference& reference) {
  return {[compute = reference.compute](BitBlock& block) {
    compute(block);
    for (Bits& truth : block.outputs[0])
      truth = -truth;
  }};
}

std::vector<Operation> operations_of(const IntegerRow& row, Scalar type) {
  const std::string expression =
      row.expression.empty() ? call_of(row.name, row.signature) : std::string(row.expression);
  const bool is_promoted = row.promotes && type.bits < i32.bits;
  std::vector<Operation> operations = overloads_of(expression, row.signature, type, is_promoted);
  if (!row.assignment.empty()) {
    Operation assigning = operations[is_promoted ? 1 : 0];
    assigning.expression = row.assignment;
    assigning.labels = "form=assignment";
    operations.push_back(assigning);
  }

  for (Operation& operation : operations) {
    const Scalar working_type = is_promoted && is_scalar_only(operation) ? i32 : type;
    if (working_type != type) operation.results = {{working_type}};
    operation.into_domain = row.into_domain.change_for(operation, working_type);
    const BitReference reference = row.function.reference_for(operation, working_type);
    const bool is_vector_truth = row.signature.result == Slot::truth && !is_scalar_only(operation);
    set_oracle(operation, is_vector_truth ? with_true_as_minus_one(reference) : reference);
  }
  return operations;
}

}  // namespace

Builtin builtin_of(std::string_view group, const IntegerRow& row, Scalar type) {
  return {.name = dotted({group, row.name, type.name}),
          .batch = dotted({group, row.name}),
          .rule = row.expression.empty() ? "OpenCL C, Integer Functions" : "OpenCL C, Operators",
          .dialect = row.dialect,
          .types = {row.signature.result == Slot::wider ? integer_type(2 * type.bits, true) : type},
          .operations = [&row, type] { return operations_of(row, type); }};
}

}  // namespace ref

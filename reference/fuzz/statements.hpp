// Random statements and functions. Loops are counted, indices are reduced to their range, barriers
// stand only where the whole group goes, and cells are read by others only between two barriers.
#pragma once

#include "reference/fuzz/expressions.hpp"

namespace ref::fuzz {

class Statements {
 public:
  Statements(Dice& dice, const Theme& theme)
      : dice_(dice), theme_(theme), make_(dice, theme, scope_) {}

  /// Without a shape or inputs.
  Program program();

 private:
  /// Where a statement stands.
  struct Flow {
    Spread spread = Spread::uniform;  ///< Varying if only some work-items may get here.
    int depth = 0;
    int loops = 0;
    /// Those that the work-items here may make without missing a barrier.
    std::vector<Node> jumps{};

    [[nodiscard]] Flow inside(Spread construct) const;
  };
  struct Function {
    Node node;
    bool synchronises = false;
  };

  // In statements.cpp. A statement for which the scope has nothing is an empty block.
  Node kernel();
  Function function(Bits number);
  Node constant_table();
  Node statement(const Flow& flow);
  Node sequence(const Flow& flow, int count);
  Node declaration(const Flow& flow);
  Node aggregate(const Flow& flow);
  Node pointer(const Flow& flow);
  Node assignment(const Flow& flow);
  Node observation(const Flow& flow);
  Node call(const Flow& flow);

  Node declare(const Type& type, std::optional<Node> value, Variable traits = {});
  Node assign(Node place, Spread spread);
  [[nodiscard]] bool is_writable(const Variable& variable) const;
  Node address_of_some(const Type& pointer);
  Node argument(const Type& type, Spread spread);
  Node result_cell();

  // In control.cpp.
  Node body(const Flow& flow);
  Spread spread_of_construct(const Flow& flow);
  Node branch(const Flow& flow);
  Node loop(const Flow& flow);
  Node dispatch(const Flow& flow);
  Node region(const Flow& flow);
  Node jump(const Flow& flow);
  Node finished(Node jump);

  // In work_groups.cpp.
  Node shared_memory();
  Node barrier(const Flow& flow);
  Node barrier_for(Bits fence);
  Node exchange(const Flow& flow);
  Node tree_reduction(const SharedArray& cells);
  Node atomics(const Flow& flow);
  Node collective(const Flow& flow);

  Dice& dice_;
  const Theme& theme_;
  Scope scope_;
  Expressions make_;
  std::vector<Function> functions_;
  std::optional<Node> local_counters_;
  Bits next_name_ = n_variable + 1;  ///< Of a variable or label.
  int statements_left_ = 0;
};

}  // namespace ref::fuzz

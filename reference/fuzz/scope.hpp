// What the generator knows of the variables that a statement may use.
#pragma once

#include "reference/fuzz/dice.hpp"
#include "reference/fuzz/generator.hpp"

namespace ref::fuzz {

/// A variable, or a work-item's own cell of a shared array.
struct Variable {
  Node place{};
  Space space = Space::private_memory;
  bool is_uniform = false;  ///< It has one value throughout the group.
  bool is_read_only = false;
  bool is_volatile = false;
};

/// An array in local or global memory with a cell for each work-item.
struct SharedArray {
  Node array;
  Space space;

  [[nodiscard]] Node own_cell() const;
  /// `member` is a place in the group.
  [[nodiscard]] Node cell_of(Node member) const;
  [[nodiscard]] Bits fence() const { return space == Space::local ? local_fence : global_fence; }
};

struct Scope {
  std::vector<Variable> variables{};
  std::vector<SharedArray> shared_arrays{};
  bool is_in_kernel = false;
  /// Work-items may be reading each other's cells, so nobody may write one.
  bool is_exchanging = false;
};

inline Node number(Bits value) {
  return literal({u32}, value);
}
inline Node element(Node array, Node index) {
  const Type type = array.type.element();
  return {Kind::index, type, 0, {std::move(array), std::move(index)}};
}
inline Node buffer(Bits variable, int length) {
  return {Kind::variable, Type{u32}.array(length), variable};
}

}  // namespace ref::fuzz

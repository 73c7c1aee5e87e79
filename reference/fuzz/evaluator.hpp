// The values of expressions, for one work-item at a time.
#pragma once

#include <unordered_map>

#include "reference/fuzz/memory.hpp"

namespace ref::fuzz {

/// Its functions throw Undefined.
class Evaluator {
 public:
  explicit Evaluator(const Shape& shape) : memory(shape.size()), shape_(shape) {}

  void start_group(std::size_t group);

  Value value_of(const Node& expression, std::size_t item);
  bool holds(const Node& condition, std::size_t item) { return value_of(condition, item)[0] != 0; }
  Address place_of(const Node& place, std::size_t item);

  /// Stores any expression, aggregates too.
  void initialise(Address at, const Node& value, std::size_t item);
  void assign(const Node& assignment, std::size_t item);

  Memory memory;
  /// By id, a value that each scalar expression had.
  std::unordered_map<int, Bits> samples;

 private:
  Value compute(const Node& expression, std::size_t item);
  Value operate(const Node& operation, std::size_t item);
  [[nodiscard]] Bits answer(Query what, std::size_t item) const;

  Shape shape_;
  std::size_t group_ = 0;
};

}  // namespace ref::fuzz

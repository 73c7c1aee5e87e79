// A generated program as a typed tree. Expressions have no side effects: calls, atomics and
// collectives are statements, so no result can depend on an order of evaluation.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reference/builtins/scalar.hpp"

namespace ref::fuzz {

enum class Space { private_memory, local, global, constant, generic };

struct Record;

/// A scalar, vector or record; or an array of those; or a pointer to one.
struct Type {
  Scalar scalar = u32;
  int width = 1;
  const Record* record = nullptr;
  int length = 0;  ///< Of an array.
  std::optional<Space> points_into{};

  [[nodiscard]] bool is_number() const { return !record && length == 0 && !points_into; }
  [[nodiscard]] bool is_scalar() const { return is_number() && width == 1; }
  [[nodiscard]] bool is_aggregate() const { return !is_number() && !points_into; }
  [[nodiscard]] Type element() const { return {scalar, width, record}; }
  [[nodiscard]] Type array(int count) const { return {scalar, width, record, count}; }
  [[nodiscard]] Type pointer(Space space) const { return {scalar, width, record, 0, space}; }
  /// In the interpreter's memory, which has no padding since no program can observe any.
  [[nodiscard]] std::size_t size() const;
  bool operator==(const Type&) const = default;
};

struct Record {
  bool is_union = false;  ///< Its fields are integers without padding, and all have one size.
  std::vector<Type> fields{};

  [[nodiscard]] std::size_t offset_of(std::size_t field) const;
};

/// Each comment lists the children, and after a semicolon what `number` holds.
enum class Kind {
  literal,    ///< ; the bits of every component
  variable,   ///< ; which
  query,      ///< ; a Query
  operation,  ///< the operands of `primitive`
  choice,     ///< a scalar condition, and two values of which only one is evaluated
  compose,    ///< the parts of a vector literal or of an initialiser
  swizzle,    ///< a vector; four bits for each chosen component
  index,      ///< an array or pointer, an index
  member,     ///< a record; which field
  address,    ///< a place, or an array that decays
  pointee,    ///< a pointer

  block,       ///< statements
  declare,     ///< the initial value, if any; which variable
  assign,      ///< a place, a value. With a `primitive` it is a compound assignment.
  call,        ///< a variable for the result or an empty block, the arguments; which function
  atomic,      ///< a place, the second operand of `primitive`
  collective,  ///< a variable, a value; its place in `collectives()`
  barrier,     ///< ; fences
  branch,      ///< a condition, two blocks
  loop,        ///< a block to start, a condition, a block to step, a body; a LoopForm
  dispatch,    ///< a switch: a value, and labels
  label,       ///< a block; the value of a case, or `default_label`
  region,      ///< a block that a label follows; which label
  go_to,       ///< ; which label, of a region around it
  leave,       ///< break
  next_turn,   ///< continue
  give_back,   ///< return: the value, if any
  function,    ///< a block of parameters, a body; which function
};

enum class Query { me, id, size, group };
enum class LoopForm { test_first, test_last };

inline constexpr Bits local_fence = 1, global_fence = 2;
inline constexpr Bits default_label = ~Bits{0};
inline constexpr Bits the_kernel = 0;  ///< Among the functions.

struct Primitive;

struct Node {
  Kind kind = Kind::block;
  Type type{};
  Bits number = 0;
  std::vector<Node> children{};
  const Primitive* primitive = nullptr;
  Space space = Space::private_memory;  ///< Of a declared variable.
  bool is_volatile = false;
  int id = 0;  ///< Stays the same while the reducer edits the tree around it.

  Node& operator[](std::size_t child) { return children[child]; }
  const Node& operator[](std::size_t child) const { return children[child]; }
  [[nodiscard]] bool is_statement() const { return kind >= Kind::block; }
  [[nodiscard]] bool is_empty() const { return kind == Kind::block && children.empty(); }
};

struct Shape {
  std::array<std::size_t, 3> group{1, 1, 1};
  std::size_t groups = 1;  ///< Side by side in the first dimension.

  [[nodiscard]] std::size_t size() const { return group[0] * group[1] * group[2]; }
  [[nodiscard]] int dimensions() const { return group[2] > 1 ? 3 : group[1] > 1 ? 2 : 1; }
};

// Every kernel takes three buffers of uint and a number, which are the first four variables.
inline constexpr Bits out_variable = 0, mem_variable = 1, in_variable = 2, n_variable = 3;
inline constexpr int max_group_size = 64;
inline constexpr int max_items = 128;
inline constexpr int results_per_item = 4;
inline constexpr int counter_count = 6;  ///< They follow the work-items' cells in `mem`.
inline constexpr int out_length = results_per_item * max_items;
inline constexpr int mem_length = max_items + counter_count;
inline constexpr int in_length = max_items;
/// What `out` and `mem` hold before the launch.
inline constexpr std::uint32_t unwritten = 0xCDCD'CDCD;

using Words = std::vector<std::uint32_t>;

struct Program {
  Node root{};  ///< Constants, then functions, then the kernel.
  std::vector<std::shared_ptr<const Record>> records{};  ///< Those that its types point to.
  Shape shape{};
  Words in{};
  std::uint32_t n = 0;
  std::vector<std::string> options{};  ///< None of them may change a result.
};

Node literal(const Type& type, Bits bits);
Node query(Query what);
Node block(std::vector<Node> statements);

/// Visits parents before their children.
void for_each_node(const Node& root, const std::function<void(const Node&)>& visit);
void change_each_node(Node& root, const std::function<void(Node&)>& change);
int count_nodes(const Node& root, Kind kind, std::optional<Bits> number = std::nullopt);

/// Dissolves blocks within blocks, and gives every node an id of its own.
void tidy(Node& root);

/// Whether every name is in scope, every jump has a target and every function returns its value.
bool is_well_formed(const Program& program);

}  // namespace ref::fuzz

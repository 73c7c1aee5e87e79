#include "reference/fuzz/program.hpp"

#include <algorithm>

namespace ref::fuzz {
namespace {

void dissolve_blocks(Node& node) {
  for (Node& child : node.children)
    dissolve_blocks(child);
  const bool is_list = node.kind == Kind::block || node.kind == Kind::dispatch;
  if (!is_list) return;
  std::vector<Node> flat;
  for (Node& child : node.children) {
    if (child.kind == Kind::block) {
      std::ranges::move(child.children, std::back_inserter(flat));
    } else {
      flat.push_back(std::move(child));
    }
  }
  node.children = std::move(flat);
}

class NameChecker {
 public:
  bool accepts(const Node& node) {
    if (!is_allowed_here(node)) return false;
    const std::size_t outer = visible_.size();
    const bool opens_scope = node.kind == Kind::loop || node.kind == Kind::function;
    if (opens_scope || node.kind == Kind::dispatch || node.kind == Kind::region) show(node);
    for (const Node& child : node.children) {
      // What a loop's start or a function's parameters declare lasts until the end of the body.
      const bool is_header = opens_scope && &child == &node[0];
      if (is_header ? !accepts_all(child.children) : !accepts(child)) return false;
    }
    visible_.resize(outer);
    if (node.kind == Kind::declare || node.kind == Kind::function) show(node);
    return true;
  }

 private:
  bool accepts_all(const std::vector<Node>& nodes) {
    return std::ranges::all_of(nodes, [this](const Node& node) { return accepts(node); });
  }

  void show(const Node& node) { visible_.push_back(&node); }

  [[nodiscard]] bool sees(Kind kind, std::optional<Bits> number = std::nullopt) const {
    return std::ranges::any_of(visible_, [&](const Node* node) {
      return node->kind == kind && node->number == number.value_or(node->number);
    });
  }

  [[nodiscard]] bool is_allowed_here(const Node& node) const {
    switch (node.kind) {
      case Kind::variable:
        return node.number <= n_variable || sees(Kind::declare, node.number);
      case Kind::call:
        return sees(Kind::function, node.number);
      case Kind::go_to:
        return sees(Kind::region, node.number);
      case Kind::leave:
        return sees(Kind::loop) || sees(Kind::dispatch);
      case Kind::next_turn:
        return sees(Kind::loop);
      case Kind::function:
        return node.number == the_kernel ||
               (!node[1].is_empty() && node[1].children.back().kind == Kind::give_back &&
                count_nodes(node, Kind::variable, n_variable) == 0);
      default:
        return true;
    }
  }

  std::vector<const Node*> visible_;
};

}  // namespace

std::size_t Type::size() const {
  if (points_into) return 3 * sizeof(Bits);
  if (length != 0) return length * element().size();
  if (!record) return width * scalar.size();
  return record->offset_of(record->fields.size() - 1) + record->fields.back().size();
}

std::size_t Record::offset_of(std::size_t field) const {
  std::size_t offset = 0;
  for (std::size_t earlier = 0; earlier < field && !is_union; ++earlier)
    offset += fields[earlier].size();
  return offset;
}

Node literal(const Type& type, Bits bits) {
  return {Kind::literal, type, bits & type.scalar.mask()};
}

Node query(Query what) {
  return {Kind::query, {u32}, static_cast<Bits>(what)};
}

Node block(std::vector<Node> statements) {
  return {.children = std::move(statements)};
}

void for_each_node(const Node& root, const std::function<void(const Node&)>& visit) {
  visit(root);
  for (const Node& child : root.children)
    for_each_node(child, visit);
}

void change_each_node(Node& root, const std::function<void(Node&)>& change) {
  change(root);
  for (Node& child : root.children)
    change_each_node(child, change);
}

int count_nodes(const Node& root, Kind kind, std::optional<Bits> number) {
  int count = 0;
  for_each_node(root, [&](const Node& node) {
    if (node.kind == kind && node.number == number.value_or(node.number)) ++count;
  });
  return count;
}

void tidy(Node& root) {
  dissolve_blocks(root);
  int highest = 0;
  for_each_node(root, [&](const Node& node) { highest = std::max(highest, node.id); });
  std::vector<bool> is_taken(highest + 1);
  change_each_node(root, [&](Node& node) {
    if (node.id == 0 || is_taken[node.id]) {
      node.id = ++highest;
    } else {
      is_taken[node.id] = true;
    }
  });
}

bool is_well_formed(const Program& program) {
  return count_nodes(program.root, Kind::function, the_kernel) == 1 &&
         NameChecker().accepts(program.root);
}

}  // namespace ref::fuzz

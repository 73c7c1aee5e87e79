#include "reference/fuzz/edits.hpp"

#include <algorithm>
#include <utility>

namespace ref::fuzz {
namespace {

int weight_of(const Node& root) {
  int weight = 0;
  for_each_node(root, [&](const Node& node) {
    if (node.kind == Kind::literal) {
      weight += node.number <= 1 ? 1 : 2;
    } else if (node.kind == Kind::query) {
      weight += static_cast<Query>(node.number) == Query::me ? 3 : 4;
    } else if (node.kind == Kind::variable) {
      weight += node.number == n_variable ? 3 : 5;
    } else if (node.kind != Kind::block) {
      weight += (node.is_statement() ? 12 : 5) + (node.is_volatile ? 1 : 0);
    }
    if (node.kind == Kind::assign && node.primitive != nullptr) ++weight;
    if (node.kind == Kind::barrier && node.number != local_fence) ++weight;
  });
  return weight;
}

/// Whether its first child is a place and not a value.
bool takes_place(const Node& node) {
  return node.kind == Kind::address || (node.kind >= Kind::assign && node.kind <= Kind::collective);
}

void replace(Node& root, int id, const Node& replacement) {
  if (root.id == id) {
    root = replacement;
    return;
  }
  for (Node& child : root.children)
    replace(child, id, replacement);
}

/// Collects the edits of one node.
class Offers {
 public:
  Offers(const Node& node, std::vector<Edit>& edits) : node_(node), edits_(edits) {}

  void add(int gain, std::function<void(Program&)> apply) {
    edits_.push_back({{node_.id, ++count_}, gain, std::move(apply)});
  }

  void replace_by(Node other) {
    const int gain = weight_of(node_) - weight_of(other);
    if (gain <= 0) return;
    add(gain, [id = node_.id, other = std::move(other)](Program& program) {
      replace(program.root, id, other);
    });
  }

  void change(const std::function<void(Node&)>& how) {
    Node changed = node_;
    how(changed);
    replace_by(std::move(changed));
  }

 private:
  const Node& node_;
  std::vector<Edit>& edits_;
  int count_ = 0;
};

void offer_halves(const Node& list, Offers& offers) {
  const auto count = static_cast<int>(list.children.size());
  for (int length = count / 2; length >= 2; length /= 2) {
    for (int first = count - length; first >= 0; first -= length) {
      std::vector<int> ids;
      int gain = 0;
      for (const Node& statement : std::span(list.children).subspan(first, length)) {
        ids.push_back(statement.id);
        gain += weight_of(statement);
      }
      offers.add(gain, [ids](Program& program) {
        for (const int id : ids)
          replace(program.root, id, {});
      });
    }
  }
}

/// Puts a variable's initial value wherever it is read, if nothing needs it as a place.
void substitute(Program& program, const Node& declaration) {
  const auto is_it = [&](const Node* node) {
    if (node->kind == Kind::swizzle) node = &(*node)[0];
    return node->kind == Kind::variable && node->number == declaration.number;
  };
  bool is_needed = false;
  for_each_node(program.root, [&](const Node& node) {
    is_needed = is_needed || (takes_place(node) && is_it(&node[0]));
  });
  if (is_needed) return;
  replace(program.root, declaration.id, {});
  change_each_node(program.root, [&](Node& node) {
    if (node.kind == Kind::variable && is_it(&node)) node = declaration[0];
  });
}

void drop_parameter(Program& program, Bits function, Bits parameter) {
  std::optional<std::ptrdiff_t> position;
  change_each_node(program.root, [&](Node& node) {
    if (node.number != function) return;
    if (node.kind == Kind::function) {
      std::vector<Node>& parameters = node[0].children;
      const auto found = std::ranges::find(parameters, parameter, &Node::number);
      if (found == parameters.end()) return;
      position = found - parameters.begin();
      parameters.erase(found);
    } else if (node.kind == Kind::call && position) {
      node.children.erase(node.children.begin() + 1 + *position);
    }
  });
}

/// For a function with one call, whose only `return` is its last statement.
void move_to_caller(Program& program, Bits number) {
  const auto found = std::ranges::find_if(program.root.children, [&](const Node& node) {
    return node.kind == Kind::function && node.number == number;
  });
  if (found == program.root.children.end()) return;
  Node function = std::exchange(*found, {});
  if (function[1].is_empty() || function[1].children.back().kind != Kind::give_back) return;
  change_each_node(program.root, [&](Node& call) {
    if (call.kind != Kind::call || call.number != number) return;
    for (std::size_t i = 0; i < function[0].children.size(); ++i)
      function[0][i].children = {call[i + 1]};
    Node& last = function[1].children.back();
    last = call[0].is_empty() ? Node{} : Node{Kind::assign, {}, 0, {call[0], last[0]}};
    call = block(function.children);
  });
}

void offer_for_function(const Program& program, const Node& function, Offers& offers) {
  const Bits number = function.number;
  if (number == the_kernel) return;
  for (const Node& parameter : function[0].children) {
    offers.add(weight_of(parameter), [number, which = parameter.number](Program& edited) {
      drop_parameter(edited, number, which);
    });
  }
  if (count_nodes(program.root, Kind::call, number) == 1 &&
      count_nodes(function, Kind::give_back) == 1) {
    offers.add(weight_of(function) / 2, [=](Program& edited) { move_to_caller(edited, number); });
  }
}

void offer_for_statement(const Program& program, const Node& node, Offers& offers) {
  if (node.kind == Kind::block) return offer_halves(node, offers);
  offers.replace_by({});
  switch (node.kind) {
    case Kind::branch:
      offers.replace_by(node[1]);
      if (!node[2].is_empty()) offers.replace_by(node[2]);
      return offers.change([](Node& branch) { branch[2] = {}; });
    case Kind::loop:
      offers.replace_by(block({node[0], node[3]}));
      return offers.replace_by(block({node[0], {Kind::branch, {}, 0, {node[1], node[3], {}}}}));
    case Kind::dispatch:
      for (const Node& label : std::span(node.children).subspan(1)) {
        Node work = label[0];
        std::erase_if(work.children, [](const Node& step) { return step.kind == Kind::leave; });
        offers.replace_by(work);
        const Node is_chosen = operation("equal", {node[0], literal({u32}, label.number)});
        offers.replace_by({Kind::branch, {}, 0, {is_chosen, work, {}}});
      }
      return;
    case Kind::declare:
      offers.change([](Node& declaration) { declaration.is_volatile = false; });
      if (node.children.empty() || node.type.is_aggregate()) return;
      return offers.add(weight_of(Node{Kind::declare}),
                        [node](Program& edited) { substitute(edited, node); });
    case Kind::assign:
      return offers.change([](Node& assignment) { assignment.primitive = nullptr; });
    case Kind::barrier:
      return offers.change([](Node& barrier) { barrier.number = local_fence; });
    case Kind::call:
      if (node[0].is_empty()) return;
      offers.change([](Node& call) { call[0] = {}; });
      if (!node[0].type.is_number()) return;
      return offers.replace_by({Kind::assign, {}, 0, {node[0], literal(node[0].type, 0)}});
    case Kind::atomic:
    case Kind::collective:
      offers.replace_by({Kind::assign, {}, 0, node.children});
      if (node.kind == Kind::collective) offers.replace_by({Kind::barrier, {}, local_fence});
      return;
    case Kind::function:
      return offer_for_function(program, node, offers);
    default:
      return;
  }
}

void add_statement_edits(const Program& program, const Node& node, std::vector<Edit>& edits) {
  if (!node.is_statement()) return;
  Offers offers(node, edits);
  offer_for_statement(program, node, offers);
  for (const Node& child : node.children) {
    const bool is_parameter_list = node.kind == Kind::function && &child == &node[0];
    if (!is_parameter_list) add_statement_edits(program, child, edits);
  }
}

/// The nearest parts of `node` that can stand for a value of `type`.
void offer_parts(const Node& node, const Type& type, Offers& offers) {
  for (const Node& part : node.children) {
    if (part.type == type) {
      offers.replace_by(part);
      continue;
    }
    if (part.type.is_scalar() && type.is_number())
      offers.replace_by(operation("cast", {part}, type));
    offer_parts(part, type, offers);
  }
}

void offer_for_value(const Node& node, const Results& results, Offers& offers) {
  const auto sample = results.samples.find(node.id);
  const Bits seen = sample == results.samples.end() ? 0 : sample->second;
  const Bits one = from_double(node.type.scalar, 1);
  offers.replace_by(literal(node.type, seen));
  if (seen != one) offers.replace_by(literal(node.type, one));
  if (node.type == Type{u32} && node.kind != Kind::literal) {
    offers.replace_by(query(Query::me));
    if (!node.children.empty()) offers.replace_by({Kind::variable, {u32}, n_variable});
  }
  offer_parts(node, node.type, offers);
}

void add_expression_edits(const Node& node, bool is_place, const Results& results,
                          std::vector<Edit>& edits) {
  if (!node.is_statement() && !is_place) {
    Offers offers(node, edits);
    if (node.type.is_number()) offer_for_value(node, results, offers);
    if (node.type.points_into && node.kind == Kind::choice) offer_parts(node, node.type, offers);
  }
  const bool starts_with_place = takes_place(node) || (node.kind == Kind::swizzle && is_place);
  for (const Node& child : node.children)
    add_expression_edits(child, starts_with_place && &child == &node[0], results, edits);
}

void drop_unused(Node& node, const Node& root) {
  const auto nothing_names_it = [&](Kind user) {
    return count_nodes(root, user, node.number) == 0;
  };
  if (node.kind == Kind::declare && nothing_names_it(Kind::variable)) node = {};
  if (node.kind == Kind::region && nothing_names_it(Kind::go_to)) node = Node(node[0]);
  if (node.kind == Kind::function) {
    if (node.number == the_kernel || !nothing_names_it(Kind::call))
      return drop_unused(node[1], root);
    node = {};
  }
  for (Node& child : node.children)
    drop_unused(child, root);
}

}  // namespace

int weight_of(const Program& program) {
  const Shape& shape = program.shape;
  return weight_of(program.root) + shape.dimensions() +
         static_cast<int>(shape.size() + shape.groups + program.options.size());
}

std::vector<Edit> statement_edits(const Program& program) {
  std::vector<Edit> edits;
  add_statement_edits(program, program.root, edits);
  return edits;
}

std::vector<Edit> expression_edits(const Program& program, const Results& results) {
  std::vector<Edit> edits;
  add_expression_edits(program.root, false, results, edits);
  return edits;
}

std::vector<Edit> launch_edits(const Program& program) {
  std::vector<Edit> edits;
  const Node nowhere;
  Offers offers(nowhere, edits);
  offers.add(max_items, [](Program& edited) { edited.shape.groups = 1; });
  for (const std::size_t size :
       {std::size_t{2}, std::size_t{4}, std::size_t{8}, std::size_t{16}, program.shape.size()}) {
    offers.add(max_group_size - static_cast<int>(size), [size](Program& edited) {
      if (size <= edited.shape.size()) edited.shape.group = {size, 1, 1};
    });
  }
  for (const std::string& option : program.options) {
    // The version of the language decides what is legal.
    if (!option.starts_with("-cl-std"))
      offers.add(0, [option](Program& edited) { std::erase(edited.options, option); });
  }
  return edits;
}

void drop_unused(Program& program) {
  for (int before = 0; before != weight_of(program.root);) {
    before = weight_of(program.root);
    drop_unused(program.root, program.root);
  }
}

}  // namespace ref::fuzz

#include "reference/fuzz/printer.hpp"

#include "reference/fuzz/primitives.hpp"
#include "reference/fuzz/spelling.hpp"

namespace ref::fuzz {
namespace {

using std::string;

class Printer {
 public:
  Printer(const Shape& shape, const string& suffix) : shape_(shape), spell_(suffix) {}

  string text_of(const Node& root) {
    print(root);
    return spell_.definitions() + text_;
  }

 private:
  void line(const string& text) { text_ += string(2 * depth_, ' ') + text + '\n'; }
  void print(const Node& statement);
  void print_inside(const Node& body);
  void print_under(const string& header, const Node& body);
  void print_loop(const Node& loop);
  void print_function(const Node& function);
  void print_queries(const Node& function);
  /// A statement that fits a line, without its semicolon.
  string simple(const Node& statement);
  string call(const Node& statement);

  Shape shape_;
  Spelling spell_;
  string text_;
  std::size_t depth_ = 0;
};

bool is_jump(const Node& node) {
  return node.kind >= Kind::go_to && node.kind <= Kind::give_back;
}

void Printer::print(const Node& node) {
  switch (node.kind) {
    case Kind::block:
      for (const Node& statement : node.children)
        print(statement);
      return;
    case Kind::branch: {
      const string header = "if (" + spell_.expression(node[0]) + ")";
      if (node[2].is_empty()) return print_under(header, node[1]);
      line(header + " {");
      print_inside(node[1]);
      return print_under("} else", node[2]);
    }
    case Kind::loop:
      return print_loop(node);
    case Kind::dispatch:
      line("switch (" + spell_.expression(node[0]) + ") {");
      ++depth_;
      for (const Node& label : std::span(node.children).subspan(1))
        print(label);
      --depth_;
      return line("}");
    case Kind::label:
      return print_under(
          node.number == default_label ? "default:" : "case " + std::to_string(node.number) + ":",
          node[0]);
    case Kind::region:
      print(node[0]);
      return line(spell_.label(node.number) + ":;");
    case Kind::function:
      return print_function(node);
    default:
      return line(simple(node) + ";");
  }
}

void Printer::print_inside(const Node& body) {
  ++depth_;
  print(body);
  --depth_;
}

void Printer::print_under(const string& header, const Node& body) {
  if (body.is_empty()) return line(header + " {}");
  if (body.children.size() == 1 &&
      (is_jump(body[0]) || body[0].kind == Kind::assign || body[0].kind == Kind::barrier)) {
    return line(header + " " + simple(body[0]) + ";");
  }
  line(header + " {");
  print_inside(body);
  line("}");
}

void Printer::print_loop(const Node& loop) {
  if (static_cast<LoopForm>(loop.number) == LoopForm::test_last) {
    line("do {");
    print_inside(loop[3]);
    return line("} while (" + spell_.expression(loop[1]) + ");");
  }
  const string start = loop[0].is_empty() ? "" : simple(loop[0][0]);
  const string condition = spell_.expression(loop[1]);
  const string step = loop[2].is_empty() ? "" : simple(loop[2][0]);
  print_under(start.empty() && step.empty()
                  ? "while (" + condition + ")"
                  : "for (" + joined({start, condition, step}, "; ") + ")",
              loop[3]);
}

void Printer::print_function(const Node& function) {
  const string name = spell_.function(function.number);
  if (function.number == the_kernel) {
    line("kernel void " + name +
         "(global uint* out, global uint* mem, global const uint* in, uint n) {");
  } else {
    const string result = spell_.type(function.type);
    std::vector<string> parameters;
    for (const Node& parameter : function[0].children)
      parameters.push_back(spell_.declarator(parameter));
    line(result + " " + name + "(" + (parameters.empty() ? "void" : joined(parameters, ", ")) +
         ") {");
  }
  ++depth_;
  print_queries(function);
  print(function[1]);
  --depth_;
  line("}");
}

/// Declares the names for a work-item's position that the function uses.
void Printer::print_queries(const Node& function) {
  const auto uses = [&](Query what) {
    return count_nodes(function, Kind::query, static_cast<Bits>(what)) != 0;
  };
  const std::size_t form = shape_.dimensions() - 1;
  constexpr std::array local_ids{
      "get_local_id(0)", "get_local_id(1) * get_local_size(0) + get_local_id(0)",
      "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + "
      "get_local_id(0)"};
  constexpr std::array sizes{"get_local_size(0)", "get_local_size(0) * get_local_size(1)",
                             "get_local_size(0) * get_local_size(1) * get_local_size(2)"};
  const bool id_needs_parts = uses(Query::id) && form != 0;
  if (uses(Query::me) || id_needs_parts) line(string("uint me = ") + local_ids.at(form) + ";");
  if (uses(Query::size) || id_needs_parts) line(string("uint size = ") + sizes.at(form) + ";");
  if (uses(Query::group)) line("uint group = get_group_id(0);");
  if (uses(Query::id))
    line(id_needs_parts ? "uint id = get_group_id(0) * size + me;" : "uint id = get_global_id(0);");
}

string Printer::simple(const Node& node) {
  switch (node.kind) {
    case Kind::declare: {
      const string declarator = spell_.declarator(node);
      return node.children.empty() ? declarator : declarator + " = " + spell_.expression(node[0]);
    }
    case Kind::assign: {
      // The operator's pattern is such as "a << b".
      const string pattern = node.primitive == nullptr ? "a  b" : node.primitive->expression;
      return spell_.expression(node[0]) + pattern.substr(1, pattern.size() - 3) + "= " +
             spell_.expression(node[1]);
    }
    case Kind::call:
      return call(node);
    case Kind::atomic:
      return "atomic_" + string(node.primitive->name) + "(&" + spell_.expression(node[0]) + ", " +
             spell_.expression(node[1]) + ")";
    case Kind::collective: {
      const Collective& function = collectives()[node.number];
      std::vector<string> arguments{spell_.expression(node[1])};
      if (function.action == collective::Action::broadcast)
        arguments.resize(1 + shape_.dimensions(), "0");
      return spell_.expression(node[0]) + " = " + string(function.name) + "(" +
             joined(arguments, ", ") + ")";
    }
    case Kind::barrier:
      if (node.number == local_fence) return "barrier(CLK_LOCAL_MEM_FENCE)";
      if (node.number == global_fence) return "barrier(CLK_GLOBAL_MEM_FENCE)";
      return "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";
    case Kind::go_to:
      return "goto " + spell_.label(node.number);
    case Kind::leave:
      return "break";
    case Kind::next_turn:
      return "continue";
    default:
      return node.children.empty() ? "return" : "return " + spell_.expression(node[0]);
  }
}

string Printer::call(const Node& statement) {
  std::vector<string> arguments;
  for (const Node& argument : std::span(statement.children).subspan(1))
    arguments.push_back(spell_.expression(argument));
  const string target = statement[0].is_empty() ? "" : spell_.expression(statement[0]) + " = ";
  return target + spell_.function(statement.number) + "(" + joined(arguments, ", ") + ")";
}

}  // namespace

string source_of(const Program& program, const string& suffix) {
  return Printer(program.shape, suffix).text_of(program.root);
}

}  // namespace ref::fuzz

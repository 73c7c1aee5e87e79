#include "reference/fuzz/spelling.hpp"

#include <charconv>

#include "reference/fuzz/primitives.hpp"

namespace ref::fuzz {
namespace {

using std::string;
using std::to_string;

string qualifier(Space space) {
  constexpr std::array names{"private ", "local ", "global ", "constant ", ""};
  return names.at(static_cast<std::size_t>(space));
}

template <class Number, class Format>
string digits(Number number, Format format) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.begin(), text.end(), number, format).ptr};
}

string scalar_literal(Scalar type, Bits bits) {
  if (type.is_float()) {
    const string text = digits(to_double(type, bits), std::chars_format::fixed);
    return text + (text.find('.') == string::npos ? ".0f" : "f");
  }
  const string suffix = string(type.is_signed ? "" : "u") + (type.bits == 64 ? "L" : "");
  const auto value = static_cast<std::int64_t>(type.wrap(bits));
  if (type.bits < 32) return "(" + string(type.name) + ")" + to_string(value);
  if (!type.is_signed) return (bits < 1024 ? to_string(bits) : "0x" + digits(bits, 16)) + suffix;
  if (value == type.least()) return type.bits == 32 ? "INT_MIN" : "LONG_MIN";
  return to_string(value) + suffix;
}

string components(const Node& swizzle) {
  const int from = swizzle[0].type.width;
  const bool has_letters = from <= 4 && swizzle.type.width <= 4;
  string text = has_letters ? "." : ".s";
  for (int position = 0; position < swizzle.type.width; ++position)
    text += (has_letters ? "xyzw" : "0123456789abcdef")[swizzle.number >> (4 * position) & 0xF];
  return text;
}

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

}  // namespace

string joined(const std::vector<string>& parts, std::string_view separator) {
  string text;
  for (const string& part : parts)
    text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

Spelling::Binding Spelling::binding_of(const Node& node) {
  switch (node.kind) {
    case Kind::choice:
      return Binding::infix;
    case Kind::operation:
      if (node.primitive->expression.ends_with(')')) return Binding::postfix;
      return node.children.size() == 1 ? Binding::prefix : Binding::infix;
    case Kind::literal:
    case Kind::compose:
    case Kind::address:
    case Kind::pointee:
      return Binding::prefix;
    default:
      return Binding::postfix;
  }
}

string Spelling::operand(const Node& node, Binding loosest) {
  const string text = expression(node);
  return binding_of(node) > loosest ? "(" + text + ")" : text;
}

string Spelling::expression(const Node& node) {
  switch (node.kind) {
    case Kind::literal:
      return literal(node);
    case Kind::variable:
      return variables_.at(node.number);
    case Kind::query:
      return std::array{"me", "id", "size", "group"}.at(node.number);
    case Kind::operation:
      return operation(node);
    case Kind::choice: {
      string text = operand(node[0], Binding::prefix) + " ? ";
      text += operand(node[1], Binding::prefix) + " : ";
      text += operand(node[2], Binding::prefix);
      const bool is_promoted = node.type.is_scalar() && node.type.scalar.bits < 32;
      return is_promoted ? "(" + type(node.type) + ")(" + text + ")" : text;
    }
    case Kind::compose:
      if (node.type.is_aggregate()) return "{" + list(node.children) + "}";
      return "(" + type(node.type) + ")(" + list(node.children) + ")";
    case Kind::swizzle:
      return operand(node[0], Binding::postfix) + components(node);
    case Kind::index:
      return operand(node[0], Binding::postfix) + "[" + expression(node[1]) + "]";
    case Kind::member:
      if (node[0].kind == Kind::pointee)
        return operand(node[0][0], Binding::postfix) + "->m" + to_string(node.number);
      return operand(node[0], Binding::postfix) + ".m" + to_string(node.number);
    case Kind::address: {
      const string cast =
          node.type.points_into == Space::generic ? "(" + type(node.type) + ")" : "";
      return cast + (node[0].type.length == 0 ? "&" : "") + expression(node[0]);
    }
    default:
      return "*" + operand(node[0], Binding::postfix);
  }
}

string Spelling::operation(const Node& node) {
  const string& pattern = node.primitive->expression;
  // An argument needs no parentheses, and the operand of a sign or a cast needs most.
  constexpr std::array loosest_operand{Binding::infix, Binding::postfix, Binding::prefix};
  const Binding loosest = loosest_operand.at(static_cast<std::size_t>(binding_of(node)));
  // A compiler takes (int2)(v).x for a component of the literal (int2)(v).
  const bool has_suffix =
      node[0].kind == Kind::swizzle || node[0].kind == Kind::index || node[0].kind == Kind::member;
  if (node.type.width > 1 && has_suffix && pattern == "(" + type(node.type) + ")a")
    return "(" + type(node.type) + ")(" + expression(node[0]) + ")";
  string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const bool is_operand = pattern[at] >= 'a' && pattern[at] <= 'c' &&
                            (at == 0 || !is_word_character(pattern[at - 1])) &&
                            !is_word_character(pattern[at + 1]);
    text += is_operand ? operand(node[pattern[at] - 'a'], loosest) : string(1, pattern[at]);
  }
  return text;
}

string Spelling::literal(const Node& node) {
  const string text = scalar_literal(node.type.scalar, node.number);
  if (node.type.width == 1) return text;
  return "(" + type(node.type) + ")(" + text.substr(text.find(')') + 1) + ")";
}

string Spelling::list(const std::vector<Node>& nodes) {
  std::vector<string> parts;
  for (const Node& node : nodes)
    parts.push_back(expression(node));
  return joined(parts, ", ");
}

string Spelling::type(const Type& type) {
  const string base =
      type.record ? record(*type.record)
                  : string(type.scalar.name) + (type.width == 1 ? "" : to_string(type.width));
  return type.points_into ? qualifier(*type.points_into) + base + "*" : base;
}

string Spelling::declarator(const Type& of, const string& name) {
  return type(of) + " " + name + (of.length == 0 ? "" : "[" + to_string(of.length) + "]");
}

string Spelling::declarator(const Node& declaration) {
  const Space space = declaration.space;
  const string& called = variables_[declaration.number] =
      space == Space::constant ? name("table", declaration.number) + suffix_
      : space == Space::local  ? name("cells", declaration.number)
                               : name(declaration.type.points_into ? "p" : "v", declaration.number);
  return (space == Space::private_memory ? "" : qualifier(space)) +
         (declaration.is_volatile ? "volatile " : "") + declarator(declaration.type, called);
}

string Spelling::record(const Record& record) {
  if (const auto known = records_.find(&record); known != records_.end()) return known->second;
  string fields;
  for (std::size_t field = 0; field < record.fields.size(); ++field)
    fields += declarator(record.fields[field], "m" + to_string(field)) + "; ";
  const string called = "T" + to_string(records_.size() + 1) + suffix_;
  definitions_ += string("typedef ") + (record.is_union ? "union" : "struct") + " { " + fields +
                  "} " + called + ";\n";
  return records_[&record] = called;
}

string Spelling::function(Bits number) {
  return (number == the_kernel ? "k" : name("f", number)) + suffix_;
}

string Spelling::name(const string& stem, Bits number) {
  std::map<Bits, std::size_t>& known = ordinals_[stem];
  const std::size_t next = known.size() + 1;
  return stem + to_string(known.try_emplace(number, next).first->second);
}

}  // namespace ref::fuzz

#include "utest/suites/vload/forms.hpp"

#include <fmt/format.h>

namespace utest::vload {
namespace {

using Kind = ValueType::Kind;

std::string width_suffix(std::size_t width) {
  return width == 1 ? "" : std::to_string(width);
}

std::vector<Form> make_forms() {
  const Element half{"half", Kind::floating, 2, {needs::fp16()}};
  const Element single{"float", Kind::floating, 4};
  const Element double_{"double", Kind::floating, 8, {needs::fp64()}};
  const std::vector<Element> elements = {
      {"char", Kind::signed_integer, 1},
      {"uchar", Kind::unsigned_integer, 1},
      {"short", Kind::signed_integer, 2},
      {"ushort", Kind::unsigned_integer, 2},
      {"int", Kind::signed_integer, 4},
      {"uint", Kind::unsigned_integer, 4},
      {"long", Kind::signed_integer, 8, {needs::int64()}},
      {"ulong", Kind::unsigned_integer, 8, {needs::int64()}},
      half,
      single,
      double_,
  };
  const std::vector<Rounding> roundings = {
      {"", CL_HALF_RTE},    {"rte", CL_HALF_RTE}, {"rtz", CL_HALF_RTZ},
      {"rtp", CL_HALF_RTP}, {"rtn", CL_HALF_RTN},
  };
  const std::vector<Builtin> builtins = {
      {.name = "vload",
       .direction = Direction::load,
       .rule = "vloadn returns the n elements at p + offset * n, which need only the alignment of "
               "one element."},
      {.name = "vstore",
       .direction = Direction::store,
       .rule = "vstoren writes n elements, and nothing else, to p + offset * n, which needs only "
               "the alignment of one element."},
      {.name = "vload_half",
       .direction = Direction::load,
       .converts = true,
       .rule = "vload_halfn converts the n halves at p + offset * n to float, without loss."},
      {.name = "vloada_half",
       .direction = Direction::load,
       .converts = true,
       .aligned = true,
       .rule = "vloada_halfn converts the n halves at p + offset * n (offset * 4 if n is 3) to "
               "float, without loss."},
      {.name = "vstore_half",
       .direction = Direction::store,
       .converts = true,
       .rule = "vstore_halfn rounds correctly in its mode, by default to nearest even, and writes "
               "n halves, and nothing else, to p + offset * n."},
      {.name = "vstorea_half",
       .direction = Direction::store,
       .converts = true,
       .aligned = true,
       .rule = "vstorea_halfn rounds correctly in its mode, by default to nearest even, and writes "
               "one vector, and nothing else, to p + offset * n (offset * 4 if n is 3)."},
  };

  std::vector<Form> table;
  for (const Builtin& builtin : builtins) {
    const std::string stem = "vload." + builtin.name;
    if (!builtin.converts) {
      for (const Element& element : elements)
        table.push_back({stem + "." + element.name, stem, builtin, element, element});
    } else if (builtin.direction == Direction::load) {
      table.push_back({stem, "vload.half_loads", builtin, half, single});
    } else {
      for (const Element& source : {single, double_}) {
        const std::string batch = stem + "." + source.name;
        for (const Rounding& rounding : roundings) {
          const std::string mode = rounding.suffix.empty() ? "default" : rounding.suffix;
          table.push_back({batch + "." + mode, batch, builtin, half, source, rounding});
        }
      }
    }
  }
  return table;
}

}  // namespace

std::vector<std::size_t> Form::widths() const {
  if (builtin.converts && !builtin.aligned) return {1, 2, 3, 4, 8, 16};
  return {2, 3, 4, 8, 16};
}

std::size_t Form::stride(std::size_t width) const {
  return builtin.aligned && width == 3 ? 4 : width;
}

std::string Form::function(std::size_t width) const {
  const std::string name = builtin.name + width_suffix(width);
  return rounding.suffix.empty() ? name : fmt::format("{}_{}", name, rounding.suffix);
}

std::string Form::vector_type(std::size_t width) const {
  return in_lanes.name + width_suffix(width);
}

const std::vector<Form>& forms() {
  static const std::vector<Form> table = make_forms();
  return table;
}

std::vector<Space> spaces_of(const Form& form) {
  std::vector<Space> spaces = {
      {"global", Region::global, "global"},
      {"local", Region::local, "local"},
      {"private", Region::private_, "private"},
  };
  if (!form.is_store()) spaces.push_back({"constant", Region::constant, "constant"});
  spaces.push_back({"generic_global", Region::global, ""});
  spaces.push_back({"generic_local", Region::local, ""});
  spaces.push_back({"generic_private", Region::private_, ""});
  return spaces;
}

}  // namespace utest::vload

// Typed tests in groups of their own: one that passes, one that fails and one that is skipped.
#include "utest/test.hpp"

namespace {

void own_kernel(utest::Test& t) {
  const std::string text = utest::load_source("increment.cl").text;
  t.expect(text.starts_with("// The other vendor's"), "the kernel is this folder's");
}

void fail(utest::Test& t) {
  t.expect(false, "this is planted");
}

const utest::Register passing{{.name = "acme.own_kernel"}, own_kernel};
// Its last part is the name of the passing group, which must not select it.
const utest::Register failing{{.name = "failing.acme"}, fail};
const utest::Register skipped{
    {.name = "skipped.extension", .needs = {utest::needs::extension("cl_acme_absent")}}, fail};

}  // namespace

#include <bit>

#include "utest/test.hpp"

using namespace utest;

static void count_wraps(Test& t) {
  const cl::Kernel kernel = t.kernel("rotate.cl", "rotate_by");
  for (const std::size_t items : {1, 63}) {
    t.subcase("items", items, [&] {
      const cl_uint value = 0x8000'0001;
      const std::vector<cl_uint> counts = t.random().integers<cl_uint>(items);
      Buffer<cl_uint> input = t.input(counts);
      Buffer<cl_uint> results = t.output<cl_uint>(items);
      t.run(kernel, {items}, {input, results, value});

      std::vector<cl_uint> expected;
      for (const cl_uint count : counts)
        expected.push_back(std::rotl(value, int(count % 32)));
      t.expect_equal(results.read(), expected, {"the rotated values"});
    });
  }
}

static const Register test{
    {.name = "example.rotate.count_wraps", .rule = "rotate takes its count modulo 32."},
    count_wraps};

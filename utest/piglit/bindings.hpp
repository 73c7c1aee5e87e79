// The objects behind the arguments of one launch.
#pragma once

#include <map>
#include <vector>

#include "utest/piglit/test_file.hpp"
#include "utest/test.hpp"

namespace utest::piglit {

class Bindings {
 public:
  Bindings(Test& t, cl::Kernel kernel) : test_(&t), kernel_(std::move(kernel)) {}

  void bind_input(const KernelArgument& input);
  /// Does nothing for a buffer that is already bound as an input.
  void bind_output(const KernelArgument& output);

  /// Throws a Failure if the kernel wrote outside a buffer.
  void check_guards() const;
  [[nodiscard]] Bytes read(const KernelArgument& output) const;

 private:
  void bind_null(const KernelArgument& input);
  void bind_buffer(cl_uint index, const Bytes& content);
  void bind_image(const KernelArgument& argument, Role role, const Bytes& pixels);
  void bind_sampler(const KernelArgument& input);

  Test* test_;
  cl::Kernel kernel_;
  std::map<cl_uint, RawBuffer> buffers_;
  std::map<cl_uint, Image> images_;
  std::vector<cl::Sampler> samplers_;
};

}  // namespace utest::piglit

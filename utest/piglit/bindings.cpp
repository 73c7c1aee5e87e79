#include "utest/piglit/bindings.hpp"

#include "utest/piglit/judge.hpp"

namespace utest::piglit {
namespace {

using Kind = KernelArgument::Kind;
using Fill = KernelArgument::Fill;

Bytes content_of(Test& t, const KernelArgument& input) {
  if (input.fill == Fill::random) return t.random().integers<std::uint8_t>(input.size_in_bytes());
  Bytes content(input.size_in_bytes());
  for (std::size_t lane = 0; lane < input.lane_count(); ++lane) {
    const std::uint64_t bits = input.bits_of(lane);
    std::memcpy(&content[input.offset_of(lane)], &bits, input.type.scalar.size);
  }
  return content;
}

}  // namespace

void Bindings::bind_input(const KernelArgument& input) {
  if (input.kind == Kind::sampler) return bind_sampler(input);
  if (input.fill == Fill::null) return bind_null(input);
  const Bytes content = content_of(*test_, input);
  if (input.kind == Kind::buffer) return bind_buffer(input.index, content);
  if (input.kind == Kind::image) return bind_image(input, Role::input, content);
  kernel_.setArg(input.index, content.size(), content.data());
}

void Bindings::bind_output(const KernelArgument& output) {
  if (buffers_.contains(output.index)) return;
  if (output.kind == Kind::image) return bind_image(output, Role::output, poison_for(output));
  bind_buffer(output.index, poison_for(output));
}

/// NULL is local memory or a null pointer, and only the kernel knows which. A global pointer
/// refuses any size but that of a handle. Files count on local memory being no smaller than one.
void Bindings::bind_null(const KernelArgument& input) {
  const std::size_t size = input.size_in_bytes();
  if (size > sizeof(cl_mem) &&
      clSetKernelArg(kernel_(), input.index, size, nullptr) == CL_SUCCESS) {
    test_->require(needs::local_memory(size));
    return;
  }
  kernel_.setArg(input.index, sizeof(cl_mem), nullptr);
}

/// A kernel may write to an arg_in and read an arg_out, so every buffer allows both.
void Bindings::bind_buffer(cl_uint index, const Bytes& content) {
  RawBuffer& buffer =
      buffers_.try_emplace(index, test_->device(), Role::in_out, content.size()).first->second;
  buffer.write_bytes(std::as_bytes(std::span(content)));
  Argument(buffer).bind(kernel_, index);
}

void Bindings::bind_image(const KernelArgument& argument, Role role, const Bytes& pixels) {
  Image image(test_->device(), role, argument.image, std::as_bytes(std::span(pixels)));
  Argument(image).bind(kernel_, argument.index);
  images_.emplace(argument.index, std::move(image));
}

void Bindings::bind_sampler(const KernelArgument& input) {
  test_->require(needs::images());
  const SamplerState& state = input.sampler;
  cl_int status = status_not_written;
  // Deprecated, but the only form that every version has.
  cl_sampler handle = clCreateSampler(test_->context()(), state.normalized_coords, state.addressing,
                                      state.filter, &status);
  check_call(status, "clCreateSampler");
  Argument(samplers_.emplace_back(handle)).bind(kernel_, input.index);
}

void Bindings::check_guards() const {
  for (const auto& [index, buffer] : buffers_) {
    try {
      buffer.after_launch();
    } catch (const Failure& failure) {
      Finding finding = failure.finding();
      finding.subject += ", argument " + std::to_string(index);
      throw Failure(std::move(finding));
    }
  }
}

Bytes Bindings::read(const KernelArgument& output) const {
  if (output.kind == Kind::image) return images_.at(output.index).read();
  Bytes content(output.size_in_bytes());
  buffers_.at(output.index).read_bytes(std::as_writable_bytes(std::span(content)));
  return content;
}

}  // namespace utest::piglit

// Makes the operands of a command from the table, and checks what it did to them.
#include <algorithm>

#include "utest/query.hpp"
#include "utest/suites/event/commands.hpp"

namespace utest::event {
namespace {

constexpr std::size_t size = Operands::size;
constexpr std::size_t side = Operands::side;
constexpr std::size_t row_size = Operands::row_size;
constexpr cl::array<std::size_t, 3> origin{0, 0, 0};
constexpr cl::array<std::size_t, 3> whole_image{side, side, 1};

bool is_on_device(Place place) {
  return place == Place::buffer || place == Place::image;
}

cl::Memory make_memory(Device& device, Place place, Bytes content) {
  if (place != Place::image) return buffer_with(device, content);
  const cl::ImageFormat format(CL_RGBA, CL_UNSIGNED_INT8);
  return cl::Image2D(device.context(), CL_MEM_COPY_HOST_PTR, format, side, side, 0, content.data());
}

void need_native_kernels(Test& t) {
  const auto kinds = device_value<cl_bitfield>(t, CL_DEVICE_EXECUTION_CAPABILITIES);
  need((kinds & CL_EXEC_NATIVE_KERNEL) != 0, "native kernels");
}

std::uint8_t* mapped_row(const Operands& operands, std::size_t row) {
  return static_cast<std::uint8_t*>(operands.mapping) + row * operands.mapped_pitch;
}

}  // namespace

Transfer::Transfer(Test& t, const CommandKind& kind, Device& device)
    : kind_(kind),
      device_(device),
      expected_(t.random().integers<std::uint8_t>(size)),
      produced_(t.random().integers<std::uint8_t>(size)),
      spare_(t, device) {
  if (kind.code == Code::native_kernel) need_native_kernels(t);
  if (kind.source == Place::pattern) {
    for (std::size_t i = 4; i < size; ++i)
      expected_[i] = expected_[i % 4];
  }
  operands_.source = make_memory(device, kind.source, expected_);
  operands_.target = make_memory(device, kind.target, Bytes(size, poison_patterns[1]));
  if (!is_on_device(kind.source)) std::ranges::copy(expected_, operands_.host.data());
  if (kind.source == Place::mapping) map_and_fill_target();
  if (kind.code == Code::kernel) {
    operands_.kernel = cl::Kernel(device.build(load_source("event/event_work.cl")), "copy_words");
    set_arguments(operands_.kernel, {operands_.source, operands_.target, cl_uint{size / 4}});
  }
}

void Transfer::map_and_fill_target() {
  const cl::CommandQueue& queue = device_.queue();
  if (kind_.target == Place::image) {
    operands_.mapping =
        queue.enqueueMapImage(cl::Image2D(operands_.target(), true), CL_TRUE, CL_MAP_WRITE, origin,
                              whole_image, &operands_.mapped_pitch, nullptr);
  } else {
    operands_.mapping = queue.enqueueMapBuffer(cl::Buffer(operands_.target(), true), CL_TRUE,
                                               CL_MAP_WRITE, 0, size);
  }
  for (std::size_t row = 0; row < side; ++row)
    std::copy_n(&expected_[row * row_size], row_size, mapped_row(operands_, row));
}

cl::Event Transfer::enqueue_producer(const cl::CommandQueue& queue, const Gate& gate) {
  if (kind_.source == Place::mapping) return spare_.write(queue, {gate.event()});

  // The command must read these bytes from its source, or else overwrite them in its target.
  const bool writes_source = is_on_device(kind_.source);
  if (writes_source) expected_ = produced_;
  cl_mem memory = writes_source ? operands_.source() : operands_.target();
  cl::Event event;
  if ((writes_source ? kind_.source : kind_.target) == Place::image) {
    check_call(clEnqueueWriteImage(queue(), memory, CL_FALSE, origin.data(), whole_image.data(), 0,
                                   0, produced_.data(), 1, gate.list(), &event()),
               "clEnqueueWriteImage");
  } else {
    check_call(clEnqueueWriteBuffer(queue(), memory, CL_FALSE, 0, size, produced_.data(), 1,
                                    gate.list(), &event()),
               "clEnqueueWriteBuffer");
  }
  return event;
}

cl::Event Transfer::enqueue(const cl::CommandQueue& queue, const std::vector<cl::Event>& after) {
  const std::vector<cl_event> list = handles_of(after);
  cl::Event event;
  check_call(try_enqueue({.queue = queue(),
                          .count = static_cast<cl_uint>(list.size()),
                          .list = list.empty() ? nullptr : list.data(),
                          .event = &event()}),
             kind_.function);
  return event;
}

Bytes Transfer::read(const cl::Memory& memory, Place place) const {
  Bytes bytes(size, poison_patterns[0]);
  const cl::CommandQueue& queue = device_.queue();
  if (place == Place::image) {
    queue.enqueueReadImage(cl::Image2D(memory(), true), CL_TRUE, origin, whole_image, 0, 0,
                           bytes.data());
  } else {
    queue.enqueueReadBuffer(cl::Buffer(memory(), true), CL_TRUE, 0, size, bytes.data());
  }
  return bytes;
}

void Transfer::expect_result(Test& t, Location where) {
  Bytes result;
  if (kind_.target == Place::host) {
    result = operands_.host.copy();
  } else if (kind_.target == Place::mapping) {
    if (!t.expect(operands_.mapping != nullptr, "a map gives a pointer", {}, where)) return;
    for (std::size_t row = 0; row < side; ++row)
      std::copy_n(mapped_row(operands_, row), row_size, std::back_inserter(result));
    device_.queue().enqueueUnmapMemObject(operands_.source, operands_.mapping);
    device_.finish();
  } else if (kind_.target == Place::unmoved) {
    result = read(operands_.source, kind_.source);
  } else {
    result = read(operands_.target, kind_.target);
  }
  t.expect_equal(result, expected_, {"the command's result"}, where);
  operands_.host.expect_guards(t, where);
}

void Transfer::expect_host_untouched(Test& t, Location where) const {
  if (kind_.target != Place::host) return;
  operands_.host.expect_equal(t, Bytes(size, poison_patterns[0]),
                              {"the target of a read that may not run"}, where);
}

}  // namespace utest::event

#include "utest/suites/ext/recorded_operands.hpp"

namespace utest::ext::recorded {
namespace {

Place random_place(Random& random, const Operands& in) {
  Place place{.offset = pixel_size * random.between(0, grid_size / pixel_size / 4)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    place.pixel[axis] = random.between(0, in.image[axis] - in.region[axis]);
    place.corner[axis] = random.between(0, 2);
  }
  place.row_pitch = in.box[0] + random.between(2, 4);
  place.slice_pitch = place.row_pitch * (in.box[1] + random.between(2, 3));
  return place;
}

}  // namespace

Store::Store(Test& t, Device& device, Kind kind, const Triple& extent)
    : device_(device), kind_(kind), extent_(extent) {
  const cl::Context& context = device.context();
  if (kind == Kind::buffer) {
    memory = cl::Buffer(context, CL_MEM_READ_WRITE, grid_size);
  } else if (kind == Kind::image) {
    t.require(needs::images());
    const cl::ImageFormat format{CL_RGBA, CL_UNSIGNED_INT8};
    if (extent == flat_image) {
      memory = cl::Image2D(context, CL_MEM_READ_WRITE, format, extent[0], extent[1]);
    } else {
      need(device_value<std::size_t>(t, CL_DEVICE_IMAGE3D_MAX_DEPTH) != 0, "3D images");
      memory = cl::Image3D(context, CL_MEM_READ_ONLY, format, extent[0], extent[1], extent[2]);
    }
  } else {
    need(t, features::svm);
    need(command_buffer_revision(t) >= 4, "cl_khr_command_buffer 0.9.4");
    pointer = static_cast<std::uint8_t*>(clSVMAlloc(context(), CL_MEM_READ_WRITE, grid_size, 0));
    if (pointer == nullptr) throw Failure({.subject = "clSVMAlloc gives memory"});
  }
}

Store::~Store() {
  if (pointer != nullptr) clSVMFree(device_.context()(), pointer);
}

void Store::write(const Bytes& bytes) const {
  const cl::CommandQueue& queue = device_.queue();
  if (kind_ == Kind::buffer) {
    queue.enqueueWriteBuffer(cl::Buffer(memory(), true), CL_TRUE, 0, grid_size, bytes.data());
  } else if (kind_ == Kind::image) {
    queue.enqueueWriteImage(cl::Image2D(memory(), true), CL_TRUE, {}, extent_, 0, 0, bytes.data());
  } else {
    copy_svm(pointer, bytes.data());
  }
  queue.finish();
}

Bytes Store::read() const {
  Bytes bytes(grid_size);
  const cl::CommandQueue& queue = device_.queue();
  if (kind_ == Kind::buffer) {
    queue.enqueueReadBuffer(cl::Buffer(memory(), true), CL_TRUE, 0, grid_size, bytes.data());
  } else if (kind_ == Kind::image) {
    queue.enqueueReadImage(cl::Image2D(memory(), true), CL_TRUE, {}, extent_, 0, 0, bytes.data());
  } else {
    copy_svm(bytes.data(), pointer);
  }
  return bytes;
}

void Store::copy_svm(void* to, const void* from) const {
  check_call(
      clEnqueueSVMMemcpy(device_.queue()(), CL_TRUE, to, from, grid_size, 0, nullptr, nullptr),
      "clEnqueueSVMMemcpy");
}

Operands random_operands(Random& random, const Triple& image) {
  Operands in{.image = image, .length = pixel_size * random.between(1, 96)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    in.region[axis] = random.between(1, (3 * image[axis] + 3) / 4);
    in.box[axis] = random.between(1, 4);
  }
  in.from = random_place(random, in);
  in.to = random_place(random, in);
  return in;
}

Triple bytes_of(Form form, const Operands& in) {
  if (form == Form::range) return {in.length, 1, 1};
  if (form == Form::pixels) return {pixel_size * in.region[0], in.region[1], in.region[2]};
  return form == Form::box ? in.box : Triple{};
}

Layout layout_of(Form form, Kind kind, const Operands& in, const Place& place) {
  const auto at = [](const Triple& origin, std::size_t element, std::size_t row,
                     std::size_t slice) {
    return Layout{origin[0] * element + origin[1] * row + origin[2] * slice, row, slice};
  };
  if (form == Form::box) return at(place.corner, 1, place.row_pitch, place.slice_pitch);
  const std::size_t image_row = pixel_size * in.image[0];
  if (kind == Kind::image) return at(place.pixel, pixel_size, image_row, image_row * in.image[1]);
  const Triple bytes = bytes_of(form, in);
  return {place.offset, bytes[0], bytes[0] * bytes[1]};
}

}  // namespace utest::ext::recorded

// The errors of the four calls that create images.
#include <algorithm>

#include "utest/mistakes.hpp"
#include "utest/suites/image/test_image.hpp"

namespace utest::image {
namespace {

/// The arguments of all four calls. Host memory and buffers are far larger than the image, so that
/// a driver which accepts a wrong pitch still stays within them.
struct Creation : Call {
  Creation(Test& test, const ImageType& type) : Call(test) { use(type); }

  void use(const ImageType& type) {
    require_type(t, type);
    size = describe(type, extent_for(type, {8, 4, 3}));
    if (type == type_1d_buffer) use_buffer(CL_MEM_READ_WRITE);
  }
  void use_buffer(cl_mem_flags buffer_flags, std::size_t bytes = 1 << 16) {
    parent = cl::Buffer(t.context(), buffer_flags, bytes);
    size.mem_object = parent();
    flags = 0;
  }
  void use_host_memory() {
    flags |= CL_MEM_COPY_HOST_PTR;
    host_ptr = memory.data();
  }

  Answer make() final {
    cl_int status = status_not_written;
    cl_mem image = create(&status);
    return answer_of<cl::Image2D>(image, status);
  }
  virtual cl_mem create(cl_int* status) = 0;

  HostBytes memory{1 << 16, 0};
  cl::Memory parent;
  cl_context context = t.context()();
  cl_mem_flags flags = CL_MEM_READ_ONLY;
  cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const cl_image_format* format_pointer = &format;
  cl_image_desc size{};
  const cl_image_desc* size_pointer = &size;
  void* host_ptr = nullptr;
  const cl_mem_properties* properties = nullptr;
};

struct CreateImage : Creation {
  explicit CreateImage(Test& test) : Creation(test, type_2d) {}
  cl_mem create(cl_int* status) override {
    return clCreateImage(context, flags, format_pointer, size_pointer, host_ptr, status);
  }
};

struct CreateImageWithProperties : Creation {
  explicit CreateImageWithProperties(Test& test) : Creation(test, type_2d) {}
  cl_mem create(cl_int* status) override {
    return clCreateImageWithProperties(context, properties, flags, format_pointer, size_pointer,
                                       host_ptr, status);
  }
};

struct CreateImage2D : Creation {
  explicit CreateImage2D(Test& test) : Creation(test, type_2d) {}
  cl_mem create(cl_int* status) override {
    return clCreateImage2D(context, flags, format_pointer, size.image_width, size.image_height,
                           size.image_row_pitch, host_ptr, status);
  }
};

struct CreateImage3D : Creation {
  explicit CreateImage3D(Test& test) : Creation(test, type_3d) {}
  cl_mem create(cl_int* status) override {
    return clCreateImage3D(context, flags, format_pointer, size.image_width, size.image_height,
                           size.image_depth, size.image_row_pitch, size.image_slice_pitch, host_ptr,
                           status);
  }
};

using Row = Mistake<Creation>;
using Rows = std::vector<Row>;
using Change = std::function<void(Creation&)>;

Change with_type(const ImageType& type) {
  return [type](Creation& c) { c.use(type); };
}

Change with_host_memory(const ImageType& type) {
  return [type](Creation& c) {
    c.use(type);
    c.use_host_memory();
  };
}

void use_unlisted_format(Creation& c) {
  const ImageType& type = *std::ranges::find(image_types, c.size.image_type, &ImageType::code);
  const std::vector<cl_image_format> listed = listed_formats(c.t, type, c.flags);
  // Each is a valid format in every version.
  for (const cl_image_format format : {cl_image_format{CL_RGB, CL_UNORM_SHORT_555},
                                       {CL_RGB, CL_UNORM_INT_101010},
                                       {CL_ARGB, CL_SNORM_INT8},
                                       {CL_RA, CL_SIGNED_INT16},
                                       {CL_INTENSITY, CL_SNORM_INT16}}) {
    c.format = format;
    if (!is_listed(listed, format)) return;
  }
  throw Skip("needs a format that the device does not list");
}

/// What all four calls refuse alike.
Rows common_rows() {
  const auto wrong_flags = [](const char* name, cl_mem_flags flags, Change prepare = {}) {
    return Row{.name = name,
               .allowed = {CL_INVALID_VALUE},
               .rule = "Flags must be known, and must not exclude each other.",
               .make = [flags](Creation& c) { c.flags |= flags; },
               .prepare = std::move(prepare)};
  };
  // No device supports a format that is not valid, so both codes apply.
  const auto wrong_format = [](const char* name, cl_image_format format) {
    return Row{.name = name,
               .allowed = {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED},
               .rule = "The channel order and the data type must be valid, and go together.",
               .make = [format](Creation& c) { c.format = format; }};
  };
  const auto wrong_pointer = [](const char* name, Change make) {
    return Row{name,
               {CL_INVALID_HOST_PTR},
               "Host memory is given if and only if a flag says to use or copy it.",
               std::move(make)};
  };
  return {
      {.name = "null_context",
       .allowed = {CL_INVALID_CONTEXT},
       .rule = "An image needs a valid context.",
       .make = [](Creation& c) { c.context = nullptr; }},
      wrong_flags("unknown_flag", unassigned_bit),
      wrong_flags("read_only_and_write_only", CL_MEM_WRITE_ONLY),
      wrong_flags("two_host_accesses", CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS),
      wrong_flags("use_and_copy", CL_MEM_USE_HOST_PTR, &Creation::use_host_memory),
      {.name = "null_format",
       .allowed = {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR},
       .rule = "An image needs a format.",
       .make = [](Creation& c) { c.format_pointer = nullptr; }},
      wrong_format("unknown_order", {unassigned_name, CL_UNORM_INT8}),
      wrong_format("unknown_data_type", {CL_RGBA, unassigned_name}),
      wrong_format("packed_type_with_wrong_order", {CL_RGBA, CL_UNORM_SHORT_565}),
      {.name = "unlisted_format",
       .allowed = {CL_IMAGE_FORMAT_NOT_SUPPORTED},
       .rule = "A format that clGetSupportedImageFormats does not list is refused.",
       .make = use_unlisted_format},
      wrong_pointer("copy_without_memory", [](Creation& c) { c.flags |= CL_MEM_COPY_HOST_PTR; }),
      wrong_pointer("use_without_memory", [](Creation& c) { c.flags |= CL_MEM_USE_HOST_PTR; }),
      wrong_pointer("memory_without_flag", [](Creation& c) { c.host_ptr = c.memory.data(); }),
  };
}

/// The current text lists no error for a descriptor whose sizes are valid.
Requirement descriptor_errors() {
  return needs::platform_before(3, 0);
}

/// Sizes and pitches that are wrong for `type`. A call with a descriptor may blame that.
Rows size_rows(const ImageType& type, const std::vector<cl_int>& allowed,
               const std::string& suffix) {
  constexpr std::array fields{&cl_image_desc::image_width, &cl_image_desc::image_height,
                              &cl_image_desc::image_depth};
  constexpr std::array field_names{"width", "height", "depth"};
  Rows rows;
  for (int axis = 0; axis < type.axes(); ++axis) {
    const bool is_layer = axis == type.geometry.dimensions;
    const auto field = is_layer ? &cl_image_desc::image_array_size : fields.at(axis);
    const std::string name = (is_layer ? "array_size" : field_names.at(axis)) + suffix;
    rows.push_back({.name = "zero_" + name,
                    .allowed = allowed,
                    .rule = "Each size that the type uses must be at least 1.",
                    .make = [field](Creation& c) { c.size.*field = 0; },
                    .prepare = with_type(type)});
    // A buffer for the widest 1D image would be too large to make.
    if (type == type_1d_buffer) continue;
    rows.push_back(
        {.name = "excessive_" + name,
         .allowed = allowed,
         .rule = "No size may exceed the device's limit for that type.",
         .make = [=](Creation& c) { c.size.*field = largest_extent(c.t, type).at(axis) + 1; },
         .prepare = with_type(type)});
  }

  const auto wrong_pitch = [&](const std::string& name, Pitches pitches, Change prepare) {
    const auto make = [pitches](Creation& c) {
      c.size.image_row_pitch = pitches.row;
      c.size.image_slice_pitch = pitches.slice;
    };
    rows.push_back({.name = name + suffix,
                    .allowed = allowed,
                    .rule = "A pitch needs host memory, must hold a row or a slice, and must be a "
                            "multiple of the element size or of the row pitch.",
                    .make = make,
                    .prepare = std::move(prepare)});
    if (std::ranges::count(allowed, CL_INVALID_IMAGE_DESCRIPTOR) != 0)
      rows.back().needs = {descriptor_errors()};
  };
  constexpr std::size_t row = 32;
  if (type == type_2d || type == type_3d) {
    wrong_pitch("row_pitch_without_memory", {row}, with_type(type));
    wrong_pitch("short_row_pitch", {row - 4}, with_host_memory(type));
    wrong_pitch("row_pitch_splits_element", {row + 2}, with_host_memory(type));
  }
  if (type.has_slices()) {
    const std::size_t slice = type == type_1d_array ? 2 * row : 4 * row;
    const Pitches too_short =
        type == type_1d_array ? Pitches{2 * row, row} : Pitches{row, slice - row};
    wrong_pitch("slice_pitch_without_memory", {0, slice}, with_type(type));
    wrong_pitch("short_slice_pitch", too_short, with_host_memory(type));
    wrong_pitch("slice_pitch_splits_row", {row, slice + 4}, with_host_memory(type));
  }
  return rows;
}

Rows operator+(Rows rows, const Rows& more) {
  rows.insert(rows.end(), more.begin(), more.end());
  return rows;
}

/// Revisions of the text disagree on which of these a wrong descriptor gets.
const std::vector<cl_int> size_or_descriptor{CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR};

Rows descriptor_rows() {
  const auto wrong = [](const char* name, const char* rule, Change make, Change prepare = {}) {
    return Row{.name = name,
               .allowed = size_or_descriptor,
               .rule = rule,
               .make = std::move(make),
               .needs = {descriptor_errors()},
               .prepare = std::move(prepare)};
  };
  Row mip_levels = wrong("mip_levels", "Without cl_khr_mipmap_image, num_mip_levels must be 0.",
                         [](Creation& c) { c.size.num_mip_levels = 2; });
  mip_levels.needs.push_back(
      {"a device without cl_khr_mipmap_image", [](const Capabilities& device) {
         return !device.extensions.contains("cl_khr_mipmap_image");
       }});
  return {
      wrong("null_descriptor", "An image needs a descriptor.",
            [](Creation& c) { c.size_pointer = nullptr; }),
      wrong("type_of_buffer", "The type must be one of an image.",
            [](Creation& c) { c.size.image_type = CL_MEM_OBJECT_BUFFER; }),
      wrong("samples", "num_samples must be 0.", [](Creation& c) { c.size.num_samples = 2; }),
      mip_levels,
  };
}

Rows parent_rows() {
  const auto conflict = [](const char* name, cl_mem_flags of_buffer, cl_mem_flags of_image) {
    return Row{
        .name = name,
        .allowed = {CL_INVALID_VALUE},
        .rule = "An image may not allow more than its buffer, nor have flags for host memory.",
        .make = [of_image](Creation& c) { c.flags = of_image; },
        .prepare =
            [of_buffer](Creation& c) {
              c.use(type_1d_buffer);
              c.use_buffer(of_buffer);
            }};
  };
  const auto from_buffer_2d = [](Creation& c) {
    c.use_buffer(CL_MEM_READ_WRITE, 1 << 20);
    c.size.image_row_pitch = 4 * aligned_width(c.t, c.size.image_width);
  };
  const auto from_image = [](Creation& c) {
    c.parent = create_image(c.t.context(), c.flags, c.format, c.size);
    c.size.mem_object = c.parent();
    c.format.image_channel_order = CL_sRGBA;
    require_format(c.t, type_2d, c.format);
  };
  const std::vector<cl_int> format_or_descriptor{CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                                                 CL_INVALID_IMAGE_DESCRIPTOR};
  return {
      conflict("reads_write_only_buffer", CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY),
      conflict("reads_and_writes_write_only_buffer", CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE),
      conflict("writes_read_only_buffer", CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY),
      conflict("reads_and_writes_read_only_buffer", CL_MEM_READ_ONLY, CL_MEM_READ_WRITE),
      conflict("host_reads_host_write_only_buffer", CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY),
      conflict("host_writes_host_read_only_buffer", CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY),
      conflict("host_reads_no_access_buffer", CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY),
      conflict("host_writes_no_access_buffer", CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY),
      conflict("alloc_host_ptr_with_buffer", CL_MEM_READ_WRITE, CL_MEM_ALLOC_HOST_PTR),
      {.name = "buffer_too_small",
       .allowed = size_or_descriptor,
       .rule = "The elements of a 1D image buffer must fit into its buffer.",
       .make = [](Creation& c) { c.use_buffer(CL_MEM_READ_WRITE, 4 * c.size.image_width - 1); },
       .prepare = with_type(type_1d_buffer)},
      {.name = "misaligned_pitch_in_buffer",
       .allowed = format_or_descriptor,
       .rule = "The row pitch of a 2D image from a buffer is a multiple of the device's alignment.",
       .make =
           [](Creation& c) {
             // With that extension, each format has an alignment of its own.
             need(aligned_width(c.t, 1) > 1 &&
                      !c.t.capabilities().extensions.contains("cl_ext_image_requirements_info"),
                  "one pitch alignment, of more than one element");
             c.size.image_row_pitch += 4;
           },
       .needs = {images_2d_from_buffers()},
       .prepare = from_buffer_2d},
      {.name = "view_of_other_size",
       .allowed = {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_IMAGE_DESCRIPTOR,
                   CL_INVALID_IMAGE_SIZE},
       .rule = "An image that is created from another must have its size.",
       .make = [](Creation& c) { --c.size.image_height; },
       .needs = {images_2d_from_images(), descriptor_errors()},
       .prepare = from_image},
      {.name = "view_in_unrelated_order",
       .allowed = format_or_descriptor,
       .rule = "An image that is created from another must have a compatible channel order.",
       .make = [](Creation& c) { c.format.image_channel_order = CL_BGRA; },
       .needs = {images_2d_from_images(), descriptor_errors()},
       .prepare = from_image},
  };
}

template <class SomeCall>
void register_rows(const EntryPointInfo& info, const Rows& rows) {
  for (const Row& row : rows) {
    register_mistake(
        info, [](Test& t) { return std::make_unique<SomeCall>(t); }, for_any_call(row),
        Location::here());
  }
}

const RegisterLater creation_tests{[] {
  Rows rows = common_rows() + descriptor_rows() + parent_rows();
  for (const ImageType& type : image_types)
    rows = rows + size_rows(type, size_or_descriptor, "_" + std::string(type.name));
  register_rows<CreateImage>({"image.create_image", "clCreateImage", image_needs()}, rows);

  static constexpr std::array<cl_mem_properties, 3> unknown_property{unassigned_name, 1, 0};
  const Row wrong_property{.name = "unknown_property",
                           .allowed = {CL_INVALID_PROPERTY},
                           .rule = "Each property must be one that the driver supports.",
                           .make = [](Creation& c) { c.properties = unknown_property.data(); }};
  register_rows<CreateImageWithProperties>(
      {"image.create_image_with_properties", "clCreateImageWithProperties",
       image_needs({needs::opencl(3, 0)})},
      common_rows() + descriptor_rows() + Rows{wrong_property});

  register_rows<CreateImage2D>({"image.create_image2d", "clCreateImage2D", {needs::images()}},
                               common_rows() + size_rows(type_2d, {CL_INVALID_IMAGE_SIZE}, ""));
  const Row one_slice{.name = "depth_of_one",
                      .allowed = {CL_INVALID_IMAGE_SIZE},
                      .rule = "clCreateImage3D needs a depth greater than 1.",
                      .make = [](Creation& c) { c.size.image_depth = 1; }};
  register_rows<CreateImage3D>(
      {"image.create_image3d", "clCreateImage3D", {needs::images()}},
      common_rows() + size_rows(type_3d, {CL_INVALID_IMAGE_SIZE}, "") + Rows{one_slice});
}};

}  // namespace
}  // namespace utest::image

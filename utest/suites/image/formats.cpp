// clGetSupportedImageFormats, and the formats that every device must list.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "utest/mistakes.hpp"
#include "utest/suites/image/test_image.hpp"

namespace utest::image {
namespace {

struct Access {
  std::string_view name;
  cl_mem_flags flags = 0;
};

constexpr std::array<Access, 4> accesses{{
    {"read_only", CL_MEM_READ_ONLY},
    {"write_only", CL_MEM_WRITE_ONLY},
    {"read_write", CL_MEM_READ_WRITE},
    {"kernel_read_and_write", CL_MEM_KERNEL_READ_AND_WRITE},
}};

std::vector<cl_image_format> required_formats(const Capabilities& device, const ImageType& type,
                                              cl_mem_flags flags) {
  std::vector<cl_channel_type> data_types{CL_UNORM_INT8,     CL_SIGNED_INT8,   CL_SIGNED_INT16,
                                          CL_SIGNED_INT32,   CL_UNSIGNED_INT8, CL_UNSIGNED_INT16,
                                          CL_UNSIGNED_INT32, CL_HALF_FLOAT,    CL_FLOAT};
  std::vector<cl_channel_order> orders{CL_RGBA};
  std::vector<cl_image_format> formats;
  if (flags == CL_MEM_KERNEL_READ_AND_WRITE) {
    if (!device.full_profile) throw Skip("needs the full profile");
    orders.push_back(CL_R);
  } else {
    data_types.push_back(CL_UNORM_INT16);
    if (device.full_profile) formats.push_back({CL_BGRA, CL_UNORM_INT8});
    if (device.full_profile && device.version.major == 2) {
      data_types.insert(data_types.end(), {CL_SNORM_INT8, CL_SNORM_INT16});
      orders.insert(orders.end(), {CL_R, CL_RG});
      if (type.geometry.dimensions == 2) {
        formats.insert(formats.end(), {{CL_DEPTH, CL_UNORM_INT16}, {CL_DEPTH, CL_FLOAT}});
      }
      if (flags == CL_MEM_READ_ONLY && type != type_1d_buffer) {
        formats.push_back({CL_sRGBA, CL_UNORM_INT8});
      }
    }
  }
  for (const cl_channel_order order : orders) {
    for (const cl_channel_type data_type : data_types)
      formats.push_back({order, data_type});
  }
  return formats;
}

void for_each_type(Test& t, const Access& access,
                   const std::function<void(const ImageType&)>& body) {
  if (access.flags == CL_MEM_KERNEL_READ_AND_WRITE) need(t, features::read_write_images);
  for (const ImageType& type : image_types) {
    t.subcase("type", type.name, [&] {
      require_type(t, type);
      body(type);
    });
  }
}

void expect_none(Test& t, const std::vector<std::string>& formats, std::string_view claim) {
  t.expect(formats.empty(), claim,
           {{"except for", Value::of(fmt::format("{}", fmt::join(formats, ", ")))}});
}

void lists_required_formats(Test& t, const Access& access) {
  for_each_type(t, access, [&](const ImageType& type) {
    if (access.flags != CL_MEM_READ_ONLY && !kernels_can_write(t, type)) {
      throw Skip(fmt::format("needs writes to {} images", type.name));
    }
    const std::vector<cl_image_format> listed = listed_formats(t, type, access.flags);
    std::vector<std::string> missing;
    for (const cl_image_format& format : required_formats(t.capabilities(), type, access.flags)) {
      if (!is_listed(listed, format)) missing.push_back(format_name(format));
    }
    expect_none(t, missing, "the required formats are listed");
  });
}

void creates_listed_formats(Test& t, const Access& access) {
  const bool is_only_for_queries = access.flags == CL_MEM_KERNEL_READ_AND_WRITE;
  const cl::Buffer parent(t.context(), CL_MEM_READ_WRITE, 4096);
  for_each_type(t, access, [&](const ImageType& type) {
    const cl_image_desc description = describe(type, extent_for(type, {16, 4, 2}), {},
                                               type == type_1d_buffer ? parent() : nullptr);
    std::vector<std::string> refused;
    std::vector<std::string> misreported;
    for (const cl_image_format& format : listed_formats(t, type, access.flags)) {
      cl_int status = status_not_written;
      const cl::Image2D image(clCreateImage(t.context()(),
                                            is_only_for_queries ? CL_MEM_READ_WRITE : access.flags,
                                            &format, &description, nullptr, &status));
      if (status != CL_SUCCESS) {
        refused.push_back(format_name(format));
        continue;
      }
      const std::optional<Format> known =
          ref::image::find_format(format.image_channel_order, format.image_channel_data_type);
      if (!is_listed({&format, 1}, image.getImageInfo<CL_IMAGE_FORMAT>()) ||
          (known && image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>() != known->element_size)) {
        misreported.push_back(format_name(format));
      }
    }
    expect_none(t, refused, "each listed format can be created");
    expect_none(t, misreported, "CL_IMAGE_FORMAT and CL_IMAGE_ELEMENT_SIZE suit each format");
  });
}

void respects_room(Test& t) {
  const std::vector<cl_image_format> all = listed_formats(t, type_2d, CL_MEM_READ_ONLY);
  if (!t.expect(all.size() > 2, "several formats are listed")) return;
  const std::array<std::pair<const char*, std::size_t>, 3> rooms{
      {{"one", 1}, {"all_but_one", all.size() - 1}, {"spare", all.size() + 3}}};
  for (const auto& room : rooms) {
    t.subcase("room", room.first, [&] {
      const HostBytes memory(room.second * sizeof(cl_image_format), poison_patterns[0]);
      auto* formats = reinterpret_cast<cl_image_format*>(memory.data());
      cl_uint count = 0;
      check_call(clGetSupportedImageFormats(t.context()(), CL_MEM_READ_ONLY, type_2d.code,
                                            room.second, formats, &count),
                 "clGetSupportedImageFormats");
      memory.expect_guards(t);
      t.expect_equal<std::size_t>(count, all.size(), {"the number of formats"});
      t.expect(std::all_of(formats, formats + std::min(room.second, all.size()),
                           [&](const cl_image_format& format) { return is_listed(all, format); }),
               "each entry is a supported format");
    });
  }
}

const Register required_tests{
    {.name = "image.formats.required",
     .rule = "A device lists the minimum formats of its version and profile for each type.",
     .needs = image_needs()},
    accesses,
    lists_required_formats};
const Register creatable_tests{
    {.name = "image.formats.creatable",
     .rule = "An image can be created in each listed format, and then reports that format.",
     .needs = image_needs()},
    accesses,
    creates_listed_formats};
const Register room_test{
    {.name = "image.formats.room",
     .rule = "No more formats are returned than there is room for, and the count is that of all.",
     .needs = image_needs()},
    respects_room};

struct GetFormats : Call {
  using Call::Call;
  Answer make() override {
    cl_uint count = 0;
    return {clGetSupportedImageFormats(context, flags, type, entries, formats.data(), &count)};
  }

  cl_context context = t.context()();
  cl_mem_flags flags = CL_MEM_READ_ONLY;
  cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
  std::array<cl_image_format, 1024> formats{};
  cl_uint entries = formats.size();
};

const RegisterMistakes<GetFormats> mistakes{
    {"image.get_supported_image_formats", "clGetSupportedImageFormats", {needs::images()}},
    {{.name = "null_context",
      .allowed = {CL_INVALID_CONTEXT},
      .rule = "The query needs a valid context.",
      .make = [](GetFormats& c) { c.context = nullptr; }},
     {.name = "unknown_flag",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The flags must be known.",
      .make = [](GetFormats& c) { c.flags |= unassigned_bit; }},
     {.name = "read_only_and_write_only",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The flags must not exclude each other.",
      .make = [](GetFormats& c) { c.flags |= CL_MEM_WRITE_ONLY; }},
     {.name = "type_of_buffer",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The type must be one of an image.",
      .make = [](GetFormats& c) { c.type = CL_MEM_OBJECT_BUFFER; }},
     {.name = "list_without_room",
      .allowed = {CL_INVALID_VALUE},
      .rule = "If the list is not NULL, num_entries must be greater than 0.",
      .make = [](GetFormats& c) { c.entries = 0; }}}};

}  // namespace
}  // namespace utest::image

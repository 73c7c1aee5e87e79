#include "utest/suites/image/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace utest::image {

std::vector<Requirement> image_needs(const std::vector<Requirement>& more) {
  std::vector<Requirement> all{needs::images(), needs::opencl(1, 2), needs::little_endian()};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

Requirement images_2d_from_buffers() {
  return {"cl_khr_image2d_from_buffer", [](const Capabilities& device) {
            return device.version.major == 2 ||
                   device.extensions.contains("cl_khr_image2d_from_buffer");
          }};
}

// Without 2D images from buffers, OpenCL 3.0 refuses any mem_object for a 2D image.
Requirement images_2d_from_images() {
  return {"OpenCL 2.0 and cl_khr_image2d_from_buffer", [](const Capabilities& device) {
            return device.version.major >= 2 && images_2d_from_buffers().is_met(device);
          }};
}

void register_for_type(TestInfo info, const ImageType& type, TestBody body, Location where) {
  info.name += fmt::format(".{}", type.name);
  info.needs = image_needs(info.needs);
  info.covers = {"cl_khr_3d_image_writes", "cl_khr_depth_images"};
  if (!info.exclusive) info.batch = fmt::format("image.{}", type.name);
  const auto run = [type, body = std::move(body)](Test& t) {
    require_type(t, type);
    body(t);
  };
  register_test(std::move(info), run, where);
}

RegisterForTypes::RegisterForTypes(const TestInfo& info,
                                   const std::function<void(Test&, const ImageType&)>& body,
                                   Location where) {
  for (const ImageType& type : image_types) {
    const auto run = [body, type](Test& t) { body(t, type); };
    register_for_type(info, type, run, where);
  }
}

Format plain_format() {
  return ref::image::find_format(CL_RGBA, CL_UNORM_INT8).value();
}

cl_image_format api_format(const Format& format) {
  return {format.order.code, format.type.code};
}

std::string format_name(const cl_image_format& format) {
  const auto [order, type] = format;
  const std::optional<Format> known = ref::image::find_format(order, type);
  return known ? known->name() : fmt::format("order {:#x}, data type {:#x}", order, type);
}

std::vector<cl_image_format> listed_formats(Test& t, const ImageType& type, cl_mem_flags flags) {
  cl_uint count = 0;
  check_call(clGetSupportedImageFormats(t.context()(), flags, type.code, 0, nullptr, &count),
             "clGetSupportedImageFormats");
  std::vector<cl_image_format> formats(count);
  if (count == 0) return formats;
  check_call(
      clGetSupportedImageFormats(t.context()(), flags, type.code, count, formats.data(), nullptr),
      "clGetSupportedImageFormats");
  return formats;
}

bool is_listed(std::span<const cl_image_format> list, const cl_image_format& format) {
  return std::ranges::any_of(list, [&](const cl_image_format& listed) {
    return listed.image_channel_order == format.image_channel_order &&
           listed.image_channel_data_type == format.image_channel_data_type;
  });
}

Format require_format(Test& t, const ImageType& type, const cl_image_format& format) {
  need(is_listed(listed_formats(t, type, CL_MEM_READ_ONLY), format),
       "images of " + format_name(format));
  const auto [order, data_type] = format;
  return ref::image::find_format(order, data_type).value();
}

std::vector<Format> known_formats(Test& t, const ImageType& type, cl_mem_flags flags) {
  std::vector<Format> formats;
  std::string unknown;
  for (const cl_image_format& listed : listed_formats(t, type, flags)) {
    const auto [order, data_type] = listed;
    if (const std::optional<Format> format = ref::image::find_format(order, data_type)) {
      formats.push_back(*format);
    } else {
      unknown += fmt::format(" ({})", format_name(listed));
    }
  }
  if (!unknown.empty()) t.note("not tested, since the suite does not know the layout:" + unknown);
  return formats;
}

std::vector<Format> one_of_each_size(const std::vector<Format>& formats) {
  std::vector<Format> chosen;
  std::set<std::size_t> sizes;
  for (const std::string_view order : {"rgba", "r"}) {
    for (const std::string_view type : {"unorm_int8", "unorm_int16", "float"}) {
      for (const Format& format : formats) {
        if (format.order.name != order || format.type.name != type) continue;
        if (sizes.insert(format.element_size).second) chosen.push_back(format);
      }
    }
  }
  return chosen;
}

void for_each_format(Test& t, const std::vector<Format>& formats,
                     const std::function<void(const Format&)>& body) {
  if (formats.empty()) throw Skip("needs an image format that the device does not list");
  const auto try_format = [&](const Format& format) {
    try {
      body(format);
    } catch (const cl::Error& error) {
      t.note(fmt::format("{} failed with the format {}", error.what(), format.name()));
      throw;
    }
  };
  for (const ref::image::Order& order : ref::image::orders) {
    const auto has_order = [&](const Format& format) { return format.order.code == order.code; };
    if (std::ranges::none_of(formats, has_order)) continue;
    t.subcase("order", order.name, [&] {
      for (const Format& format : formats) {
        if (has_order(format)) try_format(format);
      }
    });
  }
}

Triple extent_for(const ImageType& type, Triple extent) {
  std::fill(extent.begin() + type.axes(), extent.end(), 1);
  return extent;
}

Triple usual_extent(Test& t, const ImageType& type, const Format& format) {
  const bool is_odd = format.type.code % 2 == 0;
  const Triple odd = t.by_level<Triple>({7, 5, 4}, {19, 7, 5}, {131, 37, 11});
  const Triple even = t.by_level<Triple>({7, 5, 4}, {16, 8, 4}, {128, 32, 8});
  return extent_for(type, is_odd ? odd : even);
}

Triple largest_extent(Test& t, const ImageType& type) {
  const auto limit = [&](cl_device_info name) { return device_value<std::size_t>(t, name); };
  if (type == type_1d_buffer) return {limit(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), 1, 1};
  if (type == type_3d) {
    return {limit(CL_DEVICE_IMAGE3D_MAX_WIDTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
            limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
  }
  Triple extent{limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT), 1};
  if (type.geometry.is_array) extent.at(type.axes() - 1) = limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
  return extent_for(type, extent);
}

std::size_t aligned_width(Test& t, std::size_t width) {
  return round_up(width, std::max(device_value<cl_uint>(t, CL_DEVICE_IMAGE_PITCH_ALIGNMENT), 1U));
}

void require_type(Test& t, const ImageType& type) {
  if (t.capabilities().full_profile || type != type_3d) return;
  if (largest_extent(t, type)[0] == 0) throw Skip("needs 3D images");
}

bool kernels_can_write(Test& t, const ImageType& type) {
  const Capabilities& device = t.capabilities();
  if (type == type_3d) {
    return features::image_3d_writes.is_present(t) ||
           (device.version.major == 2 && device.full_profile);
  }
  if (type == type_2d_array && !device.full_profile && device.version.major == 1) {
    return device.extensions.contains("cles_khr_2d_image_array_writes");
  }
  return true;
}

}  // namespace utest::image

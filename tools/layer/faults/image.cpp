#include <algorithm>
#include <array>

#include "tools/layer/fault.hpp"

namespace utest::layer {
namespace {

using Triple = std::array<std::size_t, 3>;

Triple triple_of(const std::size_t* values) {
  return {values[0], values[1], values[2]};
}

cl_image_format format_of(cl_mem image) {
  cl_image_format format{};
  driver.clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, nullptr);
  return format;
}

void read_ignores_slice_pitch(cl_icd_dispatch& table) {
  table.clEnqueueReadImage = [](cl_command_queue queue, cl_mem image, cl_bool blocks,
                                const std::size_t* origin, const std::size_t* region,
                                std::size_t row_pitch, std::size_t, auto... rest) {
    return driver.clEnqueueReadImage(queue, image, blocks, origin, region, row_pitch, 0, rest...);
  };
}

void write_moves_region_inside(cl_icd_dispatch& table) {
  table.clEnqueueWriteImage = [](cl_command_queue queue, cl_mem image, cl_bool blocks,
                                 const std::size_t* origin, const std::size_t* region,
                                 auto... rest) {
    Triple inside = triple_of(origin);
    if (inside[1] > 0) --inside[1];
    return driver.clEnqueueWriteImage(queue, image, blocks, inside.data(), region, rest...);
  };
}

void copy_ignores_source_slice(cl_icd_dispatch& table) {
  table.clEnqueueCopyImage = [](cl_command_queue queue, cl_mem source, cl_mem target,
                                const std::size_t* origin, auto... rest) {
    const Triple first_slice{origin[0], origin[1], 0};
    return driver.clEnqueueCopyImage(queue, source, target, first_slice.data(), rest...);
  };
}

void copy_to_buffer_aligns_offset(cl_icd_dispatch& table) {
  table.clEnqueueCopyImageToBuffer = [](cl_command_queue queue, cl_mem image, cl_mem buffer,
                                        const std::size_t* origin, const std::size_t* region,
                                        std::size_t offset, auto... rest) {
    return driver.clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, offset / 2 * 2,
                                             rest...);
  };
}

void fill_swaps_bgra(cl_icd_dispatch& table) {
  table.clEnqueueFillImage = [](cl_command_queue queue, cl_mem image, const void* color,
                                auto... rest) {
    std::array<cl_uint, 4> words{};
    std::copy_n(static_cast<const cl_uint*>(color), words.size(), words.begin());
    if (format_of(image).image_channel_order == CL_BGRA) std::swap(words[0], words[2]);
    return driver.clEnqueueFillImage(queue, image, words.data(), rest...);
  };
}

void map_ignores_first_row(cl_icd_dispatch& table) {
  table.clEnqueueMapImage = [](cl_command_queue queue, cl_mem image, cl_bool blocks,
                               cl_map_flags flags, const std::size_t* origin, auto... rest) {
    const Triple first_row{origin[0], 0, origin[2]};
    return driver.clEnqueueMapImage(queue, image, blocks, flags, first_row.data(), rest...);
  };
}

void creation_ignores_slice_pitch(cl_icd_dispatch& table) {
  table.clCreateImage = [](cl_context context, cl_mem_flags flags, const cl_image_format* format,
                           const cl_image_desc* description, auto... rest) {
    cl_image_desc changed = *description;
    changed.image_slice_pitch = 0;
    return driver.clCreateImage(context, flags, format, &changed, rest...);
  };
}

void long_array_loses_layer(cl_icd_dispatch& table) {
  table.clCreateImage = [](cl_context context, cl_mem_flags flags, const cl_image_format* format,
                           const cl_image_desc* description, auto... rest) {
    cl_image_desc changed = *description;
    if (changed.image_array_size >= 256) --changed.image_array_size;
    return driver.clCreateImage(context, flags, format, &changed, rest...);
  };
}

void depth_is_array_size(cl_icd_dispatch& table) {
  table.clGetImageInfo = [](cl_mem image, cl_image_info name, auto... rest) {
    return driver.clGetImageInfo(image, name == CL_IMAGE_DEPTH ? CL_IMAGE_ARRAY_SIZE : name,
                                 rest...);
  };
}

void list_lacks_half(cl_icd_dispatch& table) {
  table.clGetSupportedImageFormats = [](cl_context context, cl_mem_flags flags,
                                        cl_mem_object_type type, cl_uint room,
                                        cl_image_format* formats, cl_uint* count) {
    const cl_int status =
        driver.clGetSupportedImageFormats(context, flags, type, room, formats, count);
    for (cl_uint i = 0; i < room && type == CL_MEM_OBJECT_IMAGE1D_ARRAY; ++i) {
      cl_channel_type& data_type = formats[i].image_channel_data_type;
      if (data_type == CL_HALF_FLOAT) data_type = CL_FLOAT;
    }
    return status;
  };
}

void mirror_repeats(cl_icd_dispatch& table) {
  table.clCreateSampler = [](cl_context context, cl_bool is_normalized, cl_addressing_mode mode,
                             auto... rest) {
    if (mode == CL_ADDRESS_MIRRORED_REPEAT) mode = CL_ADDRESS_REPEAT;
    return driver.clCreateSampler(context, is_normalized, mode, rest...);
  };
}

void linear_is_nearest(cl_icd_dispatch& table) {
  table.clCreateSampler = [](cl_context context, cl_bool is_normalized, cl_addressing_mode mode,
                             cl_filter_mode, cl_int* status) {
    return driver.clCreateSampler(context, is_normalized, mode, CL_FILTER_NEAREST, status);
  };
}

/// Kernels then read and write the red and the blue channel of such images in the wrong place.
void bgra_is_rgba(cl_icd_dispatch& table) {
  table.clCreateImage = [](cl_context context, cl_mem_flags flags, const cl_image_format* format,
                           auto... rest) {
    cl_image_format changed = *format;
    if (changed.image_channel_order == CL_BGRA) changed.image_channel_order = CL_RGBA;
    return driver.clCreateImage(context, flags, &changed, rest...);
  };
}

const RegisterFaults faults{
    UTEST_WITHOUT_EFFECT(clCreateImage, "image.read_image.packed.1d"),
    UTEST_WITHOUT_EFFECT(clCreateImageWithProperties,
                         "image.create_image_with_properties.empty_list"),
    UTEST_WITHOUT_EFFECT(clCreateImage2D, "image.create_image2d.2d"),
    UTEST_WITHOUT_EFFECT(clCreateImage3D, "image.create_image3d.3d"),
    UTEST_WITHOUT_EFFECT(clGetSupportedImageFormats, "image.formats.required.read_only"),
    UTEST_WITHOUT_EFFECT(clGetImageInfo, "image.info.device.2d"),
    UTEST_WITHOUT_EFFECT(clEnqueueReadImage, "image.read_image.packed.2d"),
    UTEST_WITHOUT_EFFECT(clEnqueueWriteImage, "image.write_image.packed.2d"),
    UTEST_WITHOUT_EFFECT(clEnqueueCopyImage, "image.copy_image.from_2d.3d"),
    UTEST_WITHOUT_EFFECT(clEnqueueFillImage, "image.fill_image.2d"),
    UTEST_WITHOUT_EFFECT(clEnqueueCopyImageToBuffer, "image.copy_image_to_buffer.aligned.2d"),
    UTEST_WITHOUT_EFFECT(clEnqueueCopyBufferToImage, "image.copy_buffer_to_image.aligned.2d"),
    UTEST_WITHOUT_EFFECT(clEnqueueMapImage, "image.map_image.read.2d"),

    {"image_read_ignores_slice_pitch", "image.read_image.slice_pitch.3d", read_ignores_slice_pitch},
    {"image_write_moves_region_inside", "image.write_image.error.beyond_height",
     write_moves_region_inside},
    {"image_copy_ignores_source_slice", "image.copy_image.from_3d.2d", copy_ignores_source_slice},
    {"image_copy_to_buffer_aligns_offset", "image.copy_image_to_buffer.odd_offset.2d",
     copy_to_buffer_aligns_offset},
    {"image_fill_swaps_bgra", "image.fill_image.3d", fill_swaps_bgra},
    {"image_map_ignores_first_row", "image.map_image.write.2d_array", map_ignores_first_row},
    {"image_creation_ignores_slice_pitch", "image.storage.copy_pitched.3d",
     creation_ignores_slice_pitch},
    {"image_long_array_loses_layer", "image.largest.1d_array", long_array_loses_layer},
    {"image_depth_is_array_size", "image.info.device.2d_array", depth_is_array_size},
    {"image_list_lacks_half", "image.formats.required.write_only", list_lacks_half},
    {"image_mirror_repeats", "image.sample.mirrored_repeat.nearest.normalized.1d", mirror_repeats},
    {"image_linear_is_nearest", "image.sample.repeat.linear.normalized.1d", linear_is_nearest},
    {"image_bgra_is_rgba", "image.convert.write.unorm_int8", bgra_is_rgba},
};

}  // namespace
}  // namespace utest::layer

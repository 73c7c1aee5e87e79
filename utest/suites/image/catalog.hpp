// The types of image, and the formats and sizes that the device offers for them.
#pragma once

#include "reference/image/judge.hpp"
#include "utest/features.hpp"
#include "utest/query.hpp"

namespace utest::image {

using ref::image::Box;
using ref::image::Format;
using ref::image::Strides;
using ref::image::Texels;
using ref::image::Triple;

struct ImageType {
  std::string_view name;
  cl_mem_object_type code = 0;
  ref::image::Geometry geometry;

  [[nodiscard]] constexpr int axes() const { return geometry.axes(); }
  [[nodiscard]] constexpr bool has_slices() const { return geometry.is_array || axes() == 3; }
  constexpr bool operator==(const ImageType& other) const { return code == other.code; }
};

inline constexpr ImageType type_1d{"1d", CL_MEM_OBJECT_IMAGE1D, {1}};
inline constexpr ImageType type_1d_buffer{"1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, {1}};
inline constexpr ImageType type_1d_array{"1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, {1, true}};
inline constexpr ImageType type_2d{"2d", CL_MEM_OBJECT_IMAGE2D, {2}};
inline constexpr ImageType type_2d_array{"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, {2, true}};
inline constexpr ImageType type_3d{"3d", CL_MEM_OBJECT_IMAGE3D, {3}};
inline constexpr std::array image_types{type_1d, type_1d_buffer, type_1d_array,
                                        type_2d, type_2d_array,  type_3d};

/// Images, OpenCL 1.2 and the byte order that the codec assumes, and then `more`.
std::vector<Requirement> image_needs(const std::vector<Requirement>& more = {});
/// Unlike `features::image_from_buffer`, this includes the extension to OpenCL 1.2.
Requirement images_2d_from_buffers();
Requirement images_2d_from_images();

/// Registers <name>.<type>. The tests of one type share their programs.
void register_for_type(TestInfo info, const ImageType& type, TestBody body,
                       Location where = Location::here());

/// One test for each type of image.
struct RegisterForTypes {
  RegisterForTypes(const TestInfo& info, const std::function<void(Test&, const ImageType&)>& body,
                   Location where = Location::here());
};

// Formats

/// RGBA with 8-bit normalised channels, which every device has.
Format plain_format();
cl_image_format api_format(const Format& format);
std::string format_name(const cl_image_format& format);

std::vector<cl_image_format> listed_formats(Test& t, const ImageType& type, cl_mem_flags flags);
bool is_listed(std::span<const cl_image_format> list, const cl_image_format& format);
/// Skips unless kernels can read images of this type and format.
Format require_format(Test& t, const ImageType& type, const cl_image_format& format);
/// The listed formats that the codec knows. The others get a note.
std::vector<Format> known_formats(Test& t, const ImageType& type, cl_mem_flags flags);
/// One of `formats` for each size of element.
std::vector<Format> one_of_each_size(const std::vector<Format>& formats);

/// Each channel order is a subcase, and findings name the data type. Skips if there is no format.
void for_each_format(Test& t, const std::vector<Format>& formats,
                     const std::function<void(const Format&)>& body);

// Sizes

/// `extent` with 1 for the axes that `type` lacks.
Triple extent_for(const ImageType& type, Triple extent);
/// Small, and different along each axis. Every other data type gets powers of two.
Triple usual_extent(Test& t, const ImageType& type, const Format& format);
/// The device's limit along each axis.
Triple largest_extent(Test& t, const ImageType& type);
/// The least row pitch, in elements, of a 2D image of `width` that is created from a buffer.
std::size_t aligned_width(Test& t, std::size_t width);
/// Skips where the device lacks `type`, as an embedded one may lack 3D images.
void require_type(Test& t, const ImageType& type);
bool kernels_can_write(Test& t, const ImageType& type);

}  // namespace utest::image

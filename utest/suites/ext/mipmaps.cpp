// cl_khr_mipmap_image and cl_khr_mipmap_image_writes
#include <algorithm>
#include <bit>

#include "utest/suites/ext/extension.hpp"

namespace utest::ext {
namespace {

using Triple = std::array<std::size_t, 3>;
using Origin = std::array<std::size_t, 4>;
using Pixel = std::array<cl_uint, 4>;
using Channels = std::vector<cl_uint>;

constexpr std::size_t level_count = 3;
constexpr std::size_t last_level = level_count - 1;

struct ImageType {
  const char* name;
  cl_mem_object_type type;
  const char* in_kernel;
  std::size_t scaled;  ///< The dimensions that shrink from level to level. Layers follow them.
  Triple size;         ///< Odd, so that halving must round down, but never to less than 2.
  const char* lanes;

  [[nodiscard]] std::size_t coordinates() const { return std::ranges::count_if(size, is_used); }
  static bool is_used(std::size_t extent) { return extent > 1; }
};

const ImageType image_types[] = {
    {"1d", CL_MEM_OBJECT_IMAGE1D, "image1d_t", 1, {23, 1, 1}, "x"},
    {"1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", 1, {23, 3, 1}, "xy"},
    {"2d", CL_MEM_OBJECT_IMAGE2D, "image2d_t", 2, {15, 11, 1}, "xy"},
    {"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t", 2, {15, 11, 3}, "xyzw"},
    {"3d", CL_MEM_OBJECT_IMAGE3D, "image3d_t", 3, {15, 11, 9}, "xyzw"},
};

struct Format {
  const char* name;
  cl_channel_type type;
  const char* suffix;
};

const Format formats[] = {
    {"uint", CL_UNSIGNED_INT32, "ui"}, {"int", CL_SIGNED_INT32, "i"}, {"float", CL_FLOAT, "f"}};

/// Their bits are ordinary floats too.
Channels random_pixels(Test& t, const Triple& size) {
  Channels channels(4 * size[0] * size[1] * size[2]);
  for (cl_uint& channel : channels)
    channel = std::bit_cast<cl_uint>(float(t.random().between(1, 1 << 24)));
  return channels;
}

/// A box within one level.
struct Part {
  std::size_t level;
  Triple corner;
  Triple size;
};

/// An image with random pixels in every level, and what they should be.
class Mipmap {
 public:
  Mipmap(Test& test, const ImageType& image_type, const Format& format = formats[0])
      : t(test), type(image_type) {
    const cl_image_format pixels{CL_RGBA, format.type};
    cl_image_desc description{};
    description.image_type = type.type;
    description.image_width = type.size[0];
    if (type.scaled >= 2) description.image_height = type.size[1];
    if (type.scaled == 3) description.image_depth = type.size[2];
    if (type.coordinates() > type.scaled) description.image_array_size = type.size[type.scaled];
    description.num_mip_levels = level_count;
    cl_int status = status_not_written;
    cl_mem handle = clCreateImage(t.context()(), 0, &pixels, &description, nullptr, &status);
    check_call(status, "clCreateImage");
    image = cl::Memory(handle, false);
    for (std::size_t level = 0; level < level_count; ++level) {
      levels_.push_back(random_pixels(t, whole(level).size));
      write(whole(level), levels_.back());
    }
  }

  [[nodiscard]] Part whole(std::size_t level) const {
    Part part{level, {}, type.size};
    for (std::size_t d = 0; d < type.scaled; ++d)
      part.size[d] >>= level;
    return part;
  }
  /// The far corner of a level, of a size that every level has room for.
  [[nodiscard]] Part corner(std::size_t level) const {
    Part part = whole(last_level);
    part.level = level;
    part.size[0] -= 1;
    for (std::size_t d = 0; d < 3; ++d)
      part.corner[d] = whole(level).size[d] - part.size[d];
    return part;
  }
  /// The level follows the coordinates that the type has.
  [[nodiscard]] Origin origin(const Part& part) const {
    Origin origin{part.corner[0], part.corner[1], part.corner[2], 0};
    origin[type.coordinates()] = part.level;
    return origin;
  }

  void write(const Part& part, const Channels& channels) {
    check_call(clEnqueueWriteImage(t.queue()(), image(), CL_TRUE, origin(part).data(),
                                   part.size.data(), 0, 0, channels.data(), 0, nullptr, nullptr),
               "clEnqueueWriteImage");
    set_model(part, channels);
  }
  [[nodiscard]] Channels read(const Part& part) const {
    Channels channels(places(part).size());
    check_call(clEnqueueReadImage(t.queue()(), image(), CL_TRUE, origin(part).data(),
                                  part.size.data(), 0, 0, channels.data(), 0, nullptr, nullptr),
               "clEnqueueReadImage");
    return channels;
  }

  [[nodiscard]] Channels model(const Part& part) const {
    Channels channels;
    for (const std::size_t place : places(part))
      channels.push_back(levels_[part.level][place]);
    return channels;
  }
  /// `channels` are repeated if they are too few.
  void set_model(const Part& part, std::span<const cl_uint> channels) {
    std::size_t next = 0;
    for (const std::size_t place : places(part))
      levels_[part.level][place] = channels[next++ % channels.size()];
  }
  void expect_model(Location where = Location::here()) const {
    for (std::size_t level = 0; level < level_count; ++level)
      t.expect_equal(read(whole(level)), levels_[level], {"level " + std::to_string(level)}, where);
  }

  Test& t;
  ImageType type;
  cl::Memory image;

 private:
  /// Of the part's channels, within their level.
  [[nodiscard]] std::vector<std::size_t> places(const Part& part) const {
    const Triple size = whole(part.level).size;
    std::vector<std::size_t> places;
    for (std::size_t row = 0; row < part.size[1] * part.size[2]; ++row) {
      const std::size_t y = part.corner[1] + row % part.size[1];
      const std::size_t z = part.corner[2] + row / part.size[1];
      for (std::size_t i = 0; i < 4 * part.size[0]; ++i)
        places.push_back(4 * (part.corner[0] + size[0] * (y + size[1] * z)) + i);
    }
    return places;
  }

  std::vector<Channels> levels_;
};

// Commands. Each acts on a corner of one level, and keeps the model up to date.

void read_and_write(Mipmap& m, const Part& part) {
  m.t.expect_equal(m.read(part), m.model(part), {"the part that was read"});
  m.write(part, random_pixels(m.t, part.size));
}

void fill(Mipmap& m, const Part& part) {
  const Channels color = random_pixels(m.t, {1, 1, 1});
  check_call(clEnqueueFillImage(m.t.queue()(), m.image(), color.data(), m.origin(part).data(),
                                part.size.data(), 0, nullptr, nullptr),
             "clEnqueueFillImage");
  m.set_model(part, color);
}

void copy(Mipmap& m, const Part& part) {
  const Mipmap source(m.t, m.type);
  const Part from = source.corner((part.level + 1) % level_count);
  check_call(
      clEnqueueCopyImage(m.t.queue()(), source.image(), m.image(), source.origin(from).data(),
                         m.origin(part).data(), part.size.data(), 0, nullptr, nullptr),
      "clEnqueueCopyImage");
  m.set_model(part, source.model(from));
}

void copy_with_buffers(Mipmap& m, const Part& part) {
  const Channels channels = random_pixels(m.t, part.size);
  const Buffer<cl_uint> source = m.t.input(channels);
  const Buffer<cl_uint> target = m.t.in_out(channels);
  check_call(
      clEnqueueCopyImageToBuffer(m.t.queue()(), m.image(), target.get(), m.origin(part).data(),
                                 part.size.data(), 0, 0, nullptr, nullptr),
      "clEnqueueCopyImageToBuffer");
  m.t.expect_equal(target.read(), m.model(part), {"the buffer"});
  check_call(
      clEnqueueCopyBufferToImage(m.t.queue()(), source.get(), m.image(), 0, m.origin(part).data(),
                                 part.size.data(), 0, nullptr, nullptr),
      "clEnqueueCopyBufferToImage");
  m.set_model(part, channels);
}

void map(Mipmap& m, const Part& part) {
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
  cl_int status = status_not_written;
  void* const mapped = clEnqueueMapImage(
      m.t.queue()(), m.image(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, m.origin(part).data(),
      part.size.data(), &row_pitch, &slice_pitch, 0, nullptr, nullptr, &status);
  check_call(status, "clEnqueueMapImage");
  if (m.type.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) row_pitch = slice_pitch;

  const Channels written = random_pixels(m.t, part.size);
  Channels found(written.size());
  for (std::size_t row = 0; row < part.size[1] * part.size[2]; ++row) {
    auto* const line = static_cast<std::uint8_t*>(mapped) + row % part.size[1] * row_pitch +
                       row / part.size[1] * slice_pitch;
    std::memcpy(&found[4 * row * part.size[0]], line, sizeof(Pixel) * part.size[0]);
    std::memcpy(line, &written[4 * row * part.size[0]], sizeof(Pixel) * part.size[0]);
  }
  m.t.queue().enqueueUnmapMemObject(m.image, mapped);
  m.t.expect_equal(found, m.model(part), {"the mapped part"});
  m.set_model(part, written);
}

struct ImageCommand {
  const char* name;
  void (*act)(Mipmap&, const Part&);
};

const ImageCommand image_commands[] = {{"read_write", read_and_write},
                                       {"fill", fill},
                                       {"copy", copy},
                                       {"copy_with_buffers", copy_with_buffers},
                                       {"map", map}};

void command(Test& t, const ImageCommand& row) {
  for (const ImageType& type : image_types) {
    t.subcase("type", type.name, [&] {
      Mipmap mipmap(t, type);
      for (std::size_t level = 0; level < level_count; ++level) {
        row.act(mipmap, mipmap.corner(level));
        mipmap.expect_model();
      }
    });
  }
}

void level_query(Test& t, const ImageType& type) {
  const Mipmap mipmap(t, type);
  const Query query = UTEST_QUERY(clGetImageInfo, mipmap.image(), CL_IMAGE_NUM_MIP_LEVELS);
  t.expect_equal(query_value<cl_uint>(t, query), level_count, {"CL_IMAGE_NUM_MIP_LEVELS"});
}

void missing_level(Test& t, const ImageType& type) {
  const Mipmap mipmap(t, type);
  const Origin origin = mipmap.origin({level_count, {}, {}});
  const Triple one_pixel{1, 1, 1};
  Pixel pixel{};
  // No region lies inside a level that does not exist.
  t.expect_status(clEnqueueReadImage(t.queue()(), mipmap.image(), CL_TRUE, origin.data(),
                                     one_pixel.data(), 0, 0, pixel.data(), 0, nullptr, nullptr),
                  {CL_INVALID_MIP_LEVEL, CL_INVALID_VALUE}, "clEnqueueReadImage");
}

// Kernels

cl::Kernel kernel_for(Mipmap& m, const Format& format, const std::string& name) {
  std::string options = newest_language_option(m.t) + " -DIMAGE=" + m.type.in_kernel +
                        " -DLANES=" + m.type.lanes + " -DPIXEL=" + format.name +
                        "4 -DREAD=read_image" + format.suffix;
  if (name == "write_level") options += std::string(" -DWRITE=write_image") + format.suffix;
  return m.t.kernel("ext/mipmaps.cl", name, options);
}

Range range_of(const Part& part) {
  return {{part.size[0], part.size[1], part.size[2]}};
}

/// For the functions that take no level, and use the first.
constexpr int no_level = -1;

void read_in_kernel(Mipmap& m, const Format& format) {
  const cl::Kernel kernel = kernel_for(m, format, "read_level");
  for (const int asked : {no_level, 0, 1, 2, 7}) {
    const Part part = m.whole(std::clamp<int>(asked, 0, last_level));
    std::array<float, 4> centre{};
    std::array<float, 4> scale{1, 1, 1, 1};
    for (std::size_t d = 0; d < m.type.scaled; ++d) {
      centre[d] = 0.5F;
      scale[d] = 1 / float(part.size[d]);
    }
    const Channels expected = m.model(part);
    Buffer<cl_uint> pixels = m.t.output<cl_uint>(expected.size());
    Buffer<cl_int> levels = m.t.output<cl_int>(1);
    m.t.run(kernel, range_of(part), {m.image, pixels, levels, centre, scale, float(asked)});
    m.t.expect_equal(pixels.read(), expected, {"what lod " + std::to_string(asked) + " gives"});
    m.t.expect_equal(levels.read()[0], level_count, {"get_image_num_mip_levels"});
  }
}

void write_in_kernel(Mipmap& m, const Format& format) {
  const cl::Kernel kernel = kernel_for(m, format, "write_level");
  for (const int asked : {no_level, 0, 1, 2}) {
    const Part part = m.whole(std::max(asked, 0));
    const Channels channels = random_pixels(m.t, part.size);
    Buffer<cl_uint> pixels = m.t.input(channels);
    m.t.run(kernel, range_of(part), {m.image, pixels, asked});
    m.set_model(part, channels);
    m.expect_model();
  }
}

void for_each_format(Test& t, const ImageType& type, void (*check)(Mipmap&, const Format&)) {
  for (const Format& format : formats) {
    t.subcase("format", format.name, [&] {
      Mipmap mipmap(t, type, format);
      check(mipmap, format);
    });
  }
}

void kernel_reads(Test& t, const ImageType& type) {
  for_each_format(t, type, read_in_kernel);
}

void kernel_writes(Test& t, const ImageType& type) {
  if (type.type == CL_MEM_OBJECT_IMAGE3D) need(t, features::image_3d_writes);
  for_each_format(t, type, write_in_kernel);
}

TestInfo about(const std::string& name, const std::string& rule,
               const std::string& extension = "cl_khr_mipmap_image") {
  return {.name = "ext.mipmap." + name,
          .rule = rule,
          .needs = {needs::extension(extension), needs::images()}};
}

const Register tests[] = {
    {about("command", "A command acts on the level that its origin names, and on no other."),
     image_commands, command},
    {about("levels", "An image reports the number of its levels."), image_types, level_query},
    {about("error.missing_level", "The level must be one that the image has."), image_types,
     missing_level},
    {about("read", "A kernel reads the level that it names, at most the last, or else the first."),
     image_types, kernel_reads},
    {about("write", "A kernel writes the level that it names, or else the first.",
           "cl_khr_mipmap_image_writes"),
     image_types, kernel_writes},
};

}  // namespace
}  // namespace utest::ext

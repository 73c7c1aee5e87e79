// The errors of the commands that take an image.
#include <fmt/format.h>

#include <algorithm>

#include "utest/mistakes.hpp"
#include "utest/suites/image/test_image.hpp"

namespace utest::image {
namespace {

constexpr cl_image_format rgba8{CL_RGBA, CL_UNORM_INT8};
constexpr Triple usual_size{8, 6, 4};
constexpr std::size_t room = 1 << 14;

/// An image in the middle of far more host memory, so that a driver which accepts a wrong region
/// still stays within that.
class RoomyImage {
 public:
  RoomyImage(Device& device, const ImageType& type, std::uint8_t fill, cl_mem_flags host_access = 0,
             const cl_image_format& format = rgba8)
      : device_(device),
        memory_(room, fill),
        extent_(extent_for(type, usual_size)),
        host_may_read_(host_access == 0 || host_access == CL_MEM_HOST_READ_ONLY) {
    const cl_mem_flags flags = CL_MEM_READ_ONLY | host_access;
    void* middle = memory_.data() + room / 2;
    if (type == type_1d_buffer) {
      parent_ = cl::Buffer(device.context(), flags | CL_MEM_COPY_HOST_PTR, room / 4, middle);
      image_ = create_image(device.context(), 0, format, describe(type, extent_, {}, parent()));
    } else {
      image_ = create_image(device.context(), flags | CL_MEM_USE_HOST_PTR, format,
                            describe(type, extent_), middle);
    }
  }

  [[nodiscard]] Bytes content() const {
    Bytes bytes(4 * ref::image::volume(extent_));
    if (host_may_read_ && parent() == nullptr) {
      check_call(clEnqueueReadImage(device_.queue()(), image(), CL_TRUE, Triple{}.data(),
                                    extent_.data(), 0, 0, bytes.data(), 0, nullptr, nullptr),
                 "clEnqueueReadImage");
      return bytes;
    }
    // By way of a buffer, which the flags for host access do not forbid.
    const cl::Buffer buffer(device_.context(), CL_MEM_READ_WRITE, bytes.size());
    if (parent() != nullptr) {
      device_.queue().enqueueCopyBuffer(parent_, buffer, 0, 0, bytes.size());
    } else {
      check_call(clEnqueueCopyImageToBuffer(device_.queue()(), image(), buffer(), Triple{}.data(),
                                            extent_.data(), 0, 0, nullptr, nullptr),
                 "clEnqueueCopyImageToBuffer");
    }
    device_.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    return bytes;
  }

  [[nodiscard]] cl_mem image() const { return image_(); }
  [[nodiscard]] cl_mem parent() const { return parent_(); }

 private:
  Device& device_;
  HostBytes memory_;
  Triple extent_;
  bool host_may_read_;
  cl::Buffer parent_;
  cl::Memory image_;
};

/// A command on a region of one image. A copy between images has a subclass for each side.
struct ImageCommand : Command {
  explicit ImageCommand(Test& test) : Command(test) { use(type_2d); }

  void use(const ImageType& new_type, cl_mem_flags host_access = 0) {
    require_type(t, new_type);
    type = new_type;
    subject.emplace(t.device(), type, 0x11, host_access);
    image = subject->image();
  }

  Bytes state() override {
    Bytes bytes = subject->content();
    bytes.insert(bytes.end(), host.span().begin(), host.span().end());
    bytes.resize(bytes.size() + room);
    t.queue().enqueueReadBuffer(own_buffer, CL_TRUE, 0, room, &bytes[bytes.size() - room]);
    return bytes;
  }

  ImageType type = type_2d;
  std::optional<RoomyImage> subject;
  std::optional<RoomyImage> stranger;
  cl_mem image = nullptr;
  Triple origin{};
  Triple region{2, 1, 1};
  const std::size_t* origin_pointer = origin.data();
  const std::size_t* region_pointer = region.data();

  // The other side, for the commands that have one.
  HostBytes host{room, 0x22};
  void* host_pointer = host.data();
  std::size_t slice_pitch = 0;
  HostBytes buffer_memory{2 * room, 0x33};
  cl::Buffer own_buffer{t.context(), CL_MEM_USE_HOST_PTR, room, buffer_memory.data()};
  cl::Buffer foreign_buffer;
  cl_mem buffer = own_buffer();
  std::size_t offset = 0;

  cl_map_flags map_flags = CL_MAP_READ;
  bool asks_for_row_pitch = true;
  bool asks_for_slice_pitch = true;
  bool maps_twice = false;
};

struct ReadImage : ImageCommand {
  using ImageCommand::ImageCommand;
  Answer enqueue(cl_event* event) override {
    return {clEnqueueReadImage(queue, image, CL_TRUE, origin_pointer, region_pointer, 0,
                               slice_pitch, host_pointer, wait_count, wait_list, event)};
  }
};

struct WriteImage : ImageCommand {
  using ImageCommand::ImageCommand;
  Answer enqueue(cl_event* event) override {
    return {clEnqueueWriteImage(queue, image, CL_TRUE, origin_pointer, region_pointer, 0,
                                slice_pitch, host_pointer, wait_count, wait_list, event)};
  }
};

struct FillImage : ImageCommand {
  using ImageCommand::ImageCommand;
  Answer enqueue(cl_event* event) override {
    return {clEnqueueFillImage(queue, image, host_pointer, origin_pointer, region_pointer,
                               wait_count, wait_list, event)};
  }
};

struct CopyImageToBuffer : ImageCommand {
  using ImageCommand::ImageCommand;
  Answer enqueue(cl_event* event) override {
    return {clEnqueueCopyImageToBuffer(queue, image, buffer, origin_pointer, region_pointer, offset,
                                       wait_count, wait_list, event)};
  }
};

struct CopyBufferToImage : ImageCommand {
  using ImageCommand::ImageCommand;
  Answer enqueue(cl_event* event) override {
    return {clEnqueueCopyBufferToImage(queue, buffer, image, offset, origin_pointer, region_pointer,
                                       wait_count, wait_list, event)};
  }
};

/// The other image is a 2D array, which has room for any region that a mistake asks for.
struct CopyImage : ImageCommand {
  using ImageCommand::ImageCommand;
  Answer enqueue(cl_event* event) override {
    cl_mem other_image = is_within_image ? image : other->image();
    if (is_target) {
      return {clEnqueueCopyImage(queue, other_image, image, other_origin.data(), origin_pointer,
                                 region_pointer, wait_count, wait_list, event)};
    }
    return {clEnqueueCopyImage(queue, image, other_image, origin_pointer, other_origin.data(),
                               region_pointer, wait_count, wait_list, event)};
  }
  Bytes state() override {
    return is_target || is_within_image ? subject->content() : other->content();
  }

  std::optional<RoomyImage> other{std::in_place, t.device(), type_2d_array, 0x44};
  Triple other_origin{};
  bool is_target = false;
  bool is_within_image = false;
};

struct MapImage : ImageCommand {
  using ImageCommand::ImageCommand;
  Answer enqueue(cl_event* event) override {
    Answer earlier;
    void* held = maps_twice ? map(nullptr, earlier) : nullptr;
    if (maps_twice) check_call(earlier.status, "clEnqueueMapImage");
    Answer answer;
    void* mapped = map(event, answer);
    if (answer.status == CL_SUCCESS) unmap(mapped);
    if (maps_twice) unmap(held);
    return answer;
  }
  void unmap(void* mapped) {
    clEnqueueUnmapMemObject(t.queue()(), image, mapped, 0, nullptr, nullptr);
  }
  void* map(cl_event* event, Answer& answer) {
    Pitches pitches;
    void* mapped = clEnqueueMapImage(queue, image, CL_TRUE, map_flags, origin_pointer,
                                     region_pointer, asks_for_row_pitch ? &pitches.row : nullptr,
                                     asks_for_slice_pitch ? &pitches.slice : nullptr, wait_count,
                                     wait_list, event, &answer.status);
    answer.has_result = mapped != nullptr;
    return mapped;
  }
};

using Row = Mistake<ImageCommand>;
using Rows = std::vector<Row>;
using Change = std::function<void(ImageCommand&)>;

Change with_type(const ImageType& type) {
  return [type](ImageCommand& c) { c.use(type); };
}

Row wrong_value(const std::string& name, const char* rule, Change make, Change prepare = {},
                std::vector<Requirement> needs = {}) {
  return {name, {CL_INVALID_VALUE}, rule, std::move(make), std::move(needs), std::move(prepare)};
}

/// The valid call ends at the image's edge, and the mistake goes one further.
Row beyond(const char* name, const ImageType& type, int axis) {
  const auto reach_edge = [=](ImageCommand& c) {
    c.use(type);
    c.origin.at(axis) = usual_size.at(axis) - 2;
    c.region.at(axis) = 2;
  };
  return wrong_value(
      name, "The region must lie within the image.", [=](ImageCommand& c) { ++c.origin.at(axis); },
      reach_edge);
}

Rows unused_axis_rows() {
  const char* rule = "Along an axis that the image lacks, the origin is 0 and the region 1.";
  Rows rows;
  for (const ImageType& type : image_types) {
    for (int axis = type.axes(); axis < 3; ++axis) {
      const char* unit = axis == 1 ? "row" : "slice";
      rows.push_back({.name = fmt::format("second_{}_of_{}", unit, type.name),
                      // With mipmaps, this value may select a level.
                      .allowed = {CL_INVALID_VALUE, CL_INVALID_MIP_LEVEL},
                      .rule = rule,
                      .make = [axis](ImageCommand& c) { c.origin.at(axis) = 1; },
                      .prepare = with_type(type)});
      rows.push_back(wrong_value(
          fmt::format("two_{}s_of_{}", unit, type.name), rule,
          [axis](ImageCommand& c) { c.region.at(axis) = 2; }, with_type(type)));
    }
  }
  return rows;
}

/// What every command refuses of its image and of the region in it.
Rows image_rows() {
  Rows rows{
      {.name = "null_image",
       .allowed = {CL_INVALID_MEM_OBJECT},
       .rule = "The command needs an image.",
       .make = [](ImageCommand& c) { c.image = nullptr; }},
      {.name = "buffer_as_image",
       .allowed = {CL_INVALID_MEM_OBJECT},
       .rule = "The memory object must be an image.",
       .make =
           [](ImageCommand& c) {
             c.foreign_buffer = cl::Buffer(c.t.context(), CL_MEM_READ_WRITE, room);
             c.image = c.foreign_buffer();
           }},
      {.name = "image_of_other_context",
       .allowed = {CL_INVALID_CONTEXT},
       .rule = "The queue and the image must have the same context.",
       .make =
           [](ImageCommand& c) {
             c.image = c.stranger.emplace(c.other_context(), c.type, 0).image();
           }},
      // Earlier versions do not list these two.
      wrong_value("null_origin", "The command needs an origin.",
                  [](ImageCommand& c) { c.origin_pointer = nullptr; }, {}, {needs::opencl(3, 0)}),
      wrong_value("null_region", "The command needs a region.",
                  [](ImageCommand& c) { c.region_pointer = nullptr; }, {}, {needs::opencl(3, 0)}),
      wrong_value("zero_width", "No value of the region may be 0.",
                  [](ImageCommand& c) { c.region[0] = 0; }),
      wrong_value(
          "zero_depth", "No value of the region may be 0.",
          [](ImageCommand& c) { c.region[2] = 0; }, with_type(type_2d_array)),
      wrong_value("zero_height", "No value of the region may be 0.",
                  [](ImageCommand& c) { c.region[1] = 0; }),
      beyond("beyond_width", type_2d, 0),
      beyond("beyond_width_1d", type_1d, 0),
      beyond("beyond_width_1d_array", type_1d_array, 0),
      beyond("beyond_width_2d_array", type_2d_array, 0),
      beyond("beyond_width_3d", type_3d, 0),
      beyond("beyond_height_2d_array", type_2d_array, 1),
      beyond("beyond_height_3d", type_3d, 1),
      beyond("beyond_height", type_2d, 1),
      beyond("beyond_depth", type_3d, 2),
      beyond("beyond_layers_1d", type_1d_array, 1),
      beyond("beyond_layers_2d", type_2d_array, 2),
      beyond("beyond_1d_buffer", type_1d_buffer, 0),
      wrong_value("origin_wraps_around", "The region must lie within the image.",
                  [](ImageCommand& c) { c.origin[0] = SIZE_MAX; }),
  };
  std::ranges::move(unused_axis_rows(), std::back_inserter(rows));
  return rows;
}

Row forbidden(const char* name, const ImageType& type, cl_mem_flags host_access,
              Change prepare = {}) {
  return {.name = name,
          .allowed = {CL_INVALID_OPERATION},
          .rule = "The host may use an image only as its flags, or those of its buffer, allow.",
          .make = [=](ImageCommand& c) { c.use(type, host_access); },
          .prepare =
              [=](ImageCommand& c) {
                c.use(type);
                if (prepare) prepare(c);
              }};
}

/// `opposite` is the flag that allows only the other direction.
Rows host_transfer_rows(const char* opposite_name, cl_mem_flags opposite) {
  return {
      wrong_value("null_pointer", "The command needs host memory.",
                  [](ImageCommand& c) { c.host_pointer = nullptr; }),
      wrong_value("slice_pitch_of_2d", "The slice pitch of a 1D or 2D image must be 0.",
                  [](ImageCommand& c) { c.slice_pitch = 64; }, {}, {needs::opencl(3, 0)}),
      forbidden(opposite_name, type_2d, opposite),
      forbidden("host_no_access", type_2d, CL_MEM_HOST_NO_ACCESS),
      forbidden("inherited_host_no_access", type_1d_buffer, CL_MEM_HOST_NO_ACCESS),
  };
}

Rows buffer_rows() {
  return {
      {.name = "null_buffer",
       .allowed = {CL_INVALID_MEM_OBJECT},
       .rule = "The command needs a buffer.",
       .make = [](ImageCommand& c) { c.buffer = nullptr; }},
      {.name = "image_as_buffer",
       .allowed = {CL_INVALID_MEM_OBJECT},
       .rule = "The other memory object must be a buffer.",
       .make =
           [](ImageCommand& c) {
             c.buffer = c.stranger.emplace(c.t.device(), type_2d, 0).image();
           }},
      {.name = "buffer_of_other_context",
       .allowed = {CL_INVALID_CONTEXT},
       .rule = "The queue and the buffer must have the same context.",
       .make =
           [](ImageCommand& c) {
             c.foreign_buffer = cl::Buffer(c.other_context().context(), CL_MEM_READ_WRITE, room);
             c.buffer = c.foreign_buffer();
           }},
      {.name = "buffer_of_the_image",
       .allowed = {CL_INVALID_MEM_OBJECT},
       .rule = "A 1D image buffer cannot be copied to or from the buffer that it was created from.",
       .make = [](ImageCommand& c) { c.buffer = c.subject->parent(); },
       .prepare =
           [](ImageCommand& c) {
             c.use(type_1d_buffer);
             c.offset = 1024;
           }},
      wrong_value(
          "beyond_buffer", "All bytes of the region must lie within the buffer.",
          [](ImageCommand& c) { c.offset += 4; },
          [](ImageCommand& c) {
            c.use(type_2d_array);
            c.region = {2, 3, 2};
            c.offset = room - 4 * ref::image::volume(c.region);
          }),
  };
}

Rows map_rows() {
  const auto with_flags = [](cl_map_flags flags) {
    return [flags](ImageCommand& c) { c.map_flags = flags; };
  };
  const auto no_slice_pitch = [](const char* name, const ImageType& type) {
    return wrong_value(
        name, "The slice pitch of an array or a 3D image must be asked for.",
        [](ImageCommand& c) { c.asks_for_slice_pitch = false; }, with_type(type));
  };
  return {
      wrong_value("unknown_flag", "The flags must be known.", with_flags(unassigned_bit)),
      wrong_value("read_and_invalidate", "A map that invalidates its region has no other flag.",
                  with_flags(CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION)),
      wrong_value("null_row_pitch", "The row pitch must be asked for.",
                  [](ImageCommand& c) { c.asks_for_row_pitch = false; }),
      no_slice_pitch("null_slice_pitch_1d_array", type_1d_array),
      no_slice_pitch("null_slice_pitch_2d_array", type_2d_array),
      no_slice_pitch("null_slice_pitch_3d", type_3d),
      forbidden("reads_host_write_only", type_2d, CL_MEM_HOST_WRITE_ONLY),
      forbidden("reads_host_no_access", type_2d, CL_MEM_HOST_NO_ACCESS),
      forbidden("writes_host_read_only", type_2d, CL_MEM_HOST_READ_ONLY, with_flags(CL_MAP_WRITE)),
      forbidden("invalidates_host_no_access", type_2d, CL_MEM_HOST_NO_ACCESS,
                with_flags(CL_MAP_WRITE_INVALIDATE_REGION)),
      {.name = "overlapping_writes",
       .allowed = {CL_INVALID_OPERATION},
       .rule = "Regions that are mapped for writing may not overlap.",
       .make = [](ImageCommand& c) { c.maps_twice = true; },
       .prepare = with_flags(CL_MAP_WRITE)},
  };
}

std::vector<Mistake<CopyImage>> copy_rows() {
  std::vector<Mistake<CopyImage>> rows;
  for (Row row : image_rows()) {
    // A buffer lacks the other image's format too.
    if (row.name == "buffer_as_image") row.allowed.push_back(CL_IMAGE_FORMAT_MISMATCH);
    for (const bool is_target : {false, true}) {
      const auto prepare = [is_target, prepare_image = row.prepare](CopyImage& c) {
        c.is_target = is_target;
        if (prepare_image) prepare_image(c);
        // The layers of a 1D array are not the rows of a 2D image.
        if (c.type == type_1d_array) c.other.emplace(c.t.device(), type_1d_array, 0x44);
      };
      const std::string side = is_target ? "target_" : "source_";
      rows.push_back({side + row.name, row.allowed, row.rule, row.make, row.needs, prepare});
    }
  }

  const auto mismatch = [](const char* name, cl_image_format format) {
    const auto make = [format](CopyImage& c) {
      require_format(c.t, type_2d_array, format);
      c.other.emplace(c.t.device(), type_2d_array, 0x44, 0, format);
    };
    return Mistake<CopyImage>{
        name, {CL_IMAGE_FORMAT_MISMATCH}, "Both images must have one format.", make};
  };
  rows.push_back(mismatch("other_order", {CL_BGRA, CL_UNORM_INT8}));
  rows.push_back(mismatch("other_data_type", {CL_RGBA, CL_UNSIGNED_INT8}));

  // The regions of the valid call touch at a corner, and those of the mistake share one texel.
  for (const ImageType& type : image_types) {
    const auto touch = [type](CopyImage& c) {
      c.use(type);
      c.is_within_image = true;
      c.region = extent_for(type, {2, 2, 2});
      std::fill_n(c.other_origin.begin(), type.axes(), 2);
    };
    rows.push_back(
        {.name = "overlap_" + std::string(type.name),
         .allowed = {CL_MEM_COPY_OVERLAP},
         .rule = "Within one image, the source and the target may not overlap.",
         .make = [](CopyImage& c) { std::fill_n(c.other_origin.begin(), c.type.axes(), 1); },
         .prepare = touch});
  }
  return rows;
}

template <class SomeCommand>
void register_rows(const char* name, const char* function, const Rows& own_rows) {
  const EntryPointInfo info{std::string("image.") + name, function, image_needs()};
  const CallMaker new_call = [](Test& t) { return std::make_unique<SomeCommand>(t); };
  for (const Rows& rows : {image_rows(), own_rows}) {
    for (const Row& row : rows)
      register_mistake(info, new_call, for_any_call(row), Location::here());
  }
  register_command_mistakes(info, new_call, Location::here());
}

const RegisterLater tests{[] {
  register_rows<ReadImage>("read_image", "clEnqueueReadImage",
                           host_transfer_rows("host_write_only", CL_MEM_HOST_WRITE_ONLY));
  register_rows<WriteImage>("write_image", "clEnqueueWriteImage",
                            host_transfer_rows("host_read_only", CL_MEM_HOST_READ_ONLY));
  register_rows<FillImage>("fill_image", "clEnqueueFillImage",
                           {wrong_value("null_color", "A fill needs a colour.",
                                        [](ImageCommand& c) { c.host_pointer = nullptr; })});
  register_rows<CopyImageToBuffer>("copy_image_to_buffer", "clEnqueueCopyImageToBuffer",
                                   buffer_rows());
  register_rows<CopyBufferToImage>("copy_buffer_to_image", "clEnqueueCopyBufferToImage",
                                   buffer_rows());
  register_rows<MapImage>("map_image", "clEnqueueMapImage", map_rows());
  const RegisterMistakes<CopyImage> copies{
      {"image.copy_image", "clEnqueueCopyImage", image_needs()}, copy_rows()};
}};

}  // namespace
}  // namespace utest::image

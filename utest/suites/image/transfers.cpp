// Commands that involve more than one image or one moment: copies between types, commands that
// run late, several maps, and images whose flags forbid other uses.
#include <fmt/format.h>

#include <algorithm>

#include "reference/image/inputs.hpp"
#include "utest/suites/image/operations.hpp"
#include "utest/waiting.hpp"

namespace utest::image {
namespace {

struct Mapping {
  std::uint8_t* pointer = nullptr;
  Strides strides{};
  Pitches pitches;
};

/// Blocks unless it has a `gate` to wait for.
Mapping map_box(Test& t, const TestImage& image, const Box& box, cl_map_flags flags,
                const cl_event* gate = nullptr) {
  const bool waits = gate != nullptr;
  Pitches pitches{.slice = 1};  // Shows a driver that leaves it alone.
  cl_int status = status_not_written;
  void* pointer = clEnqueueMapImage(t.queue()(), image.get(), waits ? CL_FALSE : CL_TRUE, flags,
                                    box.origin.data(), box.region.data(), &pitches.row,
                                    &pitches.slice, waits ? 1 : 0, gate, nullptr, &status);
  check_call(status, "clEnqueueMapImage");
  if (pointer == nullptr) throw Failure({.subject = "a map that succeeds gives a pointer"});
  return {static_cast<std::uint8_t*>(pointer),
          Layout(image.type(), image.format(), box.region, pitches).strides, pitches};
}

// Copies between types

void copies(Test& t, const ImageType& from, const ImageType& to, const Format& format) {
  const TestImage source(t, {.type = from, .format = format});
  Triple other_extent = usual_extent(t, to, format);
  for (int axis = 0; axis < to.axes(); ++axis)
    other_extent.at(axis) += 3 - axis;
  TestImage target(t, {.type = to, .format = format, .extent = other_extent});

  // The layers of a 1D array are not the rows of a 2D image.
  const bool shares_rows = (from == type_1d_array) == (to == type_1d_array);
  const int shared_axes = shares_rows ? std::min(from.axes(), to.axes()) : 1;
  for (Box box : boxes_in(t, source.extent())) {
    Triple origin{};
    for (int axis = 0; axis < 3; ++axis) {
      if (axis >= shared_axes) box.region.at(axis) = 1;
      origin.at(axis) = t.random().next() % (other_extent.at(axis) - box.region.at(axis) + 1);
    }
    check_copy(t, source, box, target, origin);
  }
  expect_texels(t, source.read(), source.expected, "the source of the copies, " + source.name());
}

void copies_of_each_format(Test& t, const ImageType& from, const ImageType& to) {
  require_type(t, from);
  const std::vector<cl_image_format> targets = listed_formats(t, to, CL_MEM_READ_ONLY);
  std::vector<Format> formats = known_formats(t, from, CL_MEM_READ_ONLY);
  std::erase_if(formats,
                [&](const Format& format) { return !is_listed(targets, api_format(format)); });
  if (t.level() <= Level::quick) formats = one_of_each_size(formats);
  for_each_format(t, formats, [&](const Format& format) { copies(t, from, to, format); });
}

const RegisterLater copy_tests{[] {
  for (const ImageType& from : image_types) {
    const RegisterForTypes registered{
        {.name = fmt::format("image.copy_image.from_{}", from.name),
         .rule = "A region can be copied between images of one format and of any two types."},
        [from](Test& t, const ImageType& to) { copies_of_each_format(t, from, to); }};
  }
}};

// Commands that run after their call

/// The objects of a command whose origin, region and colour change once its call has returned.
struct Fleeting {
  explicit Fleeting(Test& test)
      : t(test),
        image(t, {.type = type_2d_array, .extent = {7, 5, 4}}),
        texels(image.random_texels(box.region)),
        host(texels.bytes()) {}

  Test& t;
  Box box{{3, 1, 2}, {3, 3, 2}};
  TestImage image;
  Texels texels;  ///< The other side of the transfer holds these at first.
  HostBytes host;
  cl::Buffer buffer{t.context(), CL_MEM_COPY_HOST_PTR, host.size(), host.data()};
  TestImage source{t, {.type = type_2d_array}, texels};
};

struct LateCommand {
  std::string_view name;
  /// Enqueues the command behind `gate`, and returns the check of its effect.
  std::function<void()> (*enqueue)(Fleeting& f, Box& box, const cl_event* gate);
};

std::function<void()> changes_image(Fleeting& f) {
  return [&f] {
    f.image.expected.paste(f.box.origin, f.texels);
    f.image.expect_content("after the command");
  };
}

std::function<void()> changes_host(Fleeting& f) {
  return
      [&f] { f.host.expect_equal(f.t, f.image.expected.crop(f.box).bytes(), {"the bytes read"}); };
}

std::function<void()> late_read(Fleeting& f, Box& box, const cl_event* gate) {
  check_call(clEnqueueReadImage(f.t.queue()(), f.image.get(), CL_FALSE, box.origin.data(),
                                box.region.data(), 0, 0, f.host.data(), 1, gate, nullptr),
             "clEnqueueReadImage");
  return changes_host(f);
}

std::function<void()> late_write(Fleeting& f, Box& box, const cl_event* gate) {
  check_call(clEnqueueWriteImage(f.t.queue()(), f.image.get(), CL_FALSE, box.origin.data(),
                                 box.region.data(), 0, 0, f.host.data(), 1, gate, nullptr),
             "clEnqueueWriteImage");
  return changes_image(f);
}

std::function<void()> late_copy(Fleeting& f, Box& box, const cl_event* gate) {
  check_call(clEnqueueCopyImage(f.t.queue()(), f.source.get(), f.image.get(), Triple{}.data(),
                                box.origin.data(), box.region.data(), 1, gate, nullptr),
             "clEnqueueCopyImage");
  return changes_image(f);
}

std::function<void()> late_copy_from_buffer(Fleeting& f, Box& box, const cl_event* gate) {
  check_call(clEnqueueCopyBufferToImage(f.t.queue()(), f.buffer(), f.image.get(), 0,
                                        box.origin.data(), box.region.data(), 1, gate, nullptr),
             "clEnqueueCopyBufferToImage");
  return changes_image(f);
}

std::function<void()> late_copy_to_buffer(Fleeting& f, Box& box, const cl_event* gate) {
  check_call(clEnqueueCopyImageToBuffer(f.t.queue()(), f.image.get(), f.buffer(), box.origin.data(),
                                        box.region.data(), 0, 1, gate, nullptr),
             "clEnqueueCopyImageToBuffer");
  f.t.queue().enqueueReadBuffer(f.buffer, CL_FALSE, 0, f.host.size(), f.host.data());
  return changes_host(f);
}

std::function<void()> late_fill(Fleeting& f, Box& box, const cl_event* gate) {
  // The colour stays in memory that is ours, in case the driver reads it late.
  constexpr std::array<cl_float, 4> yellow{1, 1, 0, 1};
  std::memcpy(f.host.data(), yellow.data(), sizeof yellow);
  check_call(clEnqueueFillImage(f.t.queue()(), f.image.get(), f.host.data(), box.origin.data(),
                                box.region.data(), 1, gate, nullptr),
             "clEnqueueFillImage");
  std::ranges::fill(f.host.span(), 0);
  for (std::size_t i = 0; i < f.texels.count(); ++i) {
    for (const ref::image::Channel& channel : f.texels.format().channels)
      f.texels.set_code(i, channel, channel.letter == 'b' ? 0 : 255);
  }
  return changes_image(f);
}

std::function<void()> late_map(Fleeting& f, Box& box, const cl_event* gate) {
  const Mapping mapping = map_box(f.t, f.image, box, CL_MAP_READ, gate);
  return [&f, mapping] {
    expect_texels(f.t, Texels(plain_format(), f.box.region, mapping.pointer, mapping.strides),
                  f.image.expected.crop(f.box), "the mapped region");
    f.t.queue().enqueueUnmapMemObject(f.image.handle(), mapping.pointer);
  };
}

void runs_late(Test& t, const LateCommand& command) {
  Fleeting fleeting(t);
  Box box = fleeting.box;
  Gate gate(t);
  const std::function<void()> check = command.enqueue(fleeting, box, gate.list());
  box = {.region = {1, 1, 1}};
  gate.open();
  t.queue().finish();
  check();
}

const Register late_tests{
    {.name = "image.keeps_arguments",
     .rule = "A command uses the origin, region and colour that it had when it was enqueued.",
     .needs = image_needs()},
    std::vector<LateCommand>{{"read_image", late_read},
                             {"write_image", late_write},
                             {"copy_image", late_copy},
                             {"copy_buffer_to_image", late_copy_from_buffer},
                             {"copy_image_to_buffer", late_copy_to_buffer},
                             {"fill_image", late_fill},
                             {"map_image", late_map}},
    runs_late};

// Maps

/// Three layers along the last axis are mapped, and unmapped in another order.
void maps_layers(Test& t, const ImageType& type) {
  TestImage image(t, {.type = type, .extent = extent_for(type, {7, 5, 5})});
  const int axis = type.axes() - 1;
  std::vector<void*> pointers;
  for (const std::size_t place : {2, 0, 4}) {
    Box box{.region = image.extent()};
    box.origin.at(axis) = place;
    box.region.at(axis) = 1;
    const Mapping mapping = map_box(t, image, box, CL_MAP_WRITE);
    const Texels texels = image.random_texels(box.region);
    texels.copy_to(mapping.pointer, mapping.strides);
    image.expected.paste(box.origin, texels);
    pointers.push_back(mapping.pointer);
  }
  for (const std::size_t index : {1, 2, 0})
    t.queue().enqueueUnmapMemObject(image.handle(), pointers.at(index));
  image.expect_content("after three maps at once");
}

void counts_maps(Test& t, const ImageType& type) {
  const TestImage image(t, {.type = type});
  // With nothing left in the queue, the count cannot be stale.
  const auto expect_count = [&](cl_uint count) {
    t.queue().finish();
    t.expect_equal(image.handle().getInfo<CL_MEM_MAP_COUNT>(), count, {"CL_MEM_MAP_COUNT"});
  };
  expect_count(0);
  const Mapping whole = map_box(t, image, {.region = image.extent()}, CL_MAP_READ);
  const Mapping part = map_box(t, image, {{2, 0, 0}, {3, 1, 1}}, CL_MAP_READ);
  expect_count(2);
  t.queue().enqueueUnmapMemObject(image.handle(), whole.pointer);
  expect_count(1);
  t.queue().enqueueUnmapMemObject(image.handle(), part.pointer);
  expect_count(0);
}

void has_no_slices(Test& t, const ImageType& type) {
  // Drivers map in place, through a copy, or into the application's memory.
  constexpr std::array<Storage, 4> storages{{
      {.name = "device", .flags = 0},
      {.name = "alloc_host_ptr", .flags = CL_MEM_ALLOC_HOST_PTR},
      {.name = "use_host_ptr", .flags = CL_MEM_USE_HOST_PTR},
      {.name = "use_pitched", .flags = CL_MEM_USE_HOST_PTR, .is_padded = true},
  }};
  for (const Storage& storage : storages) {
    const TestImage image(t, {.type = type, .storage = storage});
    for (const Box& box : {Box{.region = image.extent()}, Box{{1, 0, 0}, {1, 1, 1}}}) {
      for (const cl_map_flags flags : {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION}) {
        const Mapping mapping = map_box(t, image, box, flags);
        t.expect_equal(mapping.pitches.slice, 0,
                       {"the slice pitch with " + std::string(storage.name)});
        t.queue().enqueueUnmapMemObject(image.handle(), mapping.pointer);
        t.queue().finish();
      }
    }
  }
}

const RegisterForTypes map_count_tests{
    {.name = "image.map_image.count",
     .rule = "CL_MEM_MAP_COUNT counts the maps of an image, which may overlap for reading."},
    counts_maps};
const Register no_slices_tests{{.name = "image.map_image.no_slices",
                                .rule = "The map of a 1D or 2D image returns a slice pitch of 0.",
                                .needs = image_needs()},
                               std::array{type_1d, type_2d},
                               has_no_slices};
const RegisterForTypes several_maps_tests{
    {.name = "image.map_image.disjoint_writes",
     .rule = "Regions that do not overlap may be mapped for writing at the same time."},
    maps_layers};

// Flags

struct Access {
  std::string_view name;
  cl_mem_flags flags = 0;
};

constexpr std::array<Access, 6> accesses{{
    {"read_only", CL_MEM_READ_ONLY},
    {"write_only", CL_MEM_WRITE_ONLY},
    {"read_write", CL_MEM_READ_WRITE},
    {"host_read_only", CL_MEM_HOST_READ_ONLY},
    {"host_write_only", CL_MEM_HOST_WRITE_ONLY},
    {"host_no_access", CL_MEM_HOST_NO_ACCESS},
}};

/// The texels pass through every kind of copy, in and out of objects that have the flags.
void ignores_flags(Test& t, const Access& access) {
  const TestImage first(t, {.access = access.flags});
  const TestImage second(t, {.access = access.flags});
  const Triple& extent = first.extent();
  const Box part{{1, 2, 0}, {3, 2, 1}};
  ref::image::Writes writes;
  enqueue_fill(t, first, part, {0, 1, 0, 1}, writes);

  const cl::Buffer buffer(t.context(), access.flags, first.expected.bytes().size());
  check_call(clEnqueueCopyImageToBuffer(t.queue()(), first.get(), buffer(), Triple{}.data(),
                                        extent.data(), 0, 0, nullptr, nullptr),
             "clEnqueueCopyImageToBuffer");
  check_call(clEnqueueCopyBufferToImage(t.queue()(), buffer(), second.get(), 0, Triple{}.data(),
                                        extent.data(), 0, nullptr, nullptr),
             "clEnqueueCopyBufferToImage");
  const TestImage third(t, {.access = access.flags});
  TestImage readable(t, {});
  for (const auto& [from, to] :
       {std::pair{second.get(), third.get()}, {third.get(), readable.get()}}) {
    check_call(clEnqueueCopyImage(t.queue()(), from, to, Triple{}.data(), Triple{}.data(),
                                  extent.data(), 0, nullptr, nullptr),
               "clEnqueueCopyImage");
  }
  readable.expected = first.expected;
  readable.expect_writes(writes, "a fill and a chain of copies");
}

const Register flag_tests{{.name = "image.ignores_flags",
                           .rule = "Copies and fills ignore the access flags of their objects.",
                           .needs = image_needs()},
                          accesses,
                          ignores_flags};

}  // namespace
}  // namespace utest::image

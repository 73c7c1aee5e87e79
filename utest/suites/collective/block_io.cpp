// Sub-group Read and Write Functions of cl_intel_subgroups, its char, short and long extensions,
// and cl_intel_subgroup_local_block_io.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "utest/features.hpp"
#include "utest/suites/collective/layout.hpp"

namespace utest::collective {
namespace {

enum class Space { global, local, image };

struct Element {
  std::string suffix;
  std::string type;
  std::size_t size;
  std::vector<Requirement> needs{};
};

const Requirement any_sized_extension{
    "cl_intel_subgroups_char, cl_intel_subgroups_short or cl_intel_subgroups_long",
    [](const Capabilities& device) {
      return device.extensions.contains("cl_intel_subgroups_char") ||
             device.extensions.contains("cl_intel_subgroups_short") ||
             device.extensions.contains("cl_intel_subgroups_long");
    }};

const std::vector<Element> elements{
    {"", "uint", 4},
    {"_ui", "uint", 4, {any_sized_extension}},
    {"_uc", "uchar", 1, {needs::extension("cl_intel_subgroups_char")}},
    {"_us", "ushort", 2, {needs::extension("cl_intel_subgroups_short")}},
    {"_ul", "ulong", 8, {needs::extension("cl_intel_subgroups_long")}},
};

/// A function with all its widths, for one kind of memory: a test, and a kernel.
struct Transfer {
  const Element* element;
  bool writes;
  Space space;
  bool cross_edges = false;  ///< Defined only in images, where elements and pixels have 4 bytes.

  [[nodiscard]] std::string function() const {
    return fmt::format("intel_sub_group_block_{}{}", writes ? "write" : "read", element->suffix);
  }
  [[nodiscard]] const char* space_name() const {
    return space == Space::global ? "global" : space == Space::local ? "local" : "image";
  }
  [[nodiscard]] std::string test() const {
    return fmt::format("collective.{}.{}{}", function(), space_name(), cross_edges ? "_edges" : "");
  }
  [[nodiscard]] std::string kernel() const { return fmt::format("call_{}", function()); }
};

std::vector<Transfer> transfers_in(Space space) {
  std::vector<Transfer> transfers;
  for (const Element& element : elements) {
    for (const bool writes : {false, true})
      transfers.push_back({&element, writes, space});
  }
  if (space == Space::image) {
    for (const bool writes : {false, true})
      transfers.push_back({&elements.front(), writes, space, true});
  }
  return transfers;
}

/// Version 1.1 of cl_intel_subgroups_short added vectors of 16.
bool has_ushort16(Test& t) {
  if (!needs::opencl(3, 0).is_met(t.capabilities())) return false;
  const auto extensions =
      cl::Device(t.device().id(), true).getInfo<CL_DEVICE_EXTENSIONS_WITH_VERSION>();
  return std::ranges::any_of(extensions, [](const cl_name_version& extension) {
    return extension.name == std::string_view("cl_intel_subgroups_short") &&
           extension.version >= CL_MAKE_VERSION(1, 1, 0);
  });
}

std::vector<std::size_t> widths_of(Test& t, const Element& element) {
  if (element.size == 1 || (element.size == 2 && has_ushort16(t))) return {1, 2, 4, 8, 16};
  return {1, 2, 4, 8};
}

std::string kernel_text(Test& t, const Transfer& transfer) {
  const char* image = transfer.writes ? "write_only image2d_t" : "read_only image2d_t";
  std::string text = fmt::format("\nBEGIN_KERNEL({}, {})\n", transfer.kernel(),
                                 transfer.space == Space::image ? image : "global uint *");
  if (transfer.space == Space::local) text += "  FILL_SCRATCH\n";
  for (const std::size_t width : widths_of(t, *transfer.element)) {
    text +=
        fmt::format("  {0}({1}, {2}{3}, {4}{3}, AT_{5}({4}))\n", transfer.writes ? "WRITE" : "READ",
                    width, transfer.function(), width == 1 ? "" : std::to_string(width),
                    transfer.element->type, transfer.space_name());
  }
  if (transfer.space == Space::local) text += "  SAVE_SCRATCH\n";
  return text + "END_KERNEL\n";
}

/// Where the blocks of a launch lie, in memory that is seen as rows of bytes. In a buffer, a row is
/// a work-group's window.
class Blocks {
 public:
  Blocks(const Transfer& transfer, const Layout& layout, std::size_t width)
      : size_(transfer.element->size),
        is_image_(transfer.space == Space::image),
        starts_(layout.grid().items()) {
    const std::vector<Roster>& rosters = layout.rosters();
    const std::size_t block_row = rosters.front().max_size * size_;
    // Block by block, the start moves on by the least step that the function allows.
    const bool needs_16 = transfer.writes || transfer.space == Space::local;
    const std::size_t step = is_image_ ? (transfer.writes || transfer.cross_edges ? 4 : 1)
                                       : (needs_16 ? 16 : std::max<std::size_t>(size_, 4));
    const std::size_t slot = round_up((is_image_ ? 1 : width) * block_row + 4 * step, 16);
    const std::size_t teams_in_group = rosters.size() / layout.grid().groups;
    row_size_ = is_image_ ? slot : slot * teams_in_group;
    rows_ = is_image_ ? rosters.size() * (width + 1) : layout.grid().groups;

    for (std::size_t number = 0; number < rosters.size(); ++number) {
      int x = static_cast<int>((number + 1) % 4 * step);
      int y = static_cast<int>(is_image_ ? number * (width + 1) : number / teams_in_group);
      if (!is_image_) x += static_cast<int>(number % teams_in_group * slot);
      if (transfer.cross_edges) {
        x = number % 2 == 0 ? -8 : static_cast<int>(row_size_ - block_row) + 8;
        if (number == 0) y -= 1;
        if (number + 1 == rosters.size()) y += 2;
      }
      for (const std::size_t item : rosters[number].items)
        starts_[item] = {{x, y}};
    }
  }

  struct Location {
    std::size_t offset;  ///< Of the element, or of the nearest one if it is outside.
    bool is_inside;
  };

  [[nodiscard]] Location locate(const Roster& roster, std::size_t id, std::size_t component) const {
    const cl_int2 start = starts_[roster.items[id]];
    const std::size_t along = is_image_ ? id : id + component * roster.max_size;
    const std::int64_t x = start.s[0] + static_cast<std::int64_t>(along * size_);
    const std::int64_t y = start.s[1] + static_cast<std::int64_t>(is_image_ ? component : 0);
    const std::int64_t column = std::clamp<std::int64_t>(x, 0, std::int64_t(row_size_ - size_));
    const std::int64_t row = std::clamp<std::int64_t>(y, 0, std::int64_t(rows_ - 1));
    return {row * row_size_ + column, column == x && row == y};
  }

  [[nodiscard]] const std::vector<cl_int2>& starts() const { return starts_; }
  [[nodiscard]] std::size_t row_size() const { return row_size_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }

 private:
  std::size_t size_;
  bool is_image_;
  std::vector<cl_int2> starts_;
  std::size_t row_size_ = 0;
  std::size_t rows_ = 0;
};

struct PixelFormat {
  const char* name = "";
  cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  std::size_t pixel_size = 4;
};

const PixelFormat pixel_formats[] = {
    {.name = "rgba8"},
    {.name = "r8", .format = {CL_R, CL_UNSIGNED_INT8}, .pixel_size = 1},
};

/// The buffer or the image that holds the blocks.
class Storage {
 public:
  Storage(Test& t, Space space, const PixelFormat& pixels, std::size_t row_size,
          const Bytes& bytes) {
    if (space != Space::image) {
      buffer_.emplace(t.in_out(bytes));
      return;
    }
    const ImageShape shape{pixels.format, row_size / pixels.pixel_size, bytes.size() / row_size};
    image_.emplace(t.device(), Role::in_out, shape, std::as_bytes(std::span(bytes)));
  }

  Memory& memory() { return image_ ? static_cast<Memory&>(*image_) : *buffer_; }
  [[nodiscard]] Bytes read() const { return image_ ? image_->read() : buffer_->read(); }

 private:
  std::optional<Buffer<cl_uchar>> buffer_;
  std::optional<Image> image_;
};

Layout layout_of(Test& t, const Transfer& transfer, const cl::Kernel& kernel) {
  Grid grid = grid_for(t, kernel, {32, 2});
  grid.groups = std::min<std::size_t>(grid.groups, 4);
  Buffer<cl_int2> starts = t.input(std::vector<cl_int2>(grid.items()));
  Buffer<cl_uchar> values = t.in_out(Bytes(16));
  Storage storage(t, transfer.space, {}, 16, Bytes(16));
  const cl_uint none = 0;
  return {t, grid, [&](Buffer<Place>& places) {
            t.run(kernel, grid.range(),
                  {none, places, starts, values, storage.memory(), none, cl::Local(16)});
          }};
}

void check_width(Test& t, const Transfer& transfer, const cl::Kernel& kernel, Layout& layout,
                 const PixelFormat& pixels, std::size_t width) {
  const Blocks blocks(transfer, layout, width);
  const std::size_t scratch_size = transfer.space == Space::local ? blocks.row_size() : 16;
  t.require(needs::local_memory(scratch_size));
  const std::size_t size = transfer.element->size;
  Bytes memory = t.random().integers<cl_uchar>(blocks.row_size() * blocks.rows());
  Bytes values = t.random().integers<cl_uchar>(layout.grid().items() * width * size);

  Storage storage(t, transfer.space, pixels, blocks.row_size(), memory);
  Buffer<cl_uchar> value_buffer = t.in_out(values);
  Buffer<cl_int2> starts = t.input(blocks.starts());
  layout.run([&](Buffer<Place>& places) {
    t.run(kernel, layout.grid().range(),
          {cl_uint(width), places, starts, value_buffer, storage.memory(),
           cl_uint(blocks.row_size() / sizeof(cl_uint)), cl::Local(scratch_size)});
  });

  for (const Roster& roster : layout.rosters()) {
    for (std::size_t id = 0; id < roster.items.size(); ++id) {
      for (std::size_t component = 0; component < width; ++component) {
        const auto [offset, is_inside] = blocks.locate(roster, id, component);
        std::uint8_t* value = &values[(roster.items[id] * width + component) * size];
        if (!transfer.writes) std::memcpy(value, &memory[offset], size);
        if (transfer.writes && is_inside) std::memcpy(&memory[offset], value, size);
      }
    }
  }
  const auto inputs = [&](std::size_t byte) {
    const std::size_t item = byte / size / width;
    const cl_int2 start = blocks.starts()[item];
    std::vector<NamedValue> described = layout.describe(item);
    described.push_back({"component", Value::of(byte / size % width)});
    described.push_back(
        {"block", Value::of(fmt::format("at byte {} of row {}, which has {}", start.s[0],
                                        start.s[1], blocks.row_size()))});
    return described;
  };
  t.expect_equal(value_buffer.read(), values,
                 {.name = "the bytes that the work-items hold", .inputs = inputs});
  t.expect_equal(storage.read(), memory, {"the bytes in and around the blocks", blocks.row_size()});
}

void check_transfer(Test& t, const Transfer& transfer) {
  const cl::Program program = t.batch_program([&](std::span<const std::string> tests) {
    std::string kernels;
    for (const Transfer& member : transfers_in(transfer.space)) {
      if (std::ranges::count(tests, member.test()) != 0) kernels += kernel_text(t, member);
    }
    return program_of(t.capabilities(), Scope::sub_group, "collective/collective_block_io.cl",
                      kernels);
  });
  const cl::Kernel kernel(program, transfer.kernel().c_str());
  Layout layout = layout_of(t, transfer, kernel);
  const auto is_partial = [](const Roster& roster) {
    return roster.items.size() < roster.max_size;
  };
  need(std::ranges::none_of(layout.rosters(), is_partial),
       "work-groups that divide into full sub-groups");

  const auto check_widths = [&](const PixelFormat& pixels) {
    for (const std::size_t width : widths_of(t, *transfer.element))
      t.subcase("width", width, [&] { check_width(t, transfer, kernel, layout, pixels, width); });
  };
  if (transfer.cross_edges) t.retire_worker();  // Without bounds checks, it damages the process.
  if (transfer.space != Space::image || transfer.cross_edges) return check_widths({});
  for (const PixelFormat& pixels : pixel_formats) {
    t.subcase("format", pixels.name, [&] { check_widths(pixels); });
  }
}

std::string rule_of(const Transfer& transfer) {
  if (transfer.space != Space::image) {
    return fmt::format("{} moves component k of member i {} p[i + k * max_sub_group_size] alone.",
                       transfer.function(), transfer.writes ? "to" : "from");
  }
  if (transfer.cross_edges) {
    return transfer.writes
               ? "A block write drops the uints that lie outside an image of 4-byte pixels."
               : "Outside an image of 4-byte pixels, a block read gives the nearest pixel.";
  }
  return transfer.function() + " moves unconverted bytes, in a row for each component.";
}

void register_transfers() {
  for (const Space space : {Space::global, Space::local, Space::image}) {
    for (const Transfer& transfer : transfers_in(space)) {
      TestInfo info{
          .name = transfer.test(), .rule = rule_of(transfer), .needs = transfer.element->needs};
      if (!transfer.cross_edges)
        info.batch = fmt::format("collective.block_io.{}", transfer.space_name());
      info.needs.push_back(needs::extension("cl_intel_subgroups"));
      if (space == Space::image) info.needs.push_back(needs::images());
      if (space == Space::local) {
        info.needs.push_back(needs::extension("cl_intel_subgroup_local_block_io"));
      }
      register_test(std::move(info), [transfer](Test& t) { check_transfer(t, transfer); });
    }
  }
}

const RegisterLater tests{register_transfers};

}  // namespace
}  // namespace utest::collective

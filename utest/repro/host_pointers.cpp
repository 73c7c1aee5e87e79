// Arguments that point to the host's memory: how much a call uses, and how a replay gets it.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "utest/opencl.hpp"
#include "utest/repro/c_text.hpp"
#include "utest/repro/call.hpp"

namespace utest::repro {
namespace {

std::size_t channel_count(cl_channel_order order) {
  switch (order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE:
    case CL_DEPTH:
      return 1;
    case CL_RG:
    case CL_RA:
    case CL_Rx:
      return 2;
    case CL_RGB:
    case CL_RGx:
    case CL_sRGB:
      return 3;
    default:
      return 4;
  }
}

std::size_t element_size(const cl_image_format& format) {
  const std::size_t channels = channel_count(format.image_channel_order);
  switch (format.image_channel_data_type) {
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555:
      return 2;
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8:
      return channels;
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT:
      return 2 * channels;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
      return 4 * channels;
    default:
      return 4;
  }
}

/// A pitch of 0 leaves no padding.
Rows pitched(const Triple& extent, std::size_t row_pitch, std::size_t slice_pitch) {
  const std::size_t row = row_pitch == 0 ? extent[0] : row_pitch;
  return {extent, row, slice_pitch == 0 ? row * extent[1] : slice_pitch};
}

/// With the padding of the last row and slice, which a faulty driver may write to.
std::size_t size_of(const Rows& rows) {
  return std::max(rows.slice_pitch, rows.row_pitch * rows.extent[1]) * rows.extent[2];
}

Triple triple_at(Word address) {
  return peek_values<Triple>(address, 1)[0];
}

}  // namespace

/// The handles in a block of arguments are others in each process.
void RecordedCall::renew_handles(const std::string& name, Word address, std::size_t size) {
  const std::vector<Word> words = peek_values<Word>(address, size / sizeof(Word));
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Object* object = scene_.object(words[i]);
    if (object == nullptr) continue;
    step_.setup.push_back(fmt::format("memcpy({} + {}, &{}, sizeof({}));", name, i * sizeof(Word),
                                      handle(words[i], object->kind), handle_type(object->kind)));
  }
}

std::size_t RecordedCall::new_image_element_size() const {
  return element_size(peek_values<cl_image_format>(word_of("format"), 1)[0]);
}

Rows RecordedCall::rows_of_region(std::size_t row_pitch, std::size_t slice_pitch) {
  const Object* image = scene_.object(words_[1]);
  const Triple region = triple_at(words_[*find("triple") + 1]);
  const std::size_t row = region[0] * (image == nullptr ? 16 : image->element_size);
  // The layers of a 1D array are slices of one row each.
  const bool is_1d_array = image != nullptr && image->is_1d_array;
  return pitched(is_1d_array ? Triple{row, 1, region[1]} : Triple{row, region[1], region[2]},
                 row_pitch, slice_pitch);
}

std::size_t RecordedCall::bytes_at(std::size_t index, const std::string& rule) {
  if (rule.empty()) return words_[index - 1];
  if (rule == "next") return words_[index + 1];
  if (rule == "colour") return sizeof(cl_float4);
  if (rule == "triple") return sizeof(Triple);
  if (rule == "formats") return count_at(index - 1) * sizeof(cl_image_format);
  if (rule == "statuses") return count_at(1) * sizeof(cl_int);
  if (rule == "texels") return size_of(rows_of_region(words_[5], words_[6]));
  if (rule == "rectangle") {
    const Triple origin = triple_at(words_[4]);
    const Rows rows = pitched(triple_at(words_[5]), words_[8], words_[9]);
    return origin[0] + origin[1] * rows.row_pitch + origin[2] * rows.slice_pitch + size_of(rows);
  }
  if (std::isdigit(rule.back()) != 0) return words_[std::stoul(rule)];

  const std::size_t element = new_image_element_size();
  if (rule == "2d") return size_of(pitched({element * words_[3], words_[4], 1}, words_[5], 0));
  if (rule == "3d")
    return size_of(pitched({element * words_[3], words_[4], words_[5]}, words_[6], words_[7]));
  const cl_image_desc image = peek_values<cl_image_desc>(word_of("description"), 1)[0];
  const cl_mem_object_type type = image.image_type;
  const bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
  const bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const bool has_rows =
      is_3d || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const std::size_t slices = is_3d ? image.image_depth : is_array ? image.image_array_size : 1;
  return size_of(pitched({element * image.image_width, has_rows ? image.image_height : 1, slices},
                         image.image_row_pitch, image.image_slice_pitch));
}

std::string RecordedCall::pointer(Word address, std::size_t size) {
  if (address == 0) return "NULL";
  const Area* area = scene_.area_at(address);
  if (area == nullptr) {
    if (!is_mistake() && step_.purpose != Purpose::query)
      step_.caveat = "the test shares ordinary host memory with the device";
    return fmt::format("host_memory({}, 0)", size);
  }
  use(area->name);
  if (address == area->address) return area->name;
  return fmt::format("{} + {}", area->name, address - area->address);
}

std::string RecordedCall::memory(std::size_t index) {
  const auto& [kind, rule] = signature_.parameters[index];
  const Word address = words_[index];
  std::size_t size = bytes_at(index, rule);
  if (scene_.area_at(address) != nullptr) return pointer(address, size);

  if (is_mistake()) size = std::min<std::size_t>(size, 1 << 20);  // It may be absurd on purpose.
  if (size > max_data_bytes) {
    step_.caveat = fmt::format("a call uses more than {} MiB of host memory", max_data_bytes >> 20);
    return fmt::format("host_memory({}, 0)", size_literal(size));
  }
  constexpr std::size_t usual_alignment = 16;
  const bool is_kept = (word_of("flags") & CL_MEM_USE_HOST_PTR) != 0 || is("clEnqueueNative");
  if (kind == "host" && is_kept) {
    std::string name = declare_memory("host", address, size, 4096);
    if (is("clEnqueueNative")) renew_handles(name, address, size);
    scene_.areas.push_back({.name = name,
                            .address = address,
                            .size = size,
                            .step = step_.number,
                            .shadow = peek(address, size)});
    return name;
  }
  if (kind == "in" || kind == "host") {
    const Bytes content = peek(address, size);
    const bool is_large = content.size() > usual_alignment;
    const bool is_filled =
        is_large && std::ranges::count(content, content[0]) == std::ssize(content);
    const bool is_odd = is_large && address % 4 != 0;
    if (!is_filled && !is_odd && content.size() == size) return scene_.data(content, step_.files);
    return declare_memory("input", address, size, usual_alignment);
  }
  const bool is_answer = kind == "answer";
  std::string name = declare_memory(is_answer ? "answer" : "result", address, size,
                                    is_answer ? 1 : usual_alignment);
  receivers_.push_back({index, name, size});
  return name;
}

/// The copy lies as far from a multiple of `alignment` as the original.
std::string RecordedCall::declare_memory(const std::string& stem, Word address, std::size_t size,
                                         std::size_t alignment) {
  std::string name = scene_.new_name(stem);
  step_.makes.push_back(name);
  const bool is_bytes = stem == "host" || is("clEnqueue");
  step_.setup.push_back(fmt::format("{} *{} = host_memory({}, {});",
                                    is_bytes ? "unsigned char" : "void", name, size,
                                    address % alignment));
  const Bytes content = peek(address, size);
  const auto is_filled_with = [&](std::uint8_t byte) {
    return std::ranges::count(content, byte) == std::ssize(content);
  };
  // The room for an answer holds a test's fill, or else whatever the stack held.
  if (!is_filled_with(0) && (stem != "answer" || is_filled_with(content.front())))
    step_.setup.push_back(scene_.store(name, content, step_));
  return name;
}

}  // namespace utest::repro

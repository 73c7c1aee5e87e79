// Writes each kind of argument as C.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>

#include "utest/harness/text.hpp"
#include "utest/opencl.hpp"
#include "utest/repro/c_text.hpp"
#include "utest/repro/call.hpp"

namespace utest::repro {
namespace {

std::string_view text_at(Word address) {
  return reinterpret_cast<const char*>(address);  // NOLINT(*-int-to-ptr)
}

std::string execution_status(cl_int status) {
  constexpr std::array names{"CL_COMPLETE", "CL_RUNNING", "CL_SUBMITTED", "CL_QUEUED"};
  return status >= 0 && status < std::ssize(names) ? names.at(status) : std::to_string(status);
}

}  // namespace

std::string RecordedCall::argument(std::size_t index) {
  if (std::optional<std::string> text = number(index)) return *text;
  if (words_[index] == 0) return "NULL";
  if (std::optional<std::string> text = list(index)) return *text;
  if (std::optional<std::string> text = receiver(index)) return *text;
  return structure(index);
}

std::optional<std::string> RecordedCall::number(std::size_t index) {
  const auto& [kind, detail] = signature_.parameters[index];
  const Word word = words_[index];
  const auto narrow = static_cast<cl_uint>(word);  // The upper half may hold anything.
  if (kind == "size" && is("clSetKernelArg") && word == sizeof(cl_mem)) {
    const Object* object = scene_.object(peek_values<Word>(words_[index + 1], 1)[0]);
    if (object != nullptr) return fmt::format("sizeof({})", handle_type(object->kind));
  }
  if (kind == "size") return size(word, {CL_DEVICE_MAX_MEM_ALLOC_SIZE});
  if (kind == "uint" || kind == "dimensions") return size_literal(narrow);
  if (kind == "name") return constant_name(narrow);
  if (kind == "flags") return flag_names(detail, word);
  if (kind == "execution") return execution_status(static_cast<cl_int>(narrow));
  if (kind != "bool" && kind != "blocking") return std::nullopt;
  return narrow == CL_TRUE ? "CL_TRUE" : narrow == CL_FALSE ? "CL_FALSE" : size_literal(narrow);
}

/// A size that is one too large for this device must be so for any other too.
std::string RecordedCall::size(Word value, std::initializer_list<std::uint32_t> limits) {
  for (const std::uint32_t name : limits) {
    const Word limit = scene_.limits[name];
    if (is_mistake() && limit != 0 && value == limit + 1)
      return fmt::format("device_limit({}) + 1", constant_name(name));
  }
  return size_literal(value);
}

std::optional<std::string> RecordedCall::list(std::size_t index) {
  const std::string& kind = signature_.parameters[index].kind;
  const std::string& detail = signature_.parameters[index].detail;
  // A list whose count is 0 has an element all the same.
  const auto each = [&](std::string_view type, std::size_t count,
                        const std::function<std::string(Word, std::size_t)>& element) {
    Strings elements;
    for (const Word word : peek_values<Word>(words_[index], std::max<std::size_t>(count, 1)))
      elements.push_back(element(word, elements.size()));
    return array_literal(type, elements);
  };
  const auto sizes = [&](std::size_t count) {
    return each("size_t", count, [&](Word word, std::size_t) {
      return kind == "work" ? size(word, {CL_DEVICE_MAX_WORK_GROUP_SIZE}) : size_literal(word);
    });
  };
  const auto named_count = [&] { return count_at(std::stoul(detail)); };

  if (kind == "triple") return sizes(3);
  if (kind == "work") return sizes(std::min<std::size_t>(count_at(*find("dimensions")), 8));
  if (kind == "sizes" && is("clCreateProgramWithSource") && is_one_whole_text()) return "NULL";
  if (kind == "sizes") return sizes(named_count());
  if (kind == "list") {
    return each(handle_type(detail), count_at(index - 1),
                [&](Word word, std::size_t) { return handle(word, detail); });
  }
  if (kind == "pointers") {
    return each(is("clEnqueueSVMFree") ? "void *" : "const void *", named_count(),
                [&](Word word, std::size_t) { return pointer(word, 0); });
  }
  if (kind == "texts") {
    return each("const char *", named_count(), [&](Word word, std::size_t) {
      return word == 0 || named_count() == 0 ? "NULL" : string_literal(text_at(word));
    });
  }
  if (kind == "sources") {
    return each("const char *", count_at(1), [&](Word word, std::size_t i) -> std::string {
      if (word == 0) return "NULL";
      if (count_at(1) == 0) return "\"\"";
      const Word length = peek_values<Word>(words_[3], i + 1)[i];
      const Bytes text = peek(word, length == 0 ? text_at(word).size() : length);
      return fmt::format("file_content(\"{}\")", scene_.save(text, "source", ".cl", step_.files));
    });
  }
  if (kind == "binaries" || kind == "binary_sizes") {
    const bool wants_size = kind == "binary_sizes";
    return each(wants_size ? "size_t" : "const unsigned char *", count_at(1),
                [&](Word, std::size_t device) { return binary(3, device, wants_size); });
  }
  if (kind != "sync_points") return std::nullopt;
  Strings points;
  const std::size_t count = std::max<std::size_t>(count_at(index - 1), 1);
  for (const cl_uint point : peek_values<cl_uint>(words_[index], count)) {
    const bool is_known = scene_.sync_points.contains(point);
    points.push_back(is_known ? scene_.sync_points[point] : size_literal(point));
    if (is_known) use(points.back());
  }
  return array_literal("cl_uint", points);
}

/// Then a source needs no length, and its file can be edited.
bool RecordedCall::is_one_whole_text() const {
  const Word length = peek_values<Word>(words_[3], 1)[0];
  const Bytes text = peek(peek_values<Word>(words_[2], 1)[0], length + 1);
  return count_at(1) == 1 && text.size() == length + 1 &&
         std::ranges::find(text, 0) == text.end() - 1;
}

/// `index` is that of the sizes, which the binaries follow.
std::string RecordedCall::binary(std::size_t index, std::size_t device, bool wants_size) {
  const Word size = peek_values<Word>(words_[index], device + 1)[device];
  const Word address = peek_values<Word>(words_[index + 1], device + 1)[device];
  const Bytes content = peek(address, size);
  if (const auto known = scene_.binaries.find(content);
      !content.empty() && known != scene_.binaries.end()) {
    use(known->second);
    return known->second + (wants_size ? ".size" : ".bytes");
  }
  if (wants_size) return size_literal(size);
  return address == 0 ? "NULL" : fmt::format("(void *){}", scene_.data(content, step_.files));
}

std::optional<std::string> RecordedCall::receiver(std::size_t index) {
  const auto& [kind, detail] = signature_.parameters[index];
  if (kind == "status") return "&status";
  if (kind != "new" && kind != "new_list" && kind != "out") return std::nullopt;

  const bool is_list = kind == "new_list";
  const std::string name =
      scene_.new_name(kind == "out" ? "number" : detail + (is_list ? "s" : ""));
  step_.makes.push_back(name);
  std::size_t size = detail == "cl_uint" ? sizeof(cl_uint) : sizeof(Word);
  if (is_list) {
    const std::size_t count = count_at(index - 1);
    size *= count;
    step_.setup.push_back(fmt::format("{} {}[{}] = {{NULL}};", handle_type(detail), name,
                                      std::max<std::size_t>(count, 1)));
  } else if (kind == "out") {
    const Value first{{ValueType::Kind::unsigned_integer, size},
                      peek_values<Word>(words_[index], 1)[0] & (~Word{0} >> (64 - 8 * size))};
    step_.setup.push_back(fmt::format("{} {} = {};", detail, name, number_literal(first)));
  } else if (detail == "sync_point") {
    step_.setup.push_back(fmt::format("cl_uint {} = 0;", name));
  } else {
    step_.setup.push_back(fmt::format("{} {} = NULL;", handle_type(detail), name));
  }
  receivers_.push_back({index, name, size});
  return is_list ? name : fmt::format("&{}", name);
}

std::string RecordedCall::structure(std::size_t index) {
  const auto& [kind, detail] = signature_.parameters[index];
  const Word word = words_[index];
  if (!handle_type(kind).empty()) return handle(word, kind);
  if (kind == "pointer") return pointer(word, 0);
  if (kind == "properties" || kind == "partition") return properties(index);
  if (kind == "description") return image_description(word);
  if (kind == "argument") return kernel_argument(index);
  if (kind == "user_data") return callback_data(index);
  if (kind == "text" || kind == "options") {
    if (kind == "options" && text_at(word).find("-I") != std::string_view::npos && !is_mistake())
      step_.caveat = "the program includes files from a folder of the test's";
    const bool names_language = kind == "options" && !is_mistake() &&
                                text_at(word).find("-cl-std=CL") != std::string_view::npos;
    const std::string literal = string_literal(text_at(word));
    return names_language ? fmt::format("for_this_device({})", literal) : literal;
  }
  if (kind == "callback") {
    if (detail == "native" && !is_mistake())
      step_.caveat = "a native kernel is the test's own code";
    return fmt::format("on_{}", detail);
  }
  if (kind == "format") {
    const std::vector<cl_uint> format = peek_values<cl_uint>(word, 2);
    return fmt::format("&(cl_image_format){{{}, {}}}", constant_name(format[0]),
                       constant_name(format[1]));
  }
  if (kind == "region") {
    const std::vector<Word> region = peek_values<Word>(word, 2);
    return fmt::format("&(cl_buffer_region){{.origin = {}, .size = {}}}", size_literal(region[0]),
                       size_literal(region[1]));
  }
  if (kind != "opaque") return memory(index);
  step_.caveat = fmt::format("the structures of {} are not recorded", step_.function);
  return "NULL";
}

std::string RecordedCall::handle(Word word, std::string_view kind) {
  if (word == 0) return "NULL";
  const Object* object = scene_.object(word);
  if (object == nullptr) {
    if (!is_mistake()) step_.caveat = "a call gets an object whose origin was not recorded";
    return "host_memory(256, 0)";
  }
  use(object->name);
  if (handle_type(object->kind) == handle_type(kind)) return object->name;
  return fmt::format("({}){}", handle_type(kind), object->name);
}

std::string RecordedCall::properties(std::size_t index) {
  const auto& [kind, detail] = signature_.parameters[index];
  const std::string type = kind == "partition" ? "cl_device_partition_property" : detail;
  const std::vector<Word> words = peek_values<Word>(words_[index], 256);
  Strings elements;
  if (kind == "partition" && words[0] == CL_DEVICE_PARTITION_BY_COUNTS) {
    for (std::size_t i = 0; i < words.size() && words[i] != 0; ++i)
      elements.push_back(constant_name(words[i]));
    elements.insert(elements.end(), {"CL_DEVICE_PARTITION_BY_COUNTS_LIST_END", "0"});
    return array_literal(type, elements);
  }
  for (std::size_t i = 0; i < words.size() && words[i] != 0; i += 2) {
    const Word name = words[i];
    const Word value = words[i + 1];
    elements.push_back(constant_name(name));
    if (const Object* object = scene_.object(value)) {
      elements.push_back(fmt::format("({}){}", type, handle(value, object->kind)));
    } else if (name == CL_QUEUE_PROPERTIES) {
      elements.push_back(flag_names("cl_command_queue_properties", value));
    } else {
      const bool is_named = name == CL_SAMPLER_ADDRESSING_MODE || name == CL_SAMPLER_FILTER_MODE;
      elements.push_back(is_named ? constant_name(value) : size_literal(value));
    }
  }
  elements.emplace_back("0");
  return array_literal(type, elements);
}

std::string RecordedCall::image_description(Word address) {
  const cl_image_desc image = peek_values<cl_image_desc>(address, 1)[0];
  Strings fields{fmt::format(".image_type = {}", constant_name(image.image_type))};
  const auto add = [&](const char* field, Word value, std::uint32_t limit = 0) {
    if (value != 0) fields.push_back(fmt::format(".{} = {}", field, size(value, {limit})));
  };
  const bool is_3d = image.image_type == CL_MEM_OBJECT_IMAGE3D;
  const bool is_buffer = image.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
  add("image_width", image.image_width,
      is_3d       ? CL_DEVICE_IMAGE3D_MAX_WIDTH
      : is_buffer ? CL_DEVICE_IMAGE_MAX_BUFFER_SIZE
                  : CL_DEVICE_IMAGE2D_MAX_WIDTH);
  add("image_height", image.image_height,
      is_3d ? CL_DEVICE_IMAGE3D_MAX_HEIGHT : CL_DEVICE_IMAGE2D_MAX_HEIGHT);
  add("image_depth", image.image_depth, CL_DEVICE_IMAGE3D_MAX_DEPTH);
  add("image_array_size", image.image_array_size, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
  add("image_row_pitch", image.image_row_pitch);
  add("image_slice_pitch", image.image_slice_pitch);
  add("num_mip_levels", image.num_mip_levels);
  add("num_samples", image.num_samples);
  if (image.buffer != nullptr) {
    fields.push_back(
        fmt::format(".buffer = {}", handle(reinterpret_cast<Word>(image.buffer), "buffer")));
  }
  return fmt::format("&(cl_image_desc){{{}}}", fmt::join(fields, ", "));
}

/// Only its value tells a handle or a pointer from plain data.
std::string RecordedCall::kernel_argument(std::size_t index) {
  const std::size_t size = std::min<std::size_t>(words_[index - 1], 1 << 16);
  const std::vector<Word> words =
      peek_values<Word>(words_[index], std::max<std::size_t>(size / sizeof(Word), 1));
  const Object* object = scene_.object(words[0]);
  if (object != nullptr && (size == sizeof(Word) || is_mistake()))
    return fmt::format("&{}", handle(words[0], object->kind));
  if (is("clSetKernelExecInfo") && scene_.area_at(words[0]) != nullptr) {
    Strings pointers;
    for (const Word word : words)
      pointers.push_back(pointer(word, 0));
    return array_literal("void *", pointers);
  }
  return scene_.data(peek(words_[index], size), step_.files);
}

std::string RecordedCall::callback_data(std::size_t index) {
  std::string& name = scene_.callbacks[words_[index]];
  if (name.empty()) {
    name = scene_.new_name("callback");
    step_.setup.push_back(fmt::format("static struct callback {};", name));
    step_.makes.push_back(name);
  }
  use(name);
  return fmt::format("&{}", name);
}

}  // namespace utest::repro

#include "utest/suites/image/test_image.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference/image/inputs.hpp"
#include "utest/builtins/operand_text.hpp"
#include "utest/harness/evidence.hpp"
#include "utest/mistakes.hpp"
#include "utest/waiting.hpp"

namespace utest::image {
namespace {

Texels first_content(Test& t, const ImageSpec& spec) {
  const Triple extent = spec.extent[0] == 0 ? usual_extent(t, spec.type, spec.format) : spec.extent;
  return ref::image::ordinary_texels(spec.format, extent, t.random().next());
}

Pitches pitches_at_creation(Test& t, const ImageSpec& spec, const Triple& extent) {
  if (spec.storage.parent != Storage::Parent::none && spec.type == type_2d) {
    return {.row = aligned_width(t, extent[0] + 1) * spec.format.element_size};
  }
  return spec.storage.is_padded ? padded_pitches(spec.type, spec.format, extent) : Pitches{};
}

Value number_value(double number) {
  if (std::isfinite(number) && number == std::trunc(number) && std::abs(number) <= 0x1p32 &&
      !(number == 0 && std::signbit(number))) {
    return Value::of(fmt::format("{}", static_cast<std::int64_t>(number)));
  }
  return Value::of(static_cast<float>(number));
}

/// Tells a recording which channel is wrong, unless it shares its bytes with another.
void describe_stored(const ref::image::Mismatch& mismatch, const Texels& texels) {
  if (evidence::listener == nullptr) return;
  const Format& format = texels.format();
  const auto& channel =
      *std::ranges::find(format.channels, mismatch.channel, &ref::image::Channel::letter);
  if (channel.bits % 8 != 0 || channel.offset % 8 != 0) return evidence::listener->unlinked();
  const ref::Scalar scalar = channel.encoding == ref::image::Encoding::floating
                                 ? channel.float_type()
                                 : ref::Scalar{"", channel.bits, channel.is_signed()};
  describe_wrong(mismatch, scalar, mismatch.index * format.element_size + channel.offset / 8, true);
}

}  // namespace

Layout::Layout(const ImageType& type, const Format& format, const Triple& region, Pitches pitches)
    : pitches(pitches) {
  const std::size_t row = pitches.row != 0 ? pitches.row : region[0] * format.element_size;
  // The layers of a 1D array are slices of one row each.
  const std::size_t second = type == type_1d_array && pitches.slice != 0 ? pitches.slice : row;
  const std::size_t third =
      type.axes() == 3 && pitches.slice != 0 ? pitches.slice : second * region[1];
  strides = {format.element_size, second, third};
  size = third * region[2];
}

Pitches padded_pitches(const ImageType& type, const Format& format, const Triple& region) {
  const std::size_t row = (region[0] + 3) * format.element_size;
  return {.row = row, .slice = type.has_slices() ? row * (region[1] + 2) : 0};
}

HostBytes laid_out(const Texels& texels, const Layout& layout, std::size_t misalignment) {
  HostBytes memory(layout.size, poison_patterns[0], misalignment);
  texels.copy_to(memory.data(), layout.strides);
  return memory;
}

cl_image_desc describe(const ImageType& type, const Triple& extent, Pitches pitches,
                       cl_mem parent) {
  cl_image_desc description{};
  description.image_type = type.code;
  description.image_width = extent[0];
  if (type.geometry.dimensions > 1) description.image_height = extent[1];
  if (type.geometry.dimensions > 2) description.image_depth = extent[2];
  if (type.geometry.is_array) description.image_array_size = extent.at(type.axes() - 1);
  description.image_row_pitch = pitches.row;
  description.image_slice_pitch = pitches.slice;
  description.mem_object = parent;
  return description;
}

cl::Memory create_image(const cl::Context& context, cl_mem_flags flags,
                        const cl_image_format& format, const cl_image_desc& description,
                        void* host_memory) {
  cl_int status = status_not_written;
  cl_mem image = clCreateImage(context(), flags, &format, &description, host_memory, &status);
  return created<cl::Image2D>(image, status, "clCreateImage");
}

TestImage::TestImage(Test& test, const ImageSpec& spec, std::optional<Texels> content)
    : expected(content ? std::move(*content) : first_content(test, spec)),
      t_(test),
      type_(spec.type),
      layout_(type_, format(), extent(), pitches_at_creation(test, spec, extent())) {
  const cl_mem_flags flags = spec.storage.flags;
  const bool is_kept = (flags & CL_MEM_USE_HOST_PTR) != 0;
  const bool has_content = is_kept || (flags & CL_MEM_COPY_HOST_PTR) != 0;
  // Memory that is only copied needs no more than the alignment of an element.
  host_ = laid_out(expected, layout_, is_kept ? 0 : format().element_size);

  if (type_ == type_1d_buffer || spec.storage.parent != Storage::Parent::none) {
    create_parent(spec.storage);
    image_ = create_image(t_.context(), spec.access, api_format(format()),
                          describe(type_, extent(), layout_.pitches, parent_()));
  } else {
    image_ = create_image(t_.context(), spec.access | flags, api_format(format()),
                          describe(type_, extent(), layout_.pitches),
                          has_content ? host_->data() : nullptr);
    uses_host_memory_ = is_kept;
    if (!has_content) write({}, expected);
  }
  // A driver that copies late shows itself.
  if (!is_kept) std::ranges::fill(host_->span(), poison_patterns[1]);
}

TestImage::TestImage(Test& test, const ImageType& type, cl::Memory image, Texels content)
    : expected(std::move(content)),
      t_(test),
      type_(type),
      layout_(type, format(), extent()),
      image_(std::move(image)) {}

TestImage::~TestImage() {
  drain(t_.queue()());
}

void TestImage::create_parent(const Storage& storage) {
  if (storage.parent == Storage::Parent::sub_buffer) {
    const cl_buffer_region region{3 * t_.capabilities().base_address_alignment, layout_.size};
    cl::Buffer whole(t_.context(), CL_MEM_READ_WRITE, 2 * region.origin + region.size);
    t_.queue().enqueueWriteBuffer(whole, CL_TRUE, region.origin, region.size, host_->data());
    parent_ = whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  } else if ((storage.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0) {
    if (type_ == type_2d && (storage.flags & CL_MEM_USE_HOST_PTR) != 0) {
      const auto elements = device_value<cl_uint>(t_, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT);
      need(elements * format().element_size <= 4096, "a base alignment of at most 4096 bytes");
    }
    parent_ = cl::Buffer(t_.context(), storage.flags, layout_.size, host_->data());
  } else {
    parent_ = cl::Buffer(t_.context(), storage.flags, layout_.size);
    t_.queue().enqueueWriteBuffer(parent_, CL_TRUE, 0, layout_.size, host_->data());
  }
}

const std::uint8_t* TestImage::host_memory() const {
  return uses_host_memory_ ? host_->data() : nullptr;
}

std::string TestImage::name() const {
  return fmt::format("a {} image of {} {}", type_.name,
                     fmt::join(std::span(extent()).first(type_.axes()), "x"), format().name());
}

Texels TestImage::random_texels(const Triple& region) const {
  return ref::image::ordinary_texels(format(), region, t_.random().next());
}

Texels TestImage::read(const Box& box) const {
  const Layout tight(type_, format(), box.region);
  const HostBytes memory(tight.size, poison_patterns[0]);
  check_call(clEnqueueReadImage(t_.queue()(), get(), CL_TRUE, box.origin.data(), box.region.data(),
                                0, 0, memory.data(), 0, nullptr, nullptr),
             "clEnqueueReadImage");
  memory.expect_guards(t_);
  if (uses_host_memory_) host_->expect_guards(t_);
  return {format(), box.region, memory.data(), tight.strides};
}

void TestImage::write(const Triple& origin, const Texels& texels) const {
  check_call(
      clEnqueueWriteImage(t_.queue()(), get(), CL_TRUE, origin.data(), texels.extent().data(), 0, 0,
                          texels.bytes().data(), 0, nullptr, nullptr),
      "clEnqueueWriteImage");
}

void TestImage::expect_content(std::string_view when, Location where) {
  Texels actual = read();
  expect_texels(t_, actual, expected, fmt::format("{} {}", name(), when), where);
  expected = std::move(actual);
}

void TestImage::expect_writes(const ref::image::Writes& writes, std::string_view function,
                              Location where) {
  Texels actual = read();
  const std::size_t total = actual.count() * format().channels.size();
  t_.record(std::nullopt, total, where);
  for (const ref::image::Mismatch& mismatch : judge_writes(expected, writes, actual)) {
    // Before OpenCL 3.1, it is only recommended that a saturating conversion turns NaN into 0.
    const bool is_nan_to_zero = mismatch.allowed.aspect == "nan" && mismatch.allowed.low == 0;
    if (is_nan_to_zero && t_.capabilities().version < Version{3, 1}) continue;
    Finding finding =
        finding_of(mismatch, fmt::format("what {} stored in {}", function, name()), total);
    finding.position = fmt::format("texel {}, channel {}",
                                   text_of(actual.position_of(mismatch.index)), mismatch.channel);
    describe_stored(mismatch, actual);
    t_.record(std::move(finding), 0, where);
  }
  expected = std::move(actual);
}

std::string text_of(const Triple& triple) {
  return fmt::format("({})", fmt::join(triple, ", "));
}

std::string text_of(const Box& box) {
  return fmt::format("origin {}, region {}", text_of(box.origin), text_of(box.region));
}

bool expect_texels(Test& t, const Texels& actual, const Texels& expected, std::string subject,
                   Location where) {
  const auto texel_of_byte = [&](std::size_t byte) {
    const Triple position = expected.position_of(byte / expected.format().element_size);
    return std::vector<NamedValue>{{"texel", Value::of(text_of(position))}};
  };
  return t.expect_equal(actual.bytes(), expected.bytes(),
                        {.name = std::move(subject), .inputs = texel_of_byte}, where);
}

void describe_wrong(const ref::image::Mismatch& mismatch, ref::Scalar scalar, std::size_t offset,
                    bool is_complete) {
  if (evidence::listener == nullptr) return;
  const auto value_of = [&](double number) {
    return builtins::value_of(
        scalar, scalar.is_float()
                    ? ref::from_double(scalar, number)
                    : static_cast<ref::Bits>(static_cast<std::int64_t>(number)) & scalar.mask());
  };
  const ref::image::Allowed& right = mismatch.allowed;
  evidence::Allowed allowed =
      evidence::accepted_by(value_of(std::midpoint(right.low, right.high)),
                            [&](const Value& value) { return right.contains(value.as_double()); });
  allowed.is_complete = is_complete;
  evidence::listener->wrong_in_last_read(offset, value_of(mismatch.actual), allowed);
}

Finding finding_of(const ref::image::Mismatch& mismatch, std::string subject, std::size_t total) {
  const ref::image::Allowed& allowed = mismatch.allowed;
  Finding finding{.kind = FindingKind::wrong_value,
                  .subject = std::move(subject),
                  .aspect = std::string(allowed.aspect),
                  .allowed = {number_value(allowed.low)},
                  .actual = number_value(mismatch.actual),
                  .wrong = mismatch.count,
                  .total = total};
  if (allowed.low < allowed.high) {
    finding.allowed = {Value::of(fmt::format("{:.10g} to {:.10g}", allowed.low, allowed.high))};
  }
  if (allowed.may_flush) finding.allowed.push_back(number_value(0));
  if (mismatch.written) finding.inputs.push_back({"written", number_value(*mismatch.written)});
  return finding;
}

}  // namespace utest::image

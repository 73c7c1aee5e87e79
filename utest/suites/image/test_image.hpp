// An image on the device, together with what it must contain.
#pragma once

#include "utest/host_bytes.hpp"
#include "utest/suites/image/catalog.hpp"

namespace utest::image {

/// As the API takes them: 0 stands for no padding.
struct Pitches {
  std::size_t row = 0;
  std::size_t slice = 0;
};

/// Where the elements of a region lie in host memory.
struct Layout {
  Layout(const ImageType& type, const Format& format, const Triple& region, Pitches pitches = {});

  Pitches pitches;
  Strides strides{};
  std::size_t size = 0;
};

/// Leaves a few elements after each row and, if the type has slices, a few rows after each slice.
Pitches padded_pitches(const ImageType& type, const Format& format, const Triple& region);

/// `texels` in host memory, with poison in the padding.
HostBytes laid_out(const Texels& texels, const Layout& layout, std::size_t misalignment = 0);

cl_image_desc describe(const ImageType& type, const Triple& extent, Pitches pitches = {},
                       cl_mem parent = nullptr);
cl::Memory create_image(const cl::Context& context, cl_mem_flags flags,
                        const cl_image_format& format, const cl_image_desc& description,
                        void* host_memory = nullptr);

/// Where an image gets its memory and its first content from.
struct Storage {
  enum class Parent { none, buffer, sub_buffer };

  std::string_view name = "copy_host_ptr";
  cl_mem_flags flags = CL_MEM_COPY_HOST_PTR;  ///< Of the parent, if there is one.
  bool is_padded = false;
  Parent parent = Parent::none;  ///< A 1D image buffer has one in any case.
};

struct ImageSpec {
  ImageType type = type_2d;
  Format format = plain_format();
  Triple extent{};  ///< The usual one, if left out.
  cl_mem_flags access = CL_MEM_READ_ONLY;
  Storage storage{};
};

class TestImage {
 public:
  /// With ordinary random texels, unless `content` is given.
  TestImage(Test& test, const ImageSpec& spec, std::optional<Texels> content = std::nullopt);
  /// Takes over an image that the test made itself.
  TestImage(Test& test, const ImageType& type, cl::Memory image, Texels content);
  TestImage(const TestImage&) = delete;
  TestImage& operator=(const TestImage&) = delete;
  /// Waits for the commands that may use its host memory.
  ~TestImage();

  [[nodiscard]] cl_mem get() const { return image_(); }
  [[nodiscard]] const cl::Memory& handle() const { return image_; }
  [[nodiscard]] const cl::Buffer& parent() const { return parent_; }
  [[nodiscard]] const ImageType& type() const { return type_; }
  [[nodiscard]] const Format& format() const { return expected.format(); }
  [[nodiscard]] const Triple& extent() const { return expected.extent(); }
  /// Of the memory that it was made from.
  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// What the image itself got with CL_MEM_USE_HOST_PTR, or null.
  [[nodiscard]] const std::uint8_t* host_memory() const;
  /// Such as "a 2d image of 19x7x1 rgba float".
  [[nodiscard]] std::string name() const;

  /// Ordinary texels in this image's format.
  [[nodiscard]] Texels random_texels(const Triple& region) const;

  [[nodiscard]] Texels read() const { return read({.region = extent()}); }
  [[nodiscard]] Texels read(const Box& box) const;
  /// Does not change `expected`.
  void write(const Triple& origin, const Texels& texels) const;
  /// Expects that the whole image holds `expected`, and from then on whatever it did hold.
  void expect_content(std::string_view when, Location where = Location::here());
  /// The same, after colours were converted into some of its texels.
  void expect_writes(const ref::image::Writes& writes, std::string_view function,
                     Location where = Location::here());

  Texels expected;

 private:
  void create_parent(const Storage& storage);

  Test& t_;
  ImageType type_;
  Layout layout_;
  std::optional<HostBytes> host_;
  bool uses_host_memory_ = false;
  cl::Buffer parent_;
  cl::Memory image_;
};

std::string text_of(const Triple& triple);
std::string text_of(const Box& box);

/// Compares bytes, and names the texel of the first wrong one.
bool expect_texels(Test& t, const Texels& actual, const Texels& expected, std::string subject,
                   Location where = Location::here());

/// What a reader needs to know of a wrong value, except for its place.
Finding finding_of(const ref::image::Mismatch& mismatch, std::string subject, std::size_t total);

/// Tells a recording that the value lies `offset` bytes into what was read last. Unless
/// `is_complete`, values that the mismatch does not allow may be right too.
void describe_wrong(const ref::image::Mismatch& mismatch, ref::Scalar scalar, std::size_t offset,
                    bool is_complete);

}  // namespace utest::image

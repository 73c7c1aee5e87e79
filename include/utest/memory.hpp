// Buffers and images that show a missing write, and a write in the wrong place.
#pragma once

#include <span>
#include <vector>

#include "utest/compare.hpp"
#include "utest/device.hpp"

namespace utest {

/// What kernels do with a memory object.
enum class Role {
  input,
  output,  ///< Poisoned before every launch.
  in_out,
};

class Memory {
 public:
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  Memory(Memory&&) = default;
  Memory& operator=(Memory&&) = default;
  virtual ~Memory() = default;

  [[nodiscard]] virtual cl_mem get() const = 0;

  /// `launch` calls these two for its arguments. Code that enqueues a kernel itself does the same.
  void before_launch();
  virtual void after_launch() const {}

 protected:
  Memory(Device& device, Role role) : device_(&device), role_(role) {}

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] Role role() const { return role_; }
  [[nodiscard]] cl_mem_flags access_flags() const;
  [[nodiscard]] bool wants_poison() const;
  virtual void fill(std::uint8_t byte) = 0;

 private:
  Device* device_;
  Role role_;
  std::size_t launches_ = 0;
};

/// A buffer of bytes. Unless it is an input, it lies between guard bytes.
class RawBuffer : public Memory {
 public:
  RawBuffer(Device& device, Role role, std::size_t size);

  [[nodiscard]] cl_mem get() const override { return buffer_(); }
  [[nodiscard]] const cl::Buffer& handle() const { return buffer_; }
  [[nodiscard]] std::size_t size_in_bytes() const { return size_; }

  void write_bytes(std::span<const std::byte> bytes, std::size_t offset = 0);
  void read_bytes(std::span<std::byte> bytes, std::size_t offset = 0) const;

  /// Throws a Failure if a guard byte changed.
  void after_launch() const override;

 private:
  void fill(std::uint8_t byte) final;
  void check_guard(std::size_t start, std::size_t size) const;

  std::size_t size_;
  std::size_t front_guard_ = 0;
  std::size_t back_guard_ = 0;
  cl::Buffer storage_;  ///< With the guards.
  cl::Buffer buffer_;   ///< What kernels get.
};

template <class T>
class Buffer : public RawBuffer {
 public:
  Buffer(Device& device, Role role, std::size_t count)
      : RawBuffer(device, role, count * sizeof(T)) {}
  Buffer(Device& device, Role role, std::span<const T> values)
      : Buffer(device, role, values.size()) {
    write(values);
  }

  [[nodiscard]] std::size_t size() const { return size_in_bytes() / sizeof(T); }
  void write(std::span<const T> values) { write_bytes(std::as_bytes(values)); }
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(size());
    read_bytes(std::as_writable_bytes(std::span(values)));
    return values;
  }
};

struct ImageShape {
  cl_image_format format{};
  std::size_t width = 0;
  std::size_t height = 0;
};

/// A 2D image. Throws Skip if the device lacks images, the format or the size.
class Image : public Memory {
 public:
  /// `pixels`, if given, are copied at creation. A `row_pitch` of 0 means rows without padding.
  Image(Device& device, Role role, const ImageShape& shape, std::span<const std::byte> pixels = {},
        std::size_t row_pitch = 0);

  [[nodiscard]] cl_mem get() const override { return image_(); }
  [[nodiscard]] const cl::Image2D& handle() const { return image_; }

  /// The padding of each row, if `row_pitch` leaves any, should still hold the first poison.
  [[nodiscard]] Bytes read(std::size_t row_pitch = 0) const;

 private:
  void fill(std::uint8_t byte) final;
  [[nodiscard]] std::size_t row_size() const;

  ImageShape shape_;
  cl::Image2D image_;
};

}  // namespace utest

// The memory that recorded commands work on, and the places in it that their operands name.
#pragma once

#include "utest/suites/ext/command_buffer.hpp"

namespace utest::ext::recorded {

enum class Kind { buffer, image, svm };

/// Images have pixels of 4 bytes.
inline constexpr std::size_t pixel_size = 4;
inline constexpr Triple flat_image{16, 8, 1};
inline constexpr Triple deep_image{8, 4, 4};

/// `grid_size` bytes of any kind of memory.
class Store {
 public:
  Store(Test& t, Device& device, Kind kind, const Triple& extent = flat_image);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  void write(const Bytes& bytes) const;
  [[nodiscard]] Bytes read() const;

  cl::Memory memory;
  std::uint8_t* pointer = nullptr;

 private:
  void copy_svm(void* to, const void* from) const;

  Device& device_;
  Kind kind_;
  Triple extent_;
};

/// Where some bytes lie in a store.
struct Layout {
  std::size_t start = 0;
  std::size_t row = 0;
  std::size_t slice = 0;
};

/// One end of a command, in each of the three ways to give it.
struct Place {
  std::size_t offset = 0;
  Triple pixel{};
  Triple corner{};
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
};

/// What the commands get through pointers, they must copy when they are recorded.
struct Operands {
  Triple image = flat_image;
  Place from{12, {1, 2, 0}, {1, 2, 0}, 8, 40};
  Place to{40, {5, 1, 0}, {3, 1, 1}, 10, 60};
  std::size_t length = 100;
  Triple region{7, 3, 1};
  Triple box{5, 2, 3};
  std::array<cl_uint, 4> color{11, 22, 33, 44};
  std::array<std::uint8_t, 4> pattern{11, 22, 33, 44};
};

/// No range or region takes more than three quarters of a store, and no box leaves it.
Operands random_operands(Random& random, const Triple& image);

/// Which of the operands say what a command moves.
enum class Form { nothing, range, box, pixels };

Triple bytes_of(Form form, const Operands& in);
Layout layout_of(Form form, Kind kind, const Operands& in, const Place& place);

}  // namespace utest::ext::recorded

// The interpreter's memory, which knows what was never written and who touched what.
#pragma once

#include "reference/fuzz/primitives.hpp"

namespace ref::fuzz {

/// The program does something whose outcome the specification does not fix.
struct Undefined {
  std::string_view reason;
  int expression = 0;  ///< The id of the innermost one with a number for its value, if any.
  int statement = 0;
};

struct Address {
  Bits variable = 0;
  Bits offset = 0;
  Bits elements = 1;  ///< How many an index may reach from here.
};

/// Its functions throw Undefined. `item` is a work-item's place in the current group.
class Memory {
 public:
  explicit Memory(std::size_t group_size) : group_size_(group_size) {}

  void start_group(std::size_t group) { group_ = static_cast<int>(group); }
  void pass_barrier(Bits fences);

  /// Gives a variable fresh storage without a value: a copy for each work-item if it is private.
  void create(Bits variable, const Type& type, Space space);
  /// For buffers and constants, which get their values before any work-item runs.
  void preset(Address at, const Type& type, const Value& value);
  [[nodiscard]] Words words_of(Bits variable) const;

  [[nodiscard]] Address address_of(Bits variable, std::size_t item) const;
  Value load(Address at, const Type& type, std::size_t item);
  void store(Address at, const Type& type, const Value& value, std::size_t item);
  void copy(Address to, Address from, const Type& type, std::size_t item);
  /// Atomics with one commutative operation do not race with each other.
  void update_atomically(Address at, const Primitive& how, const Value& operand, std::size_t item);

 private:
  static constexpr int nobody = -1;
  static constexpr int several = -2;

  /// Who made the latest accesses of one kind, and between which barriers.
  struct Visit {
    int group = nobody;
    int item = nobody;
    int interval = 0;
  };
  struct History {
    Visit read;
    Visit write;
    const Primitive* atomic = nullptr;  ///< If the latest write was one.
  };
  struct Object {
    Space space{};
    std::size_t size = 0;
    std::vector<std::uint8_t> bytes{};
    std::vector<std::uint8_t> is_set{};
    std::vector<History> history{};  ///< Of each byte that work-items share.
  };

  const std::uint8_t* read(Address at, std::size_t size, std::size_t item);
  std::uint8_t* write(Address at, std::size_t size);
  void note_access(Address at, std::size_t size, std::size_t item, bool writes,
                   const Primitive* atomic = nullptr);

  std::size_t group_size_;
  int group_ = 0;
  int local_interval_ = 0;
  int global_interval_ = 0;
  std::vector<Object> objects_;
};

}  // namespace ref::fuzz

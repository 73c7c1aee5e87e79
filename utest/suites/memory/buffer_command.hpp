// Valid arguments for every command on buffers, and the mistakes that several commands share.
#pragma once

#include <initializer_list>
#include <vector>

#include "utest/mistakes.hpp"
#include "utest/suites/memory/buffers.hpp"
#include "utest/suites/memory/rectangle.hpp"

namespace utest::buffers {

/// One side of a command. Its buffer lies in guarded host memory, so that a driver which accepts a
/// range beyond it is likely to damage nothing else.
class Operand {
 public:
  static constexpr std::size_t size = 1024;

  explicit Operand(Test& t);

  void recreate(cl_mem_flags flags, std::size_t bytes = size);
  void recreate_in(Device& device);
  /// Makes `handle` a sub-buffer in the middle of a new parent.
  void recreate_as_sub_buffer(cl_mem_flags parent_flags = 0, cl_mem_flags flags = 0);

  [[nodiscard]] const cl::Buffer& whole() const { return whole_; }
  [[nodiscard]] Bytes content() const;
  [[nodiscard]] const std::size_t* origin() const {
    return has_origin ? layout.origin.data() : nullptr;
  }

  cl::Buffer handle;
  std::size_t offset = 64;
  Layout layout{.origin = {1, 1, 1}, .row_pitch = 16, .slice_pitch = 64};
  bool has_origin = true;

 private:
  Test& t_;
  Device* device_;
  cl::Buffer whole_;
  cl_mem_flags flags_ = 0;
  std::size_t whole_size_ = 0;
};

/// Each entry point takes the members that it needs.
class BufferCommand : public Command {
 public:
  using Enqueue = Answer (*)(BufferCommand&, cl_event*);

  BufferCommand(Test& test, Enqueue enqueue);
  ~BufferCommand() override;

  Bytes state() override;
  [[nodiscard]] const std::size_t* region_or_null() const {
    return has_region ? region.data() : nullptr;
  }
  /// Maps a range until the command goes, unless the test removes it from `mappings`.
  void* map(const cl::Buffer& buffer, cl_map_flags flags, std::size_t offset, std::size_t bytes);

  Operand first;   ///< The only buffer, or the source.
  Operand second;  ///< The target. A rectangular read or write has its host layout here.
  HostBytes host;
  void* pointer;  ///< Host memory, a pattern, or the pointer to unmap.
  std::size_t size = 64;
  Triple region{5, 3, 2};
  bool has_region = true;
  std::size_t pattern_size = 1;
  cl_map_flags map_flags = CL_MAP_READ;
  cl_mem_migration_flags migration_flags = 0;
  cl_uint object_count = 2;
  bool has_objects = true;
  std::vector<std::pair<cl::Buffer, void*>> mappings;

 protected:
  Answer enqueue(cl_event* event) override { return enqueue_(*this, event); }

 private:
  Enqueue enqueue_;
};

using Change = std::function<void(BufferCommand&)>;
using Mistakes = std::vector<Mistake<BufferCommand>>;

/// An operand, and the word for it in the names of mistakes.
struct Side {
  const char* name;
  Operand BufferCommand::*operand;
};

inline constexpr Side only_buffer{"buffer", &BufferCommand::first};
inline constexpr Side host_side{"host", &BufferCommand::second};
inline constexpr Side source_side{"source", &BufferCommand::first};
inline constexpr Side target_side{"target", &BufferCommand::second};

Mistakes handle_mistakes(const Side& side);
Mistakes range_mistakes(const Side& side);
/// `strict_since` is the version from which either fault of a slice pitch is an error by itself.
Mistakes layout_mistakes(const Side& side, Version strict_since);
Mistakes rect_bounds_mistakes(const Side& side);
Mistakes region_mistakes();
/// `prefix` begins the names; `forbidding` is the flag that allows only the other direction.
Mistakes host_access_mistakes(const std::string& prefix, cl_mem_flags forbidding,
                              const Change& prepare = nullptr);

struct RegisterCommand {
  /// `prepare` applies to every call of the entry point.
  RegisterCommand(const EntryPointInfo& info, BufferCommand::Enqueue enqueue,
                  std::initializer_list<Mistakes> groups, const Change& prepare = nullptr,
                  Location where = Location::here());
};

}  // namespace utest::buffers

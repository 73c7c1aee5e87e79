// One table of the core commands. Each moves the same few bytes from a source to a target, so one
// test body can hold any of them back and tell afterwards when it ran.
#pragma once

#include "utest/suites/event/holding.hpp"

namespace utest::event {

/// Where a command's bytes come from, or go to.
enum class Place {
  host,
  pattern,
  buffer,
  image,
  mapping,
  unmoved,  ///< As a target: the command leaves its source as it is.
};

enum class Code { none, kernel, native_kernel };

struct Operands;
struct Submission;

struct CommandKind {
  std::string name;
  const char* function;
  cl_command_type type;
  Place source;
  Place target;
  cl_int (*enqueue)(Operands&, const Submission&);
  bool can_block = false;
  Code code = Code::none;
  std::vector<Requirement> needs{};
};

const std::vector<CommandKind>& all_commands();
const CommandKind& command_named(std::string_view name);
std::vector<CommandKind> blocking_commands();

/// The arguments that all commands share.
struct Submission {
  cl_command_queue queue = nullptr;
  cl_bool blocking = CL_FALSE;
  cl_uint count = 0;
  const cl_event* list = nullptr;
  cl_event* event = nullptr;
};

struct Operands {
  static constexpr std::size_t side = 4;  ///< Of a square of pixels with four bytes each.
  static constexpr std::size_t row_size = 4 * side;
  static constexpr std::size_t size = row_size * side;

  cl::Memory source{};
  cl::Memory target{};
  HostBytes host{size, poison_patterns[0]};  ///< Also holds a fill's pattern.
  void* mapping = nullptr;
  std::size_t mapped_pitch = row_size;
  cl::Kernel kernel{};
};

/// One command with its operands, to be enqueued once.
class Transfer {
 public:
  Transfer(Test& t, const CommandKind& kind) : Transfer(t, kind, t.device()) {}
  Transfer(Test& t, const CommandKind& kind, Device& device);

  /// Enqueues a write that has to come before the command: if the command overtakes it, the result
  /// is wrong. Only for an unmap is there no such write, and it goes to another buffer.
  cl::Event enqueue_producer(const cl::CommandQueue& queue, const Gate& gate);

  cl_int try_enqueue(const Submission& submission) { return kind_.enqueue(operands_, submission); }
  /// Does not block. Throws unless the call succeeds.
  cl::Event enqueue(const cl::CommandQueue& queue, const std::vector<cl::Event>& after = {});

  /// The command must have completed.
  void expect_result(Test& t, Location where = Location::here());
  /// Makes no call, and so checks only a target on the host.
  void expect_host_untouched(Test& t, Location where = Location::here()) const;

 private:
  void map_and_fill_target();
  [[nodiscard]] Bytes read(const cl::Memory& memory, Place place) const;

  const CommandKind& kind_;
  Device& device_;
  Bytes expected_;
  Bytes produced_;
  Operands operands_;
  Parcel spare_;
};

}  // namespace utest::event

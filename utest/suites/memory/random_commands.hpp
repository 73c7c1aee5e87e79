// Every way to use a buffer, with random arguments, alone or in a sequence.
#pragma once

#include <functional>
#include <vector>

#include "utest/suites/memory/scene.hpp"

namespace utest::buffers {

enum class Form { range, rect, kernel, migration };

struct Use {
  const char* name;
  Form form;
  /// A command that takes two buffers has `partner` on its other side.
  void (*apply)(Scene& scene, const View& subject, const View& partner);
  cl_mem_flags forbidden_by = 0;  ///< Flags of the subject.
};

std::vector<Use> uses_of(const std::vector<Form>& forms);

/// One test for each use, so that a command which crashes hides nothing about the others.
struct RegisterUses {
  RegisterUses(const TestInfo& info, void (*body)(Test&, const Use&),
               Location where = Location::here());
};

struct SequencePlan {
  std::function<std::vector<const View*>(Scene&)> make_buffers{};
  std::vector<Use> uses{};
  bool with_sub_buffers = false;  ///< They come and go on the way, as do their parents.
  std::vector<cl::CommandQueue> queues{};
  std::size_t length = 40;
};

/// Runs one random sequence. If it fails, the shortest start of it that fails is reported.
bool expect_random_sequence(Test& t, Device& device, const SequencePlan& plan,
                            Location where = Location::here());

}  // namespace utest::buffers

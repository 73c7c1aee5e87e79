// The device under test, with the context that all tests of a worker share.
#pragma once

#include <exception>
#include <functional>
#include <list>
#include <map>
#include <string>

#include "utest/capabilities.hpp"
#include "utest/finding.hpp"
#include "utest/opencl.hpp"
#include "utest/program.hpp"

namespace utest {

/// The steps that the harness itself depends on. They are tried at the start of a run.
enum class Ability { context, buffer, sub_buffer, build, launch };

/// The abilities that a device turned out to lack, each with what went wrong.
using Defects = std::map<Ability, std::string>;

class Device {
 public:
  Device(cl_platform_id platform, cl_device_id id, Capabilities capabilities);

  [[nodiscard]] cl_platform_id platform() const { return platform_; }
  [[nodiscard]] cl_device_id id() const { return id_; }
  [[nodiscard]] const Capabilities& capabilities() const { return capabilities_; }

  /// The same device with a context of its own, for a test that may spoil one or needs two.
  [[nodiscard]] Device in_new_context() const;

  /// Made on first use, so that a driver without contexts can still answer queries.
  const cl::Context& context();
  /// In order, without profiling.
  const cl::CommandQueue& queue();
  cl::CommandQueue make_queue(cl_command_queue_properties properties);
  /// Waits for whatever is left in `queue()`.
  void finish();

  /// The one way to a program. Recent results, failures too, are remembered. Throws a Failure
  /// that holds the driver's log, or Skip on a device without a compiler.
  cl::Program build(const Source& source);
  /// The same, for a program that no other test gets to see.
  cl::Program build_anew(const Source& source);
  /// Makes `build` get its programs from `builder`, such as one that loads precompiled binaries.
  using Builder = std::function<cl::Program(Device&, const Source&)>;
  void set_builder(Builder builder) { builder_ = std::move(builder); }

  bool supports_image_format(cl_image_format format, cl_mem_flags flags);
  /// The most work-items that a group of `kernel` may have here.
  [[nodiscard]] std::size_t work_group_limit(const cl::Kernel& kernel) const;
  /// `wanted`, or the widest group that `kernel` may have in the first dimension if that is less.
  [[nodiscard]] std::size_t group_size_up_to(std::size_t wanted, const cl::Kernel& kernel) const;
  /// Throws Skip unless `kernel` may have groups that wide.
  void require_group_size(std::size_t size, const cl::Kernel& kernel) const;

  void set_defects(Defects defects) { defects_ = std::move(defects); }
  [[nodiscard]] bool can(Ability ability) const { return !defects_.contains(ability); }
  /// Fails at once where the ability is known to be broken, instead of crashing or hanging again.
  void rely_on(Ability ability) const;

  /// Guards and poison cost transfers, so whatever measures time turns them off.
  void set_safeguards(bool enabled) { safeguards_ = enabled; }
  [[nodiscard]] bool safeguards() const { return safeguards_; }

  /// Called after each build and launch, which tells the runner that the test is not stuck.
  void on_progress(std::function<void()> listener) { progress_listener_ = std::move(listener); }
  void note_progress() const;

 private:
  struct Build {
    Source source;
    cl::Program program{};
    std::exception_ptr failure{};
  };

  cl_platform_id platform_;
  cl_device_id id_;
  Capabilities capabilities_;
  Defects defects_;
  bool safeguards_ = true;
  std::function<void()> progress_listener_;
  Builder builder_;
  cl::Context context_;
  cl::CommandQueue queue_;
  std::list<Build> recent_builds_;  ///< Newest first.
};

}  // namespace utest

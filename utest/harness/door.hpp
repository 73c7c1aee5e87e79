// The one door to the driver. This program defines every cl* entry point itself and forwards it to
// an OpenCL library that it opens at run time, so a process that makes no call loads no driver.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "utest/capabilities.hpp"

namespace utest::door {

enum class Entry : int {
#define UTEST_ENTRY_POINT(name, parameters, major, minor) name,
#include "utest/harness/entry_points.def"
#undef UTEST_ENTRY_POINT
#define UTEST_EXTENSION_FUNCTION(name) name,
#include "utest/harness/extension_functions.def"
#undef UTEST_EXTENSION_FUNCTION
  none,
};

std::string_view name_of(Entry entry);

/// Opens `library`, or the system's libOpenCL if it is empty. Throws SetupError.
void open(const std::string& library);

/// The file that `open` loaded.
std::string library_path();

/// From now on, a call that this version lacks throws Skip, as does one that the library lacks.
void set_platform_version(Version version);

std::uint64_t call_count(Entry entry);

/// Keeps the call in progress in `slot`, where another process can read it after a crash.
void publish_current_call(std::atomic<Entry>* slot);

/// An argument or a result, whatever its type.
using Word = std::uint64_t;

class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// Returns a number for `after`, unless the call is of no interest.
  virtual std::optional<std::size_t> before(std::string_view function,
                                            std::span<const Word> arguments) = 0;
  virtual void after(std::size_t call, Word result) = 0;
};

void set_observer(Observer* observer);

}  // namespace utest::door

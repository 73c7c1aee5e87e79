// A driver that calls a cl* function by name must reach its own or the loader's, never ours.
#define CL_API_ENTRY __attribute__((visibility("hidden")))

#include "utest/harness/door.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <array>
#include <tuple>

#include "utest/finding.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/opencl.hpp"

namespace utest::door {
namespace {

struct EntryPoint {
  const char* name;
  Version since;
  void* address = nullptr;
  std::atomic<std::uint64_t> calls = 0;
};

constinit std::array<EntryPoint, static_cast<std::size_t>(Entry::none)> entry_points{{
#define UTEST_ENTRY_POINT(name, parameters, major, minor) {#name, {major, minor}},
#include "utest/harness/entry_points.def"
#undef UTEST_ENTRY_POINT
#define UTEST_EXTENSION_FUNCTION(name) {#name, {1, 0}},
#include "utest/harness/extension_functions.def"
#undef UTEST_EXTENSION_FUNCTION
}};

void* opened_library = nullptr;
Version platform_version{1, 0};
std::atomic<Entry> unpublished_call = Entry::none;
std::atomic<Entry>* current_call = &unpublished_call;
Observer* call_observer = nullptr;

EntryPoint& entry_point(Entry entry) {
  return entry_points.at(static_cast<std::size_t>(entry));
}

/// Lives for the length of one call.
class Passage {
 public:
  explicit Passage(Entry entry) : point_(entry_point(entry)) {
    if (platform_version < point_.since) {
      throw Skip(fmt::format("needs OpenCL {}.{}", point_.since.major, point_.since.minor));
    }
    if (point_.address == nullptr) {
      throw Skip(fmt::format("needs an OpenCL library with {}", point_.name));
    }
    point_.calls.fetch_add(1, std::memory_order_relaxed);
    current_call->store(entry, std::memory_order_relaxed);
  }
  Passage(const Passage&) = delete;
  Passage& operator=(const Passage&) = delete;
  ~Passage() {
    if (observed_) call_observer->after(*observed_, result_);
    current_call->store(Entry::none, std::memory_order_relaxed);
  }

  [[nodiscard]] void* address() const { return point_.address; }
  void show(std::initializer_list<Word> arguments) {
    observed_ = call_observer->before(point_.name, arguments);
  }
  void note_result(Word result) { result_ = result; }

 private:
  EntryPoint& point_;
  std::optional<std::size_t> observed_;
  Word result_ = 0;
};

template <class T>
Word word_of(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<std::uintptr_t>(value);
  } else {
    return static_cast<Word>(value);
  }
}

void* through_door(const char* function, void* address);

template <class Function>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned(Parameters...)> {
  using Result = Returned;
  template <std::size_t index>
  using Parameter = std::tuple_element_t<index, std::tuple<Parameters...>>;

  /// Every call passes through here.
  static Result forward(Entry entry, Parameters... arguments) {
    Passage passage(entry);
    if (call_observer != nullptr) passage.show({word_of(arguments)...});
    const auto function = reinterpret_cast<Result (*)(Parameters...)>(passage.address());
    // An exception that escapes from a driver is a crash in this call, as it would be in C.
    const auto call = [&]() noexcept { return function(arguments...); };
    if constexpr (std::is_void_v<Result>) {
      call();
    } else {
      Result result = call();
      passage.note_result(word_of(result));
      if constexpr (std::is_same_v<Result, void*> && sizeof...(Parameters) <= 2) {
        // Only the two functions that look up an extension's function have this form.
        return through_door(std::get<const char*>(std::tuple(arguments...)), result);
      }
      return result;
    }
  }
};

/// Stands for any extension function, whose type may depend on the extension's revision. The
/// calling conventions of Linux pass integers and pointers alike, and let a function ignore further
/// arguments.
template <class Indices>
struct AnyFunction;

template <std::size_t... index>
struct AnyFunction<std::index_sequence<index...>> {
  template <std::size_t>
  using Slot = std::uintptr_t;

  template <Entry entry>
  static std::uintptr_t call(Slot<index>... arguments) {
    return Signature<std::uintptr_t(Slot<index>...)>::forward(entry, arguments...);
  }
};

void* through_door(const char* function, void* address) {
  using Any = AnyFunction<std::make_index_sequence<16>>;
  static const std::array stand_ins{
#define UTEST_EXTENSION_FUNCTION(name) std::pair(Entry::name, &Any::call<Entry::name>),
#include "utest/harness/extension_functions.def"
#undef UTEST_EXTENSION_FUNCTION
  };
  if (function == nullptr || address == nullptr) return address;
  for (const auto& [entry, stand_in] : stand_ins) {
    if (name_of(entry) != function) continue;
    entry_point(entry).address = address;
    return reinterpret_cast<void*>(stand_in);
  }
  return address;
}

}  // namespace

std::string_view name_of(Entry entry) {
  const bool is_call = static_cast<std::size_t>(entry) < entry_points.size();
  return is_call ? entry_point(entry).name : "";
}

void open(const std::string& library) {
  // Global, as if it were linked: that is where an LD_PRELOAD tracer looks for the real functions.
  constexpr int mode = RTLD_LAZY | RTLD_GLOBAL;
  opened_library = dlopen(library.empty() ? "libOpenCL.so.1" : library.c_str(), mode);
  if (opened_library == nullptr) {
    const std::string cause = dlerror();
    // Vendors of boards often ship their library without a version in its name.
    if (library.empty()) opened_library = dlopen("libOpenCL.so", mode);
    if (opened_library == nullptr) {
      throw SetupError(fmt::format(
          "cannot load the OpenCL library: {}. Install an ICD loader (ocl-icd-libopencl1 on "
          "Debian and Ubuntu), or put the folder of your libOpenCL.so in LD_LIBRARY_PATH",
          cause));
    }
  }
  for (EntryPoint& point : entry_points) {
    point.address = dlsym(RTLD_DEFAULT, point.name);  // Finds a tracer's function first.
  }
}

std::string library_path() {
  const link_map* map = nullptr;
  dlinfo(opened_library, RTLD_DI_LINKMAP, &map);
  return map->l_name;
}

void set_platform_version(Version version) {
  platform_version = version;
}

std::uint64_t call_count(Entry entry) {
  return entry_point(entry).calls;
}

void set_observer(Observer* observer) {
  call_observer = observer;
}

void publish_current_call(std::atomic<Entry>* slot) {
  current_call = slot;
}

}  // namespace utest::door

// The definitions take their types from CL/cl.h. EACH_n(f, name) is f(name, 0), …, f(name, n - 1).
#define EACH_0(f, name)
#define EACH_1(f, name) f(name, 0)
#define EACH_2(f, name) EACH_1(f, name), f(name, 1)
#define EACH_3(f, name) EACH_2(f, name), f(name, 2)
#define EACH_4(f, name) EACH_3(f, name), f(name, 3)
#define EACH_5(f, name) EACH_4(f, name), f(name, 4)
#define EACH_6(f, name) EACH_5(f, name), f(name, 5)
#define EACH_7(f, name) EACH_6(f, name), f(name, 6)
#define EACH_8(f, name) EACH_7(f, name), f(name, 7)
#define EACH_9(f, name) EACH_8(f, name), f(name, 8)
#define EACH_10(f, name) EACH_9(f, name), f(name, 9)
#define EACH_11(f, name) EACH_10(f, name), f(name, 10)
#define EACH_12(f, name) EACH_11(f, name), f(name, 11)
#define EACH_13(f, name) EACH_12(f, name), f(name, 12)
#define EACH_14(f, name) EACH_13(f, name), f(name, 13)

#define SIGNATURE(name) utest::door::Signature<decltype(name)>
#define PARAMETER(name, index) SIGNATURE(name)::Parameter<index> argument_##index
#define ARGUMENT(name, index) argument_##index
#define FORWARD(name, ...) \
  SIGNATURE(name)::forward(utest::door::Entry::name __VA_OPT__(, ) __VA_ARGS__)

#define UTEST_ENTRY_POINT(name, parameters, major, minor)                       \
  extern "C" SIGNATURE(name)::Result name(EACH_##parameters(PARAMETER, name)) { \
    return FORWARD(name, EACH_##parameters(ARGUMENT, name));                    \
  }
#include "utest/harness/entry_points.def"

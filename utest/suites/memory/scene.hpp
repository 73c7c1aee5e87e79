// Buffers beside a model of what they must hold. Each command goes to the driver and to the model.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "utest/suites/memory/buffers.hpp"
#include "utest/suites/memory/rectangle.hpp"
#include "utest/waiting.hpp"

namespace utest::buffers {

/// A buffer, a sub-buffer, or a window on a buffer that is too large to model.
struct View {
  std::string name{};
  cl::Buffer handle{};     ///< Empty once it is released.
  cl_mem_flags flags = 0;  ///< The inherited ones too.
  std::span<std::uint8_t> expected{};
  std::uint8_t* host_ptr = nullptr;  ///< With CL_MEM_USE_HOST_PTR.
  const View* parent = nullptr;
  std::size_t origin = 0;  ///< Of a sub-buffer.
  std::size_t start = 0;   ///< Of a window. The scene adds it to every offset.
  cl_mem owner = nullptr;  ///< Only to compare: the buffer that has the data store.

  [[nodiscard]] std::size_t size() const { return expected.size(); }
};

/// How a command uses its optional arguments.
struct Manner {
  const char* name;
  bool blocks = false;     ///< If the command can.
  bool has_event = false;  ///< The scene waits for it at once, unless a gate is shut.
  bool has_gate = false;   ///< It waits for a user event, which is set when the host must wait.
};

inline constexpr Manner blocking{.name = "blocking", .blocks = true};
inline constexpr Manner queued{.name = "queued"};
inline constexpr Manner held{.name = "held", .has_gate = true};

inline constexpr std::array<Manner, 8> manners{{
    blocking,
    {.name = "blocking_event", .blocks = true, .has_event = true},
    {.name = "blocking_list", .blocks = true, .has_gate = true},
    {.name = "blocking_list_event", .blocks = true, .has_event = true, .has_gate = true},
    queued,
    {.name = "queued_event", .has_event = true},
    held,
    {.name = "held_event", .has_event = true, .has_gate = true},
}};

struct Mapping {
  const View* view = nullptr;
  cl_map_flags flags = 0;
  std::size_t offset = 0;
  std::span<std::uint8_t> bytes{};
  bool is_ready = false;
  std::string command{};
};

/// The scene overwrites every argument as soon as the specification lets an application reuse it.
class Scene {
 public:
  explicit Scene(Test& t);
  /// `device` builds the kernels. Buffers belong to the context of `queue`, which is in order.
  Scene(Test& t, Device& device, cl::CommandQueue queue, std::uint64_t seed);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene();

  [[nodiscard]] Random& random() { return random_; }
  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }
  void set_manner(const Manner& manner) { manner_ = manner; }
  /// Finishes the present queue first.
  void set_queue(const cl::CommandQueue& queue);

  // Objects, which start with random content

  const View& buffer(const Kind& kind, std::size_t size);
  const View& sub_buffer(const View& parent, std::size_t origin, std::size_t size,
                         cl_mem_flags flags = 0);
  const View& window(const cl::Buffer& buffer, std::size_t start, std::size_t size);
  /// Opens the gate first, since no object may be released while a user event holds a command.
  void release(const View& view);

  // Commands

  void read(const View& view, std::size_t offset, std::size_t size);
  void write(const View& view, std::size_t offset, std::size_t size);
  void copy(const View& source, std::size_t from, const View& target, std::size_t to,
            std::size_t size);
  void fill(const View& view, const Bytes& pattern, std::size_t offset, std::size_t size);
  void read_rect(const View& view, const Layout& in_buffer, const Layout& on_host,
                 const Triple& region);
  void write_rect(const View& view, const Layout& in_buffer, const Layout& on_host,
                  const Triple& region);
  void copy_rect(const View& source, const Layout& from, const View& target, const Layout& to,
                 const Triple& region);
  void migrate(const std::vector<const View*>& views, cl_mem_migration_flags flags);
  /// Like `copy`, but a kernel does it, and adds a number to each byte.
  void launch(const View& source, std::size_t from, const View& target, std::size_t to,
              std::size_t size, const char* kernel = "add_to_bytes");

  Mapping map(const View& view, cl_map_flags flags, std::size_t offset, std::size_t size);
  /// Waits for the map, compares what may be read, and changes what may be written.
  void touch(const Mapping& mapping);
  void unmap(const Mapping& mapping);
  /// Maps, touches and unmaps.
  void visit(const View& view, cl_map_flags flags, std::size_t offset, std::size_t size);

  // Verdicts

  void finish();
  /// Finishes, and compares every buffer and all host memory. Gives the first fault of the scene's
  /// life, with the calls that led to it.
  std::optional<Finding> conclude();
  bool expect_right(Location where = Location::here());

 private:
  /// Memory that a call got, between margins that nothing may change.
  struct HostArea {
    std::shared_ptr<HostBytes> memory;
    std::uint8_t* pointer = nullptr;
    Bytes expected{};
    bool is_lent = false;  ///< It stores a buffer, so only its margins are known.
    std::string command{};
  };

  /// The arguments that the manner decides.
  struct Options {
    cl_bool blocking = CL_FALSE;
    cl_uint count = 0;
    const cl_event* list = nullptr;
    cl_event* event = nullptr;
  };

  struct Step {
    const char* function;
    std::string arguments;
    bool can_block = false;
  };

  /// Returns whether the command is known to be done with its host memory.
  bool issue(const Step& step, const std::function<cl_int(const Options&)>& enqueue);
  void log(const char* function, const std::string& arguments);
  void require_success(const char* function, cl_int status) const;
  void open_gate();

  HostArea& host_area(Bytes content, std::size_t misalignment);
  /// At an alignment of the scene's choice.
  HostArea& host_area(Bytes content);
  /// After a call, which `is_done` with the area or not yet.
  void hand_back(HostArea& area, bool is_done);
  void check(const HostArea& area);
  void compare(std::span<const std::uint8_t> actual, std::span<const std::uint8_t> expected,
               const std::string& subject, const std::string& command);
  void remember(std::optional<Finding> finding, const std::string& command);
  [[nodiscard]] std::string history_text() const;

  View& add_view(std::size_t size);
  const View& whole_buffer(const Kind& kind, std::size_t size);

  Test& t_;
  Device& device_;
  cl::CommandQueue queue_;
  cl::Context context_;
  Random random_;
  Manner manner_ = blocking;
  std::deque<HostArea> host_areas_;
  std::deque<Bytes> models_;
  std::deque<View> views_;
  cl::Program program_;
  std::vector<cl::Kernel> kernels_;  ///< They must outlive the gate.
  std::vector<cl::Event> pending_events_;
  std::optional<Gate> gate_;
  std::vector<std::string> history_;
  std::optional<Finding> first_fault_;
};

}  // namespace utest::buffers

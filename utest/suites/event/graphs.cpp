// Random graphs of commands over several queues.
//
// The commands read and write a few buffers, and the host does the same one after the other. A
// command waits for just those events that it needs for that result and that nothing else implies,
// so a driver that misses any edge computes something else, or starts a command behind a gate.
#include <fmt/format.h>

#include <bitset>
#include <deque>
#include <optional>

#include "utest/suites/event/holding.hpp"

namespace utest::event {
namespace {

constexpr std::size_t max_nodes = 64;
constexpr std::size_t buffer_count = 8;
constexpr std::size_t gate_count = 4;
constexpr std::size_t words = 16;
constexpr std::size_t bytes = words * sizeof(cl_uint);

using Words = std::vector<cl_uint>;
using NodeSet = std::bitset<max_nodes>;  ///< By the order of enqueuing.

enum class Operation { write, fill, copy, combine, read, marker, barrier };
constexpr const char* operation_names[] = {"write", "fill",   "copy",   "kernel",
                                           "read",  "marker", "barrier"};

struct Step {
  Operation operation;
  std::size_t queue;
  std::vector<std::size_t> sources{};
  std::optional<std::size_t> target{};
  std::optional<std::size_t> gate{};
};

struct Node {
  std::string name;
  cl::Event event{};
  NodeSet ancestors{};
  std::bitset<gate_count> gates{};  ///< Those that hold it or any of its ancestors.
  Words host{};                     ///< What a write sends, or a read receives.
  Words expected{};                 ///< Of a read.
};

struct Lane {
  cl::CommandQueue queue;
  bool is_in_order;
  NodeSet commands{};
  NodeSet before_every_later{};  ///< The barriers, or all commands of an in-order queue.
};

struct Store {
  cl::Buffer buffer;
  Words content;
  NodeSet writers{};
  NodeSet readers{};
};

struct Layout {
  std::string name;
  std::size_t in_order = 0;
  std::size_t out_of_order = 0;
  std::vector<Requirement> needs{};
};

std::size_t below(Random& random, std::size_t limit) {
  return static_cast<std::size_t>(random.between(0, static_cast<std::int64_t>(limit) - 1));
}

Step random_step(Random& random, std::size_t queue_count) {
  using enum Operation;
  constexpr Operation weighted[] = {write,   fill,    copy, copy, combine, combine,
                                    combine, combine, read, read, marker,  barrier};
  Step step{.operation = weighted[below(random, std::size(weighted))],
            .queue = below(random, queue_count)};
  const std::size_t target = below(random, buffer_count);
  const auto other = [&] { return (target + 1 + below(random, buffer_count - 1)) % buffer_count; };
  if (step.operation <= combine) step.target = target;
  if (step.operation == copy || step.operation == read) step.sources = {other()};
  if (step.operation == combine) step.sources = {other(), other()};
  if (below(random, 8) == 0) step.gate = below(random, gate_count);
  return step;
}

class Graph {
 public:
  Graph(Test& test, const Layout& layout);

  [[nodiscard]] std::vector<cl_command_queue> queues() const;
  void add(const Step& step, const std::deque<Gate>& gates);
  bool expect_held_by(std::bitset<gate_count> closed) const;
  bool expect_results() const;

 private:
  [[nodiscard]] NodeSet conflicts_of(const Step& step) const;
  void inherit(Node& node, const NodeSet& parents) const;
  std::vector<cl::Event> fewest_events(Node& node, const NodeSet& needed) const;
  void enqueue(const Step& step, const std::vector<cl::Event>& list, Node& node);
  void remember(const Step& step);

  Test& t;
  cl::Kernel combine_;
  std::vector<Lane> lanes_;
  std::vector<Store> stores_;
  std::deque<Node> nodes_;
};

Graph::Graph(Test& test, const Layout& layout)
    : t(test), combine_(t.kernel("event/event_work.cl", "combine")) {
  while (lanes_.size() < layout.in_order + layout.out_of_order) {
    const bool is_in_order = lanes_.size() < layout.in_order;
    lanes_.push_back(
        {t.device().make_queue(is_in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
         is_in_order});
  }
  while (stores_.size() < buffer_count) {
    Words content = t.random().integers<cl_uint>(words);
    stores_.push_back(
        {cl::Buffer(t.context(), CL_MEM_COPY_HOST_PTR, bytes, content.data()), content});
  }
}

std::vector<cl_command_queue> Graph::queues() const {
  std::vector<cl_command_queue> handles;
  for (const Lane& lane : lanes_)
    handles.push_back(lane.queue());
  return handles;
}

/// The earlier commands that write what the step uses, or read what it writes.
NodeSet Graph::conflicts_of(const Step& step) const {
  NodeSet conflicts;
  for (const std::size_t source : step.sources)
    conflicts |= stores_[source].writers;
  if (step.target) conflicts |= stores_[*step.target].writers | stores_[*step.target].readers;
  return conflicts;
}

void Graph::inherit(Node& node, const NodeSet& parents) const {
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    if (!parents[i]) continue;
    node.ancestors |= nodes_[i].ancestors;
    node.ancestors.set(i);
    node.gates |= nodes_[i].gates;
  }
}

/// Newest first, since a newer command may imply older ones.
std::vector<cl::Event> Graph::fewest_events(Node& node, const NodeSet& needed) const {
  std::vector<cl::Event> list;
  for (std::size_t i = nodes_.size(); i-- > 0;) {
    if (!needed[i] || node.ancestors[i]) continue;
    list.push_back(nodes_[i].event);
    inherit(node, NodeSet().set(i));
  }
  return list;
}

void Graph::add(const Step& step, const std::deque<Gate>& gates) {
  const Lane& lane = lanes_[step.queue];
  const bool moves_data = step.operation < Operation::marker;
  // A marker or a barrier waits for a random few commands, or for none by name.
  NodeSet needed = conflicts_of(step);
  if (!moves_data && below(t.random(), 2) == 0) needed = t.random().next() & t.random().next();

  Node node{.name = fmt::format("command {} ({} in queue {})", nodes_.size(),
                                operation_names[static_cast<int>(step.operation)], step.queue)};
  inherit(node, lane.before_every_later);
  std::vector<cl::Event> list = fewest_events(node, needed);
  // A queue must be flushed before another waits for one of its events.
  for (const Lane& other : lanes_) {
    if (&other != &lane && (other.commands & needed).any()) other.queue.flush();
  }
  if (step.gate) {
    const auto position = static_cast<std::ptrdiff_t>(below(t.random(), list.size() + 1));
    list.insert(list.begin() + position, gates[*step.gate].event());
    node.gates.set(*step.gate);
  }
  if (!moves_data && list.empty()) inherit(node, lane.commands);

  enqueue(step, list, nodes_.emplace_back(std::move(node)));
  remember(step);
}

/// Also works out on the host what the command does.
void Graph::enqueue(const Step& step, const std::vector<cl::Event>& list, Node& node) {
  const cl::CommandQueue& queue = lanes_[step.queue].queue;
  const auto source = [&](std::size_t i) -> const Store& { return stores_[step.sources[i]]; };
  Store* const target = step.target ? &stores_[*step.target] : nullptr;
  switch (step.operation) {
    case Operation::write:
      target->content = node.host = t.random().integers<cl_uint>(words);
      queue.enqueueWriteBuffer(target->buffer, CL_FALSE, 0, bytes, node.host.data(), &list,
                               &node.event);
      break;
    case Operation::fill:
      target->content.assign(words, static_cast<cl_uint>(t.random().next()));
      queue.enqueueFillBuffer(target->buffer, target->content[0], 0, bytes, &list, &node.event);
      break;
    case Operation::copy:
      target->content = source(0).content;
      queue.enqueueCopyBuffer(source(0).buffer, target->buffer, 0, 0, bytes, &list, &node.event);
      break;
    case Operation::combine:
      for (std::size_t i = 0; i < words; ++i) {
        target->content[i] =
            3 * target->content[i] + 5 * source(0).content[i] + 7 * source(1).content[i] + 1;
      }
      set_arguments(combine_, {source(0).buffer, source(1).buffer, target->buffer});
      queue.enqueueNDRangeKernel(combine_, cl::NullRange, words, 1, &list, &node.event);
      break;
    case Operation::read:
      node.expected = source(0).content;
      node.host.resize(words);
      queue.enqueueReadBuffer(source(0).buffer, CL_FALSE, 0, bytes, node.host.data(), &list,
                              &node.event);
      break;
    case Operation::marker:
      queue.enqueueMarkerWithWaitList(&list, &node.event);
      break;
    case Operation::barrier:
      queue.enqueueBarrierWithWaitList(&list, &node.event);
      break;
  }
}

void Graph::remember(const Step& step) {
  const std::size_t index = nodes_.size() - 1;
  Lane& lane = lanes_[step.queue];
  lane.commands.set(index);
  if (lane.is_in_order || step.operation == Operation::barrier) lane.before_every_later.set(index);
  for (const std::size_t source : step.sources)
    stores_[source].readers.set(index);
  if (step.target) stores_[*step.target].writers.set(index);
}

bool Graph::expect_held_by(std::bitset<gate_count> closed) const {
  for (const Node& node : nodes_) {
    if ((node.gates & closed).any() && !expect_held(t, node.event, node.name)) return false;
  }
  return true;
}

bool Graph::expect_results() const {
  for (const Node& node : nodes_) {
    wait_for({node.event});
    if (node.expected.empty()) continue;
    if (!t.expect_equal(node.host, node.expected, {"the data of " + node.name})) return false;
  }
  for (const Store& store : stores_) {
    Words content(words);
    t.queue().enqueueReadBuffer(store.buffer, CL_TRUE, 0, bytes, content.data());
    if (!t.expect_equal(content, store.content, {"a buffer at the end"})) return false;
  }
  return true;
}

/// Stops at the first wrong command, since the later ones only show its consequences.
bool run_graph(Test& t, const Layout& layout) {
  Graph graph(t, layout);
  {
    const std::vector<cl_command_queue> queues = graph.queues();
    const Drain drain(queues);
    std::deque<Gate> gates;
    while (gates.size() < gate_count)
      gates.emplace_back(t.context());
    const std::size_t node_count = 8 + below(t.random(), max_nodes - 7);
    for (std::size_t i = 0; i < node_count; ++i)
      graph.add(random_step(t.random(), queues.size()), gates);

    // The gates were chosen at random, so this order is unrelated to that of the commands.
    std::bitset<gate_count> closed = std::bitset<gate_count>().set();
    for (std::size_t i = 0; i < gate_count; ++i) {
      drain.tempt();
      if (!graph.expect_held_by(closed)) return false;
      gates[i].open();
      closed.reset(i);
    }
  }
  return graph.expect_results();
}

void run_graphs(Test& t, const Layout& layout) {
  const int count = t.by_level(2, 30, 1000);
  bool is_right = true;
  for (int i = 0; i < count && is_right; ++i) {
    t.subcase("graph", i, [&] { is_right = run_graph(t, layout); });
    t.progress(static_cast<double>(i + 1) / count);
  }
}

const Register test{
    {.name = "event.graph",
     .rule = "Wait lists, barriers and the order of in-order queues order commands and their data, "
             "within a queue and between queues.",
     .batch = "event"},
    std::vector<Layout>{
        {.name = "one_in_order", .in_order = 1},
        {.name = "two_in_order", .in_order = 2},
        {.name = "five_in_order", .in_order = 5},
        {.name = "one_out_of_order", .out_of_order = 1, .needs = {needs::out_of_order_queue()}},
        {.name = "three_out_of_order", .out_of_order = 3, .needs = {needs::out_of_order_queue()}},
        {.name = "mixed", .in_order = 2, .out_of_order = 2, .needs = {needs::out_of_order_queue()}},
    },
    run_graphs};

}  // namespace
}  // namespace utest::event

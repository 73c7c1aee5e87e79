// A scene's objects and verdicts.
#include "utest/suites/memory/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace utest::buffers {
namespace {

constexpr std::size_t page_size = 4096;
constexpr std::size_t margin_size = 256;
constexpr std::uint8_t margin_byte = 0x5B;

}  // namespace

Scene::Scene(Test& t) : Scene(t, t.device(), t.queue(), t.random().next()) {}

Scene::Scene(Test& t, Device& device, cl::CommandQueue queue, std::uint64_t seed)
    : t_(t),
      device_(device),
      queue_(std::move(queue)),
      context_(queue_.getInfo<CL_QUEUE_CONTEXT>()),
      random_(seed, "scene") {}

Scene::~Scene() {
  gate_.reset();
  drain(queue_());
}

void Scene::set_queue(const cl::CommandQueue& queue) {
  finish();
  queue_ = queue;
  history_.emplace_back("clFinish; the next commands go to another queue");
}

View& Scene::add_view(std::size_t size) {
  View& view = views_.emplace_back();
  view.name = fmt::format("buffer{}", views_.size());
  if (size != 0) view.expected = models_.emplace_back(random_.bytes(size));
  return view;
}

const View& Scene::buffer(const Kind& kind, std::size_t size) {
  if (!kind.is_sub_buffer) return whole_buffer(kind, size);
  const std::size_t origin = sub_buffer_alignment(t_);
  return sub_buffer(whole_buffer(kind, origin + size + margin_size), origin, size);
}

const View& Scene::whole_buffer(const Kind& kind, std::size_t size) {
  View& view = add_view(size);
  view.flags = kind.flags;
  HostArea* area = nullptr;
  if ((kind.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0) {
    area = &host_area(models_.back(), kind.misalignment);
  }
  void* pointer = area != nullptr ? area->pointer : nullptr;

  const char* function = kind.with_properties ? "clCreateBufferWithProperties" : "clCreateBuffer";
  std::string arguments = fmt::format("{}: {}, size {}", view.name, flags_text(kind.flags), size);
  if (area != nullptr) arguments += fmt::format(", host_ptr at a page + {}", kind.misalignment);
  log(function, arguments);
  cl_int status = status_not_written;
  view.owner =
      kind.with_properties
          ? clCreateBufferWithProperties(context_(), nullptr, kind.flags, size, pointer, &status)
          : clCreateBuffer(context_(), kind.flags, size, pointer, &status);
  require_success(function, status);
  view.handle = cl::Buffer(view.owner);

  if (area == nullptr) {
    open_gate();
    store(queue_, view.handle, view.flags, 0, view.expected);
    return view;
  }
  area->is_lent = (kind.flags & CL_MEM_USE_HOST_PTR) != 0;
  if (area->is_lent) {
    view.host_ptr = area->pointer;
    keep_for(view.handle, area->memory, {area->pointer, size});
  }
  hand_back(*area, !area->is_lent);
  return view;
}

const View& Scene::sub_buffer(const View& parent, std::size_t origin, std::size_t size,
                              cl_mem_flags flags) {
  View& view = add_view(0);
  view.flags = with_inherited(flags, parent.flags);
  view.expected = parent.expected.subspan(origin, size);
  view.host_ptr = parent.host_ptr != nullptr ? parent.host_ptr + origin : nullptr;
  view.parent = &parent;
  view.origin = parent.start + origin;
  view.owner = parent.owner;

  log("clCreateSubBuffer", fmt::format("{}: in {}, {}, origin {}, size {}", view.name, parent.name,
                                       flags_text(flags), view.origin, size));
  const cl_buffer_region region{.origin = view.origin, .size = size};
  cl_int status = status_not_written;
  cl_mem made =
      clCreateSubBuffer(parent.handle(), flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  require_success("clCreateSubBuffer", status);
  view.handle = cl::Buffer(made);
  return view;
}

const View& Scene::window(const cl::Buffer& buffer, std::size_t start, std::size_t size) {
  View& view = add_view(size);
  view.name = fmt::format("the large buffer (window at {})", start);
  view.handle = buffer;
  view.start = start;
  view.owner = buffer();
  write(view, 0, size);
  return view;
}

void Scene::release(const View& view) {
  open_gate();
  log("clReleaseMemObject", view.name);
  View& own = *std::ranges::find(views_, &view, [](const View& each) { return &each; });
  require_success("clReleaseMemObject", clReleaseMemObject(std::exchange(own.handle(), nullptr)));
}

Scene::HostArea& Scene::host_area(Bytes content, std::size_t misalignment) {
  HostArea& area = host_areas_.emplace_back();
  area.memory = std::make_shared<HostBytes>(content.size() + 2 * margin_size, margin_byte,
                                            (page_size - margin_size + misalignment) % page_size);
  area.pointer = area.memory->data() + margin_size;
  area.expected = std::move(content);
  std::copy(area.expected.begin(), area.expected.end(), area.pointer);
  return area;
}

Scene::HostArea& Scene::host_area(Bytes content) {
  static constexpr std::size_t misalignments[] = {0, 0, 1, 2, 4, 7, 16, 4093};
  return host_area(std::move(content), pick(random_, misalignments));
}

void Scene::hand_back(HostArea& area, bool is_done) {
  area.command = history_.back();
  if (!is_done) return;
  check(area);
  area.expected.assign(area.expected.size(), poison_patterns[1]);
  std::memset(area.pointer, poison_patterns[1], area.expected.size());
}

void Scene::check(const HostArea& area) {
  static const Bytes margin(margin_size, margin_byte);
  if (!area.is_lent) {
    compare({area.pointer, area.expected.size()}, area.expected, "the command's host memory",
            area.command);
  }
  compare(area.memory->span().first(margin_size), margin,
          "the guard before the command's host memory", area.command);
  compare(area.memory->span().last(margin_size), margin,
          "the guard after the command's host memory", area.command);
}

void Scene::compare(std::span<const std::uint8_t> actual, std::span<const std::uint8_t> expected,
                    const std::string& subject, const std::string& command) {
  t_.record(std::nullopt, actual.size());
  remember(compare_exact(actual, expected, {subject}), command);
}

void Scene::remember(std::optional<Finding> finding, const std::string& command) {
  if (!finding || first_fault_) return;
  finding->inputs.push_back({"command", Value::of(command)});
  finding->detail = history_text();
  first_fault_ = std::move(finding);
}

void Scene::log(const char* function, const std::string& arguments) {
  history_.push_back(fmt::format("{}({})", function, arguments));
}

std::string Scene::history_text() const {
  std::string text = "The calls so far:";
  for (const std::string& call : history_)
    text += "\n" + call;
  return text;
}

void Scene::require_success(const char* function, cl_int status) const {
  if (status == CL_SUCCESS) return;
  throw Failure(
      {.kind = is_lack_of_memory(status) ? FindingKind::out_of_resources : FindingKind::api_error,
       .subject = function,
       .inputs = {{"command", Value::of(history_.back())}},
       .actual = status_value(status),
       .detail = history_text()});
}

void Scene::open_gate() {
  if (gate_) gate_->open();
  gate_.reset();
}

void Scene::finish() {
  open_gate();
  queue_.finish();
  if (!pending_events_.empty()) wait_for(std::exchange(pending_events_, {}));
}

std::optional<Finding> Scene::conclude() {
  finish();
  for (const HostArea& area : host_areas_)
    check(area);
  for (const View& view : views_) {
    if (view.handle() == nullptr) continue;
    compare(fetch(queue_, view.handle, view.flags, view.start, view.size()), view.expected,
            view.name + " after the command", history_.back());
  }
  device_.note_progress();
  return first_fault_;
}

bool Scene::expect_right(Location where) {
  return t_.record(conclude(), 0, where);
}

}  // namespace utest::buffers

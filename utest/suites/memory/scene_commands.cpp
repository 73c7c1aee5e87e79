// A scene's commands: the call, and what it does to the model.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "utest/suites/memory/scene.hpp"

namespace utest::buffers {
namespace {

/// The arrays of a rectangular command, where a test can overwrite them after the call.
struct RectArguments {
  Layout first;
  Layout second;
  Triple region;

  [[nodiscard]] std::string text(const std::string& first_name,
                                 const std::string& second_name) const {
    const auto side = [](const std::string& name, const Layout& layout) {
      return fmt::format("{} at {} with pitches {} and {}", name, fmt::join(layout.origin, ","),
                         layout.row_pitch, layout.slice_pitch);
    };
    return fmt::format("{}, {}, region {}", side(first_name, first), side(second_name, second),
                       fmt::join(region, "x"));
  }
};

/// The copy outlives the call, so the stores are not optimised away, and a driver that kept the
/// pointers does no harm.
RectArguments& lasting_copy(const RectArguments& arguments) {
  static RectArguments copy;
  copy = arguments;
  return copy;
}

void overwrite(RectArguments& arguments) {
  arguments = {.first = {}, .second = {}, .region = {1, 1, 1}};
}

std::string range_text(const View& view, std::size_t offset, std::size_t size) {
  return fmt::format("{}, offset {}, size {}", view.name, view.start + offset, size);
}

std::string copy_text(const View& source, std::size_t from, const View& target, std::size_t to,
                      std::size_t size) {
  return fmt::format("from {} at {}, to {} at {}, size {}", source.name, source.start + from,
                     target.name, target.start + to, size);
}

const char* map_flags_text(cl_map_flags flags) {
  if (flags == CL_MAP_READ) return "CL_MAP_READ";
  if (flags == CL_MAP_WRITE) return "CL_MAP_WRITE";
  if (flags == CL_MAP_WRITE_INVALIDATE_REGION) return "CL_MAP_WRITE_INVALIDATE_REGION";
  return "CL_MAP_READ|CL_MAP_WRITE";
}

cl_uint2 split_offset(std::size_t offset) {
  return {{static_cast<cl_uint>(offset / 65536), static_cast<cl_uint>(offset % 65536)}};
}

}  // namespace

bool Scene::issue(const Step& step, const std::function<cl_int(const Options&)>& enqueue) {
  Options options;
  cl::Event awaited;
  if (manner_.has_gate) {
    if (!gate_) gate_.emplace(context_);
    awaited = gate_->event();
    options.count = 1;
    options.list = &awaited();
  }
  const bool blocks = manner_.blocks && step.can_block;
  if (blocks) {
    options.blocking = CL_TRUE;
    open_gate();
  }
  cl::Event event;
  if (manner_.has_event) options.event = &event();

  log(step.function, fmt::format("{}{}{}{}", step.arguments, blocks ? ", blocking" : "",
                                 manner_.has_gate ? ", after a user event" : "",
                                 manner_.has_event ? ", with an event" : ""));
  require_success(step.function, enqueue(options));

  if (!manner_.has_event) return blocks;
  if (blocks || gate_) {
    pending_events_.push_back(event);
    return blocks;
  }
  wait_for({event});
  return true;
}

void Scene::read(const View& view, std::size_t offset, std::size_t size) {
  HostArea& host = host_area(Bytes(size, poison_patterns[0]));
  std::copy_n(view.expected.data() + offset, size, host.expected.data());
  const Step step{"clEnqueueReadBuffer", range_text(view, offset, size), true};
  const bool is_done = issue(step, [&](const Options& o) {
    return clEnqueueReadBuffer(queue_(), view.handle(), o.blocking, view.start + offset, size,
                               host.pointer, o.count, o.list, o.event);
  });
  hand_back(host, is_done);
}

void Scene::write(const View& view, std::size_t offset, std::size_t size) {
  HostArea& host = host_area(random_.bytes(size));
  std::copy_n(host.expected.data(), size, view.expected.data() + offset);
  const Step step{"clEnqueueWriteBuffer", range_text(view, offset, size), true};
  const bool is_done = issue(step, [&](const Options& o) {
    return clEnqueueWriteBuffer(queue_(), view.handle(), o.blocking, view.start + offset, size,
                                host.pointer, o.count, o.list, o.event);
  });
  hand_back(host, is_done);
}

void Scene::copy(const View& source, std::size_t from, const View& target, std::size_t to,
                 std::size_t size) {
  std::copy_n(source.expected.data() + from, size, target.expected.data() + to);
  issue({"clEnqueueCopyBuffer", copy_text(source, from, target, to, size)}, [&](const Options& o) {
    return clEnqueueCopyBuffer(queue_(), source.handle(), target.handle(), source.start + from,
                               target.start + to, size, o.count, o.list, o.event);
  });
}

void Scene::fill(const View& view, const Bytes& pattern, std::size_t offset, std::size_t size) {
  for (std::size_t i = 0; i < size; i += pattern.size())
    std::memcpy(&view.expected[offset + i], pattern.data(), pattern.size());
  HostArea& host = host_area(pattern);
  const Step step{
      "clEnqueueFillBuffer",
      fmt::format("{}, pattern_size {}", range_text(view, offset, size), pattern.size())};
  issue(step, [&](const Options& o) {
    return clEnqueueFillBuffer(queue_(), view.handle(), host.pointer, pattern.size(),
                               view.start + offset, size, o.count, o.list, o.event);
  });
  hand_back(host, true);  // The call itself captures the pattern.
}

void Scene::read_rect(const View& view, const Layout& in_buffer, const Layout& on_host,
                      const Triple& region) {
  HostArea& host = host_area(Bytes(end_of(on_host, region), poison_patterns[0]));
  copy_region(view.expected.data(), in_buffer, host.expected.data(), on_host, region);
  RectArguments& a = lasting_copy({shifted(in_buffer, region, view.start), on_host, region});
  const Step step{"clEnqueueReadBufferRect", a.text(view.name, "host"), true};
  const bool is_done = issue(step, [&](const Options& o) {
    return clEnqueueReadBufferRect(queue_(), view.handle(), o.blocking, a.first.origin.data(),
                                   a.second.origin.data(), a.region.data(), a.first.row_pitch,
                                   a.first.slice_pitch, a.second.row_pitch, a.second.slice_pitch,
                                   host.pointer, o.count, o.list, o.event);
  });
  overwrite(a);
  hand_back(host, is_done);
}

void Scene::write_rect(const View& view, const Layout& in_buffer, const Layout& on_host,
                       const Triple& region) {
  HostArea& host = host_area(random_.bytes(end_of(on_host, region)));
  copy_region(host.expected.data(), on_host, view.expected.data(), in_buffer, region);
  RectArguments& a = lasting_copy({shifted(in_buffer, region, view.start), on_host, region});
  const Step step{"clEnqueueWriteBufferRect", a.text(view.name, "host"), true};
  const bool is_done = issue(step, [&](const Options& o) {
    return clEnqueueWriteBufferRect(queue_(), view.handle(), o.blocking, a.first.origin.data(),
                                    a.second.origin.data(), a.region.data(), a.first.row_pitch,
                                    a.first.slice_pitch, a.second.row_pitch, a.second.slice_pitch,
                                    host.pointer, o.count, o.list, o.event);
  });
  overwrite(a);
  hand_back(host, is_done);
}

void Scene::copy_rect(const View& source, const Layout& from, const View& target, const Layout& to,
                      const Triple& region) {
  copy_region(source.expected.data(), from, target.expected.data(), to, region);
  RectArguments& a = lasting_copy(
      {shifted(from, region, source.start), shifted(to, region, target.start), region});
  const Step step{"clEnqueueCopyBufferRect", a.text("from " + source.name, "to " + target.name)};
  issue(step, [&](const Options& o) {
    return clEnqueueCopyBufferRect(queue_(), source.handle(), target.handle(),
                                   a.first.origin.data(), a.second.origin.data(), a.region.data(),
                                   a.first.row_pitch, a.first.slice_pitch, a.second.row_pitch,
                                   a.second.slice_pitch, o.count, o.list, o.event);
  });
  overwrite(a);
}

void Scene::migrate(const std::vector<const View*>& views, cl_mem_migration_flags flags) {
  std::vector<cl_mem> handles;
  std::string arguments;
  for (const View* view : views) {
    handles.push_back(view->handle());
    arguments += view->name + ", ";
  }
  const Step step{"clEnqueueMigrateMemObjects", fmt::format("{}flags {}", arguments, flags)};
  issue(step, [&](const Options& o) {
    return clEnqueueMigrateMemObjects(queue_(), handles.size(), handles.data(), flags, o.count,
                                      o.list, o.event);
  });
}

void Scene::launch(const View& source, std::size_t from, const View& target, std::size_t to,
                   std::size_t size, const char* kernel_name) {
  device_.rely_on(Ability::launch);
  if (program_() == nullptr) {
    open_gate();  // A build may release an older program.
    program_ = device_.build(load_source("memory/buffer_bytes.cl"));
  }
  const cl::Kernel& kernel = kernels_.emplace_back(program_, kernel_name);
  const auto addend = static_cast<cl_uint>(1 + up_to(random_, 254));
  for (std::size_t i = 0; i < size; ++i)
    target.expected[to + i] = static_cast<std::uint8_t>(source.expected[from + i] + addend);
  set_arguments(kernel, {source.handle, split_offset(source.start + from), target.handle,
                         split_offset(target.start + to), static_cast<cl_uint>(size), addend});
  const Step step{"clEnqueueNDRangeKernel",
                  fmt::format("{} {}, addend {}", kernel_name,
                              copy_text(source, from, target, to, size), addend)};
  issue(step, [&](const Options& o) {
    const std::size_t items = 64;
    return clEnqueueNDRangeKernel(queue_(), kernel(), 1, nullptr, &items, nullptr, o.count, o.list,
                                  o.event);
  });
}

Mapping Scene::map(const View& view, cl_map_flags flags, std::size_t offset, std::size_t size) {
  void* pointer = nullptr;
  const Step step{"clEnqueueMapBuffer",
                  fmt::format("{}, {}", range_text(view, offset, size), map_flags_text(flags)),
                  true};
  const bool is_done = issue(step, [&](const Options& o) {
    cl_int status = status_not_written;
    pointer = clEnqueueMapBuffer(queue_(), view.handle(), o.blocking, flags, view.start + offset,
                                 size, o.count, o.list, o.event, &status);
    return status;
  });
  if (pointer == nullptr) {
    throw Failure({.subject = "a map that succeeds gives a pointer", .detail = history_text()});
  }
  if (view.host_ptr != nullptr && pointer != view.host_ptr + offset) {
    remember(Finding{.subject = "the mapped pointer is host_ptr plus the offset"}, history_.back());
  }
  return {.view = &view,
          .flags = flags,
          .offset = offset,
          .bytes = {static_cast<std::uint8_t*>(pointer), size},
          .is_ready = is_done,
          .command = history_.back()};
}

void Scene::touch(const Mapping& mapping) {
  if (!mapping.is_ready) finish();
  const std::size_t size = mapping.bytes.size();
  const std::span<std::uint8_t> expected = mapping.view->expected.subspan(mapping.offset, size);
  const bool is_discarded = mapping.flags == CL_MAP_WRITE_INVALIDATE_REGION;
  if (!is_discarded && (mapping.view->flags & host_cannot_read) == 0) {
    compare(mapping.bytes, expected, "the mapped region", mapping.command);
  }
  if (mapping.flags == CL_MAP_READ) return;

  // Unless the content was discarded, a byte that the host leaves alone keeps its value.
  Bytes content = random_.bytes(size);
  const std::size_t kept = is_discarded || size < 3 ? 0 : size / 3;
  const auto write_part = [&](std::size_t start, std::size_t end) {
    std::copy(content.data() + start, content.data() + end, expected.data() + start);
    std::copy(content.data() + start, content.data() + end, mapping.bytes.data() + start);
  };
  write_part(0, kept);
  write_part(2 * kept, size);
}

void Scene::unmap(const Mapping& mapping) {
  const Step step{"clEnqueueUnmapMemObject",
                  fmt::format("{}, mapped with {}",
                              range_text(*mapping.view, mapping.offset, mapping.bytes.size()),
                              map_flags_text(mapping.flags))};
  issue(step, [&](const Options& o) {
    return clEnqueueUnmapMemObject(queue_(), mapping.view->handle(), mapping.bytes.data(), o.count,
                                   o.list, o.event);
  });
}

void Scene::visit(const View& view, cl_map_flags flags, std::size_t offset, std::size_t size) {
  const Mapping mapping = map(view, flags, offset, size);
  touch(mapping);
  unmap(mapping);
}

}  // namespace utest::buffers

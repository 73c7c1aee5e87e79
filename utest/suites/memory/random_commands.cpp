#include "utest/suites/memory/random_commands.hpp"

#include <algorithm>

namespace utest::buffers {
namespace {

/// From 1 to `limit`, with the short and the longest more often than by chance.
std::size_t random_size(Random& random, std::size_t limit) {
  const std::size_t ceilings[] = {16, 300, limit, limit};
  if (up_to(random, 7) == 0) return limit;
  return 1 + up_to(random, std::min(limit, pick(random, ceilings)) - 1);
}

/// From 0 to `most`, with both ends more often than by chance.
std::size_t random_offset(Random& random, std::size_t most) {
  const std::size_t offsets[] = {0, most, up_to(random, most), up_to(random, most)};
  return pick(random, offsets);
}

struct Stretch {
  std::size_t offset;
  std::size_t size;
};

Stretch random_stretch(Random& random, std::size_t room) {
  const std::size_t size = random_size(random, room);
  return {random_offset(random, room - size), size};
}

Triple random_region(Random& random, std::size_t room) {
  const std::size_t slices = std::min(1 + up_to(random, 3), room);
  const std::size_t rows = std::min(1 + up_to(random, 5), room / slices);
  return {random_size(random, room / slices / rows), rows, slices};
}

Layout random_pitches(Random& random, const Triple& region, std::size_t room) {
  Layout layout;
  if (up_to(random, 3) != 0) layout.row_pitch = region[0] + up_to(random, 2 * region[0]);
  if (up_to(random, 3) != 0) {
    layout.slice_pitch = row_pitch_of(layout, region) * (region[1] + up_to(random, 2));
  }
  return padded_end_of(layout, region) <= room ? layout : Layout{};
}

/// Within the room's whole slices. A buffer that ends in a region's padding has tests of its own.
Layout placed(Random& random, const Layout& pitches, const Triple& region, std::size_t room) {
  const std::size_t whole_slices = room - room % slice_pitch_of(pitches, region);
  return shifted(pitches, region, random_offset(random, whole_slices - end_of(pitches, region)));
}

Layout random_layout(Random& random, const Triple& region, std::size_t room) {
  return placed(random, random_pitches(random, region, room), region, room);
}

bool is_one_object(const View& a, const View& b) {
  return a.handle() == b.handle();
}

/// One command may not use both a buffer and its sub-buffer, or two sub-buffers that overlap.
bool may_combine(const View& a, const View& b) {
  if (is_one_object(a, b) || a.owner != b.owner) return true;
  if (a.parent == nullptr || b.parent == nullptr) return false;
  return a.origin + a.size() <= b.origin || b.origin + b.size() <= a.origin;
}

void read(Scene& scene, const View& view, const View&) {
  const auto [offset, size] = random_stretch(scene.random(), view.size());
  scene.read(view, offset, size);
}

void write(Scene& scene, const View& view, const View&) {
  const auto [offset, size] = random_stretch(scene.random(), view.size());
  scene.write(view, offset, size);
}

void fill(Scene& scene, const View& view, const View&) {
  Random& random = scene.random();
  std::size_t pattern_size = std::size_t{1} << up_to(random, 6);
  while (pattern_size > view.size())
    pattern_size /= 2;
  const auto [first, count] = random_stretch(random, view.size() / pattern_size);
  scene.fill(view, random.bytes(pattern_size), first * pattern_size, count * pattern_size);
}

template <auto command>
void transfer_rect(Scene& scene, const View& view, const View&) {
  Random& random = scene.random();
  const Triple region = random_region(random, view.size());
  const Layout in_buffer = random_layout(random, region, view.size());
  const Layout on_host = random_layout(random, region, 2 * view.size());
  (scene.*command)(view, in_buffer, on_host, region);
}

void copy(Scene& scene, const View& source, const View& target) {
  const std::size_t size = random_size(scene.random(), std::min(source.size(), target.size()));
  const std::size_t from = random_offset(scene.random(), source.size() - size);
  const std::size_t to = random_offset(scene.random(), target.size() - size);
  if (is_one_object(source, target) && ranges_overlap(source.start + from, target.start + to, size))
    return;
  scene.copy(source, from, target, to, size);
}

/// Versions disagree on when regions that wrap overlap, so those have a test of their own.
bool is_legal_within_buffer(const Layout& from, const Layout& to, const Triple& region) {
  return !wraps(from, region) && !wraps(to, region) && !regions_overlap(from, to, region);
}

void copy_rect_within_buffer(Scene& scene, const View& source, const View& target) {
  Random& random = scene.random();
  const std::size_t room = std::min(source.size(), target.size());
  for (int attempt = 0; attempt < 100; ++attempt) {
    const Triple region = random_region(random, room);
    const Layout pitches = random_pitches(random, region, room);
    const Layout from = placed(random, pitches, region, source.size());
    const Layout to = placed(random, pitches, region, target.size());
    if (is_legal_within_buffer(shifted(from, region, source.start),
                               shifted(to, region, target.start), region)) {
      scene.copy_rect(source, from, target, to, region);
      return;
    }
  }
}

void copy_rect(Scene& scene, const View& source, const View& target) {
  if (is_one_object(source, target)) {
    copy_rect_within_buffer(scene, source, target);
    return;
  }
  Random& random = scene.random();
  const Triple region = random_region(random, std::min(source.size(), target.size()));
  const Layout from = random_layout(random, region, source.size());
  const Layout to = random_layout(random, region, target.size());
  scene.copy_rect(source, from, target, to, region);
}

void launch(Scene& scene, const View& source, const View& target) {
  const std::size_t size = random_size(scene.random(), std::min(source.size(), target.size()));
  const std::size_t from = random_offset(scene.random(), source.size() - size);
  const std::size_t to = random_offset(scene.random(), target.size() - size);
  // Within one view the kernel works in place, since any other overlap would be a race.
  scene.launch(source, from, target, &source == &target ? from : to, size);
}

template <auto command>
void into_subject(Scene& scene, const View& subject, const View& partner) {
  command(scene, partner, subject);
}

template <cl_map_flags flags>
void map(Scene& scene, const View& view, const View&) {
  const auto [offset, size] = random_stretch(scene.random(), view.size());
  scene.visit(view, flags, offset, size);
}

template <cl_mem_migration_flags flags>
void migrate(Scene& scene, const View& view, const View&) {
  scene.migrate({&view}, flags);
}

constexpr Use uses[] = {
    {"read", Form::range, read, host_cannot_read},
    {"write", Form::range, write, host_cannot_write},
    {"fill", Form::range, fill},
    {"copy_from", Form::range, copy},
    {"copy_to", Form::range, into_subject<copy>},
    {"read_rect", Form::rect, transfer_rect<&Scene::read_rect>, host_cannot_read},
    {"write_rect", Form::rect, transfer_rect<&Scene::write_rect>, host_cannot_write},
    {"copy_rect_from", Form::rect, copy_rect},
    {"copy_rect_to", Form::rect, into_subject<copy_rect>},
    {"map_read", Form::range, map<CL_MAP_READ>, host_cannot_read},
    {"map_write", Form::range, map<CL_MAP_WRITE>, host_cannot_write},
    {"map_read_write", Form::range, map<CL_MAP_READ | CL_MAP_WRITE>, host_access_flags},
    {"map_invalidate", Form::range, map<CL_MAP_WRITE_INVALIDATE_REGION>, host_cannot_write},
    {"migrate_to_device", Form::migration, migrate<0>},
    {"migrate_to_host", Form::migration, migrate<CL_MIGRATE_MEM_OBJECT_HOST>},
    {"kernel_from", Form::kernel, launch, CL_MEM_WRITE_ONLY},
    {"kernel_to", Form::kernel, into_subject<launch>, CL_MEM_READ_ONLY},
};

/// Creates a sub-buffer, or releases any buffer.
void change_buffers(Test& t, Scene& scene, std::vector<const View*>& views) {
  Random& random = scene.random();
  const View& view = *pick(random, views);
  if (views.size() > 3 && up_to(random, 2) == 0) {
    scene.release(view);
    std::erase(views, &view);
  } else if (view.parent == nullptr) {
    const std::size_t alignment = sub_buffer_alignment(t);
    const std::size_t origin = alignment * up_to(random, (view.size() - 1) / alignment);
    views.push_back(&scene.sub_buffer(view, origin, random_size(random, view.size() - origin)));
  }
}

std::optional<Finding> run_sequence(Test& t, Device& device, const SequencePlan& plan,
                                    std::uint64_t seed, std::size_t length) {
  Scene scene(t, device, plan.queues.front(), seed);
  Random& random = scene.random();
  std::vector<const View*> views = plan.make_buffers(scene);
  for (std::size_t step = 0; step < length; ++step) {
    if (plan.with_sub_buffers && (step < 4 || up_to(random, 5) == 0)) {
      change_buffers(t, scene, views);
      continue;
    }
    const cl::CommandQueue& queue = pick(random, plan.queues);
    if (queue() != scene.queue()() && up_to(random, 1) == 0) scene.set_queue(queue);
    scene.set_manner(pick(random, manners));
    const View& subject = *pick(random, views);
    const View& partner = *pick(random, views);
    const Use& use = pick(random, plan.uses);
    use.apply(scene, subject, may_combine(subject, partner) ? partner : subject);
  }
  return scene.conclude();
}

}  // namespace

std::vector<Use> uses_of(const std::vector<Form>& forms) {
  std::vector<Use> chosen;
  for (const Use& use : uses) {
    if (std::ranges::count(forms, use.form) != 0) chosen.push_back(use);
  }
  return chosen;
}

RegisterUses::RegisterUses(const TestInfo& info, void (*body)(Test&, const Use&), Location where) {
  for (const Use& use : uses) {
    TestInfo test = info;
    test.name += std::string(".") + use.name;
    if (use.form == Form::kernel) test.batch = kernel_batch;
    const auto run = [body, &use](Test& t) { body(t, use); };
    register_test(std::move(test), run, where);
  }
}

bool expect_random_sequence(Test& t, Device& device, const SequencePlan& plan, Location where) {
  // Looking at the buffers between commands would bring all their copies up to date, and so hide
  // faults. Only a sequence that has failed is run again, one command longer each time.
  const std::uint64_t seed = t.random().next();
  std::optional<Finding> fault = run_sequence(t, device, plan, seed, plan.length);
  if (!fault) return true;
  for (std::size_t length = 0; length <= plan.length; ++length) {
    if (std::optional<Finding> first = run_sequence(t, device, plan, seed, length)) {
      first->detail = "The sequence is right when it stops one step earlier. " + first->detail;
      return t.record(std::move(first), 0, where);
    }
  }
  fault->detail =
      "The sequence was right when it ran again, so any command may be at fault. " + fault->detail;
  return t.record(std::move(fault), 0, where);
}

}  // namespace utest::buffers

// Random sequences of commands, and migration, whose effect shows only in the commands around it.
#include "utest/sub_devices.hpp"
#include "utest/suites/memory/random_commands.hpp"

namespace utest::buffers {
namespace {

void run_sequences(Test& t, SequencePlan plan, std::span<const Kind> buffers, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t largest = i % 8 == 7 ? 100'000 : 3000;
    plan.make_buffers = [&](Scene& scene) {
      std::vector<const View*> views(3);
      for (const View*& view : views) {
        const Kind& kind = pick(scene.random(), buffers);
        view = &scene.buffer(kind, 1 + up_to(scene.random(), largest));
      }
      return views;
    };
    if (!expect_random_sequence(t, t.device(), plan)) return;
  }
}

/// Most leave something out, so that one fault of a driver does not end them all.
struct Flavour {
  const char* name;
  std::vector<Form> forms;
  std::span<const Kind> buffers = whole_kinds;
  bool with_sub_buffers = false;
  bool with_second_queue = false;
};

const Flavour flavours[] = {
    {.name = "ranges", .forms = {Form::range}},
    {.name = "rectangles", .forms = {Form::range, Form::rect}},
    {.name = "kernels", .forms = {Form::range, Form::kernel}},
    {.name = "migrations",
     .forms = {Form::range, Form::kernel, Form::migration},
     .buffers = aligned_whole_kinds,
     .with_sub_buffers = true},
    {.name = "sub_buffers",
     .forms = {Form::range, Form::kernel},
     .buffers = aligned_whole_kinds,
     .with_sub_buffers = true},
    {.name = "two_queues",
     .forms = {Form::range, Form::kernel},
     .buffers = aligned_whole_kinds,
     .with_sub_buffers = true,
     .with_second_queue = true},
    {.name = "everything",
     .forms = {Form::range, Form::rect, Form::kernel, Form::migration},
     .with_sub_buffers = true,
     .with_second_queue = true},
};

void try_flavour(Test& t, const Flavour& flavour) {
  SequencePlan plan{.uses = uses_of(flavour.forms),
                    .with_sub_buffers = flavour.with_sub_buffers,
                    .queues = {t.queue()}};
  if (flavour.with_second_queue) plan.queues.push_back(t.device().make_queue(0));
  run_sequences(t, plan, flavour.buffers, t.by_level<std::size_t>(2, 40, 1000));
}

const Register sequences{
    {.name = "memory.sequence",
     .rule = "Each command sees what the commands before it wrote, through whichever object.",
     .batch = kernel_batch},
    flavours,
    try_flavour};

void move_between_devices(Test& t) {
  const std::vector<cl::Device> devices = two_sub_devices_for_commands(t);
  const cl::Context context(devices);
  SequencePlan plan{.uses = uses_of({Form::range, Form::migration}), .with_sub_buffers = true};
  for (const cl::Device& device : devices)
    plan.queues.emplace_back(context, device);
  run_sequences(t, plan, aligned_whole_kinds, t.by_level<std::size_t>(1, 10, 200));
}

const Register between_devices{
    {.name = "memory.sequence.two_devices",
     .rule = "A buffer's content follows it to each device of its context, migrated or not."},
    move_between_devices};

struct Destination {
  const char* name;
  cl_mem_migration_flags flags;
};

constexpr Destination destinations[] = {{"device", 0}, {"host", CL_MIGRATE_MEM_OBJECT_HOST}};

void migrate_with_content(Test& t, const Destination& destination) {
  for (const std::size_t count : {1, 2, 7}) {
    t.subcase("objects", count, [&] {
      Scene scene(t);
      std::vector<const View*> views;
      for (const Kind& kind : std::span(kinds).first(count))
        views.push_back(&scene.buffer(kind, 1001));
      for (std::size_t round = 0; round < 2; ++round) {
        scene.migrate(views, destination.flags);
        for (const View* view : views)
          scene.launch(*view, 10, *view, 10, 500);
      }
      scene.migrate(views, destination.flags);
      scene.expect_right();
    });
  }
}

const Register keeps_content{
    {.name = "memory.migrate_mem_objects.keeps_content",
     .rule = "Migration moves the latest content of every object in its list.",
     .batch = kernel_batch},
    destinations,
    migrate_with_content};

void migrate_without_content(Test& t, const Destination& destination) {
  for_each_kind(t, [&](const Kind& kind) {
    Scene scene(t);
    const View& view = scene.buffer(kind, 1001);
    if (view.parent != nullptr) scene.fill(*view.parent, {0x77}, 1, view.parent->size() - 2);
    scene.migrate({&view}, destination.flags | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
    scene.write(view, 0, view.size());
    scene.expect_right();
  });
}

const Register undefined_content{
    {.name = "memory.migrate_mem_objects.content_undefined",
     .rule = "An object that migrates without its content can be written again, and the rest of "
             "its parent keeps its bytes."},
    destinations,
    migrate_without_content};

void migrate_unused(Test& t, const Destination& destination) {
  const Bytes content = t.random().bytes(1001);
  const cl::Buffer buffer(t.context(), CL_MEM_READ_WRITE, content.size());
  cl::Event event;
  check_call(clEnqueueMigrateMemObjects(t.queue()(), 1, &buffer(), destination.flags, 0, nullptr,
                                        &event()),
             "clEnqueueMigrateMemObjects");
  if (!t.expect(event() != nullptr, "the call gives an event")) return;
  wait_for({event});
  store(t.queue(), buffer, 0, 0, content);
  t.expect_equal(fetch(t.queue(), buffer, 0, 0, content.size()), content, {"the buffer"});
}

const Register first_placement{{.name = "memory.migrate_mem_objects.first_placement",
                                .rule = "Migration may place a buffer that nothing has used yet."},
                               destinations,
                               migrate_unused};

}  // namespace
}  // namespace utest::buffers

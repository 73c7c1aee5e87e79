// Shared Virtual Memory: the commands that copy, fill, map and migrate.
#include <algorithm>

#include "utest/features.hpp"
#include "utest/suites/svm/shared_memory.hpp"
#include "utest/waiting.hpp"

namespace utest::svm {
namespace {

// Copies

struct Span {
  std::size_t from;
  std::size_t to;
  std::size_t size;
};

void copy_spans(Test& t, const Sharing& source_sharing, const Sharing& target_sharing) {
  const std::size_t size = t.by_level(1000, 70'001, 70'001);
  const SharedMemory source(t, source_sharing, size);
  SharedMemory target(t, target_sharing, size);
  const std::array<Span, 5> spans{
      {{0, 1, 1}, {size - 1, size - 1, 1}, {3, 64, 255}, {128, 7, size - 200}, {0, 0, size}}};
  cl_bool is_blocking = CL_TRUE;
  for (const Span& span : spans) {
    check_call(clEnqueueSVMMemcpy(t.queue()(), is_blocking, target.data() + span.to,
                                  source.data() + span.from, span.size, 0, nullptr, nullptr),
               "clEnqueueSVMMemcpy");
    std::copy_n(&source.model[span.from], span.size, &target.model[span.to]);
    if (is_blocking && !target_sharing.needs_mapping()) {
      t.expect_equal(std::span(target.data(), size), target.model,
                     {"the target when a blocking copy returns"});
    }
    target.expect_model(t, "the target");
    is_blocking = !is_blocking;
  }
  source.expect_model(t, "the source");
}

constexpr std::array copied_sharings{host_only, coarse, fine, atomics};

void copy_from(Test& t, const Sharing& source) {
  for (const Sharing& target : copied_sharings)
    t.subcase("to", target.name, [&] { copy_spans(t, source, target); });
}

const Register copy_tests{
    {.name = "svm.copy.from",
     .rule = "A copy moves exactly the given bytes between any host and SVM memory."},
    copied_sharings,
    copy_from};

void copy_within(Test& t, const Sharing& sharing) {
  SharedMemory memory(t, sharing, 1000);
  for (const Span& span : {Span{10, 111, 101}, Span{700, 400, 300}}) {
    check_call(clEnqueueSVMMemcpy(t.queue()(), CL_FALSE, memory.data() + span.to,
                                  memory.data() + span.from, span.size, 0, nullptr, nullptr),
               "clEnqueueSVMMemcpy");
    std::copy_n(&memory.model[span.from], span.size, &memory.model[span.to]);
    memory.expect_model(t, "the allocation");
  }
}

const Register copy_within_tests{
    {.name = "svm.copy.adjacent",
     .rule = "Regions of one allocation that only touch do not overlap."},
    copied_sharings,
    copy_within};

// Fills

void fill_patterns(Test& t, const Sharing& sharing) {
  const std::size_t count = t.by_level(11, 131, 131);
  for (std::size_t size = 1; size <= largest_type_size(t); size *= 2) {
    t.subcase("pattern", size, [&] {
      SharedMemory memory(t, sharing, count * size);
      const auto fill = [&](std::size_t first, std::size_t repeats) {
        Bytes pattern = t.random().integers<std::uint8_t>(size);
        for (std::size_t i = 0; i < repeats; ++i)
          std::ranges::copy(pattern, &memory.model[(first + i) * size]);
        Gate gate(t);
        check_call(clEnqueueSVMMemFill(t.queue()(), memory.data() + first * size, pattern.data(),
                                       size, repeats * size, 1, gate.list(), nullptr),
                   "clEnqueueSVMMemFill");
        std::ranges::fill(pattern, 0);
        gate.open();
        memory.expect_model(t, "the allocation");
      };
      fill(3, count - 4);
      fill(count - 1, 1);
      fill(0, count);
    });
  }
}

const Register fill_tests{
    {.name = "svm.fill",
     .rule = "A fill repeats the pattern, as it was when enqueued, over exactly the given bytes."},
    all_sharings,
    fill_patterns};

// Maps

/// Copies pass through the device, where a map may only touch what the host has cached.
Bytes read_by_copy(Test& t, const SharedMemory& memory) {
  Bytes bytes(memory.size());
  check_call(clEnqueueSVMMemcpy(t.queue()(), CL_TRUE, bytes.data(), memory.data(), bytes.size(), 0,
                                nullptr, nullptr),
             "clEnqueueSVMMemcpy");
  return bytes;
}

struct MapUse {
  const char* name;
  cl_map_flags flags;
};

struct MapStyle {
  cl_bool is_blocking;
  bool has_map_event;
  bool has_unmap_event;
};

void map_region(Test& t, SharedMemory& memory, cl_map_flags flags, const MapStyle& style) {
  cl_command_queue queue = t.queue()();
  const std::size_t offset = style.has_map_event ? 0 : t.random().between(1, 5000);
  const std::size_t size = t.random().between(1, memory.size() - offset);
  const std::span<std::uint8_t> region(memory.data() + offset, size);
  const std::span<std::uint8_t> modelled = std::span(memory.model).subspan(offset, size);
  const auto filler = static_cast<std::uint8_t>(t.random().next());
  check_call(clEnqueueSVMMemFill(queue, region.data(), &filler, 1, size, 0, nullptr, nullptr),
             "clEnqueueSVMMemFill");
  std::ranges::fill(modelled, filler);

  cl::Event mapped;
  check_call(clEnqueueSVMMap(queue, style.is_blocking, flags, region.data(), size, 0, nullptr,
                             style.has_map_event ? &mapped() : nullptr),
             "clEnqueueSVMMap");
  if (!style.is_blocking && style.has_map_event) wait_for({mapped});
  if (!style.is_blocking && !style.has_map_event) t.queue().finish();
  if (flags != CL_MAP_WRITE_INVALIDATE_REGION) {
    t.expect_equal(region, modelled, {"the mapped region"});
  }
  if (flags != CL_MAP_READ) {
    std::ranges::copy(t.random().integers<std::uint8_t>(size), modelled.begin());
    std::ranges::copy(modelled, region.begin());
  }

  cl::Event unmapped;
  check_call(clEnqueueSVMUnmap(queue, region.data(), 0, nullptr,
                               style.has_unmap_event ? &unmapped() : nullptr),
             "clEnqueueSVMUnmap");
  if (style.has_unmap_event) {
    wait_for({unmapped});
    t.expect_equal(unmapped.getInfo<CL_EVENT_COMMAND_TYPE>(), CL_COMMAND_SVM_UNMAP,
                   {"the type of the unmap's event"});
  }
  if (style.has_map_event) {
    t.expect_equal(mapped.getInfo<CL_EVENT_COMMAND_TYPE>(), CL_COMMAND_SVM_MAP,
                   {"the type of the map's event"});
  }
  t.expect_equal(read_by_copy(t, memory), memory.model, {"the allocation after the unmap"});
}

void map_and_unmap(Test& t, const Sharing& sharing) {
  constexpr std::array<MapUse, 4> uses{{{"read", CL_MAP_READ},
                                        {"write", CL_MAP_WRITE},
                                        {"read_write", CL_MAP_READ | CL_MAP_WRITE},
                                        {"invalidate", CL_MAP_WRITE_INVALIDATE_REGION}}};
  for (const MapUse& use : uses) {
    t.subcase("flags", use.name, [&] {
      SharedMemory memory(t, sharing, 10'001);
      for (const cl_bool is_blocking : {CL_TRUE, CL_FALSE}) {
        for (const bool has_map_event : {false, true}) {
          map_region(t, memory, use.flags, {is_blocking, has_map_event, false});
          map_region(t, memory, use.flags, {is_blocking, has_map_event, true});
        }
      }
    });
  }
}

const Register map_tests{
    {.name = "svm.map.region",
     .rule = "A map shows the host a region's content, an unmap passes on its changes, and each "
             "call's event is optional by itself."},
    allocated_sharings,
    map_and_unmap};

void several_maps(Test& t, const Sharing& sharing) {
  constexpr std::size_t size = 3001;
  constexpr std::array<std::size_t, 3> offsets{size, 0, 2 * size + 1};
  SharedMemory memory(t, sharing, 4 * size);
  for (const std::size_t offset : offsets) {
    check_call(clEnqueueSVMMap(t.queue()(), CL_TRUE, CL_MAP_WRITE, memory.data() + offset, size, 0,
                               nullptr, nullptr),
               "clEnqueueSVMMap");
  }
  // Each region is written after the one before it was unmapped.
  for (const std::size_t offset : offsets) {
    const Bytes content = t.random().integers<std::uint8_t>(size);
    std::ranges::copy(content, memory.data() + offset);
    std::ranges::copy(content, &memory.model[offset]);
    check_call(clEnqueueSVMUnmap(t.queue()(), memory.data() + offset, 0, nullptr, nullptr),
               "clEnqueueSVMUnmap");
    t.queue().finish();
  }
  t.expect_equal(read_by_copy(t, memory), memory.model, {"the allocation"});
}

const Register several_maps_tests{
    {.name = "svm.map.several",
     .rule = "Regions of one allocation may be mapped at once, and are unmapped one by one."},
    allocated_sharings,
    several_maps};

// Migration

void migrate(Test& t, const Sharing& sharing) {
  SharedMemory first(t, sharing, 9000);
  const SharedMemory second(t, sharing, 300);
  const auto move = [&](std::vector<const void*> pointers, std::vector<std::size_t> sizes,
                        cl_mem_migration_flags flags) {
    check_call(
        clEnqueueSVMMigrateMem(t.queue()(), pointers.size(), pointers.data(),
                               sizes.empty() ? nullptr : sizes.data(), flags, 0, nullptr, nullptr),
        "clEnqueueSVMMigrateMem");
  };
  const auto expect_kept = [&](const char* ranges, const std::vector<const void*>& pointers,
                               const std::vector<std::size_t>& sizes) {
    t.subcase("ranges", ranges, [&] {
      for (const cl_mem_migration_flags flags : {0, CL_MIGRATE_MEM_OBJECT_HOST, 0}) {
        move(pointers, sizes, flags);
        first.expect_model(t, "the first allocation");
        second.expect_model(t, "the second allocation");
      }
    });
  };
  expect_kept("no_sizes", {first.data(), second.data()}, {});
  expect_kept("inner_pointer_no_sizes", {first.data() + 4097}, {});
  expect_kept("zero_sizes", {first.data() + 1, second.data()}, {0, 0});
  expect_kept("parts", {first.data() + 10, second.data() + 299, first.data() + 5000},
              {99, 1, 4000});
  t.subcase("ranges", "content_undefined", [&] {
    move({first.data()}, {first.size()}, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
    first.model = t.random().integers<std::uint8_t>(first.size());
    first.write(first.model);
    first.expect_model(t, "what was written afterwards");
    second.expect_model(t, "the other allocation");
  });
}

const Register migrate_tests{
    {.name = "svm.migrate",
     .rule = "Ranges and whole allocations migrate with their content, unless that is waived.",
     .needs = {needs::opencl(2, 1)}},
    allocated_sharings,
    migrate};

}  // namespace
}  // namespace utest::svm

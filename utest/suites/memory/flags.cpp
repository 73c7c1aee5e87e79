// Every legal combination of memory flags, on buffers and as their sub-buffers inherit it.
#include <fmt/format.h>

#include "utest/features.hpp"
#include "utest/query.hpp"
#include "utest/suites/memory/random_commands.hpp"

namespace utest::buffers {
namespace {

struct Choice {
  const char* name;
  cl_mem_flags flags;
};

constexpr Choice storages[] = {
    {"device", 0},
    {"use_host_ptr", CL_MEM_USE_HOST_PTR},
    {"alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR},
    {"copy_host_ptr", CL_MEM_COPY_HOST_PTR},
    {"alloc_and_copy", CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR},
};
constexpr Choice host_accesses[] = {
    {"any", 0},
    {"read", CL_MEM_HOST_READ_ONLY},
    {"write", CL_MEM_HOST_WRITE_ONLY},
    {"none", CL_MEM_HOST_NO_ACCESS},
};
constexpr cl_mem_flags kernel_accesses[] = {0, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY,
                                            CL_MEM_WRITE_ONLY};

void for_each_combination(Test& t, const Choice& storage,
                          const std::function<void(cl_mem_flags)>& body) {
  for (const Choice& host : host_accesses) {
    t.subcase("host", host.name, [&] {
      for (const cl_mem_flags kernel : kernel_accesses)
        body(storage.flags | host.flags | kernel);
    });
  }
}

/// A sub-buffer may leave either access unsaid, repeat its parent's, or narrow it.
std::vector<cl_mem_flags> legal_sub_buffer_flags(cl_mem_flags parent) {
  const cl_mem_flags kernel_limit = parent & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
  const cl_mem_flags host_limit = parent & host_access_flags;
  std::vector<cl_mem_flags> legal;
  for (const cl_mem_flags kernel : kernel_accesses) {
    if (kernel != 0 && kernel_limit != 0 && kernel != kernel_limit) continue;
    for (const Choice& host : host_accesses) {
      const bool is_other_direction = host.flags != 0 && host_limit != 0 &&
                                      host.flags != host_limit &&
                                      host.flags != CL_MEM_HOST_NO_ACCESS;
      if (!is_other_direction) legal.push_back(kernel | host.flags);
    }
  }
  return legal;
}

void expect_flags(Test& t, const View& view, const std::string& origin) {
  auto flags =
      query_value<cl_mem_flags>(t, UTEST_QUERY(clGetMemObjectInfo, view.handle(), CL_MEM_FLAGS));
  // A driver may spell out the default.
  if ((view.flags & kernel_access_flags) == 0) flags &= ~cl_mem_flags{CL_MEM_READ_WRITE};
  const auto inputs = [&](std::size_t) {
    return std::vector<NamedValue>{{"created", Value::of(origin)},
                                   {"reported", Value::of(flags_text(flags))}};
  };
  t.expect_equal(flags, view.flags, {.name = "CL_MEM_FLAGS", .inputs = inputs});
}

void try_buffers(Test& t, const Choice& storage, bool with_properties) {
  for_each_combination(t, storage, [&](cl_mem_flags flags) {
    Scene scene(t);
    const View& view = scene.buffer({.flags = flags, .with_properties = with_properties}, 509);
    expect_flags(t, view, flags_text(flags));
    scene.expect_right();
  });
}

constexpr const char* buffer_rule =
    "Every legal combination of flags gives a buffer that reports them and holds its content.";

const Register buffer_flags{{.name = "memory.create_buffer.flags", .rule = buffer_rule},
                            storages,
                            [](Test& t, const Choice& storage) { try_buffers(t, storage, false); }};

const Register buffer_flags_with_properties{
    {.name = "memory.create_buffer_with_properties.flags",
     .rule = buffer_rule,
     .needs = {needs::opencl(3, 0)}},
    storages,
    [](Test& t, const Choice& storage) { try_buffers(t, storage, true); }};

void try_inheritance(Test& t, const Choice& storage) {
  const std::size_t origin = sub_buffer_alignment(t);
  for_each_combination(t, storage, [&](cl_mem_flags parent_flags) {
    Scene scene(t);
    const View& parent = scene.buffer({.flags = parent_flags}, origin + 100);
    for (const cl_mem_flags flags : legal_sub_buffer_flags(parent_flags)) {
      expect_flags(
          t, scene.sub_buffer(parent, origin, 50, flags),
          fmt::format("{} in a parent with {}", flags_text(flags), flags_text(parent_flags)));
    }
    expect_flags(t, parent, flags_text(parent_flags) + ", and then got sub-buffers");
  });
}

const Register inheritance{
    {.name = "memory.create_sub_buffer.inherited_flags",
     .rule = "A sub-buffer inherits its parent's storage flags, and the access of kernels and of "
             "the host unless its own flags name them."},
    storages,
    try_inheritance};

/// Makes a buffer or sub-buffer that ends up with `flags`.
using ViewMaker = std::function<const View&(Scene&, cl_mem_flags flags)>;

void use_where_allowed(Test& t, const Use& use, const ViewMaker& make_view) {
  for (const Choice& storage : storages) {
    for (const Choice& host : host_accesses) {
      for (const cl_mem_flags kernel : kernel_accesses) {
        const cl_mem_flags flags = storage.flags | host.flags | kernel;
        if ((flags & use.forbidden_by) != 0) continue;
        Scene scene(t);
        const View& view = make_view(scene, flags);
        use.apply(scene, view, scene.buffer(plain, 300));
        if (!scene.expect_right()) return;
      }
    }
  }
}

void try_access(Test& t, const Use& use) {
  t.subcase("flags", "of_buffer", [&] {
    use_where_allowed(t, use, [](Scene& scene, cl_mem_flags flags) -> const View& {
      return scene.buffer({.flags = flags}, 509);
    });
  });
  t.subcase("flags", "inherited", [&] {
    use_where_allowed(t, use, [](Scene& scene, cl_mem_flags flags) -> const View& {
      return scene.buffer({.flags = flags, .is_sub_buffer = true}, 509);
    });
  });
  t.subcase("flags", "narrowed", [&] {
    const std::size_t origin = sub_buffer_alignment(t);
    use_where_allowed(t, use, [origin](Scene& scene, cl_mem_flags flags) -> const View& {
      const View& parent = scene.buffer({.flags = flags & storage_flags}, origin + 600);
      return scene.sub_buffer(parent, origin, 509, flags & ~storage_flags);
    });
  });
}

const RegisterUses access{
    {.name = "memory.allowed_access",
     .rule = "Kernels and the host may do what the flags of a buffer allow them, and bytes that "
             "they do not write keep their values. Copies, fills and migrations ignore the flags."},
    try_access};

void check_alignment(Test& t, const Choice& storage) {
  const cl::Kernel kernel = t.kernel("memory/buffer_bytes.cl", "low_address_bits");
  const auto alignment = static_cast<cl_uint>(largest_type_size(t));
  Scene scene(t);
  // Each buffer stays, and has another size, so that an allocator is not right by luck.
  for (std::size_t i = 0; i < t.by_level<std::size_t>(2, 24, 200); ++i) {
    const std::size_t size = 129 + up_to(t.random(), 2000);
    for (const bool is_sub_buffer : {false, true}) {
      // The application answers for a pointer that it lends, but not for one that is copied.
      const Kind kind{.flags = storage.flags,
                      .misalignment = (storage.flags & CL_MEM_COPY_HOST_PTR) != 0 ? 1U : 0U,
                      .is_sub_buffer = is_sub_buffer};
      Buffer<cl_uint> bits = t.output<cl_uint>(1);
      t.run(kernel, {1}, {scene.buffer(kind, size).handle, bits});
      const bool is_aligned =
          t.expect_equal(bits.read()[0] % alignment, 0,
                         {fmt::format("the address of a {} modulo the size of the largest type",
                                      is_sub_buffer ? "sub-buffer" : "buffer")});
      if (!is_aligned) return;
    }
  }
}

const Register alignment{
    {.name = "memory.kernel_alignment",
     .rule = "A buffer may hold any built-in type, so a kernel finds it aligned for the largest.",
     .batch = kernel_batch},
    storages,
    check_alignment};

}  // namespace
}  // namespace utest::buffers

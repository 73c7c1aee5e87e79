// clGetMemObjectInfo on every kind of buffer, in every state of its life.
#include "utest/mistakes.hpp"
#include "utest/query.hpp"
#include "utest/suites/memory/scene.hpp"

namespace utest::buffers {
namespace {

Query ask(const cl::Buffer& buffer, cl_mem_info name) {
  return UTEST_QUERY(clGetMemObjectInfo, buffer(), name);
}

template <class T>
void expect_answer(Test& t, const Query& query, std::type_identity_t<T> expected,
                   Location where = Location::here()) {
  t.expect_equal(query_value<T>(t, query, where), expected, {"the answer"}, where);
}

void expect_pointer(Test& t, const Query& query, const void* expected,
                    Location where = Location::here()) {
  expect_answer<std::uintptr_t>(t, query, reinterpret_cast<std::uintptr_t>(expected), where);
}

void expect_properties(Test& t, const cl::Buffer& buffer,
                       const std::vector<cl_mem_properties>& expected) {
  t.expect_equal(query_array<cl_mem_properties>(t, ask(buffer, CL_MEM_PROPERTIES)), expected,
                 {"CL_MEM_PROPERTIES"});
}

struct Fact {
  const char* name;
  const char* rule;
  void (*check)(Test&, const View&);
  std::vector<Requirement> needs{};
};

const Fact facts[] = {
    {.name = "type",
     .rule = "The CL_MEM_TYPE of a buffer or sub-buffer is CL_MEM_OBJECT_BUFFER.",
     .check =
         [](Test& t, const View& view) {
           expect_answer<cl_mem_object_type>(t, ask(view.handle, CL_MEM_TYPE),
                                             CL_MEM_OBJECT_BUFFER);
         }},
    {.name = "flags",
     .rule = "CL_MEM_FLAGS gives the flags of the creation, and those that a sub-buffer inherits.",
     .check =
         [](Test& t, const View& view) {
           expect_answer<cl_mem_flags>(t, ask(view.handle, CL_MEM_FLAGS), view.flags);
         }},
    {.name = "size",
     .rule = "CL_MEM_SIZE gives the size of the buffer or sub-buffer.",
     .check =
         [](Test& t, const View& view) {
           expect_answer<std::size_t>(t, ask(view.handle, CL_MEM_SIZE), view.size());
         }},
    {.name = "host_ptr",
     .rule = "CL_MEM_HOST_PTR is NULL without CL_MEM_USE_HOST_PTR, and otherwise host_ptr plus "
             "the origin of a sub-buffer.",
     .check =
         [](Test& t, const View& view) {
           expect_pointer(t, ask(view.handle, CL_MEM_HOST_PTR), view.host_ptr);
         }},
    {.name = "context",
     .rule = "CL_MEM_CONTEXT gives the context of the creation.",
     .check =
         [](Test& t, const View& view) {
           expect_pointer(t, ask(view.handle, CL_MEM_CONTEXT), t.context()());
         }},
    {.name = "associated_memobject",
     .rule = "CL_MEM_ASSOCIATED_MEMOBJECT gives a sub-buffer's parent, and NULL for a buffer.",
     .check =
         [](Test& t, const View& view) {
           expect_pointer(t, ask(view.handle, CL_MEM_ASSOCIATED_MEMOBJECT),
                          view.parent != nullptr ? view.owner : nullptr);
         }},
    {.name = "offset",
     .rule = "CL_MEM_OFFSET gives a sub-buffer's origin, and 0 for a buffer.",
     .check =
         [](Test& t, const View& view) {
           expect_answer<std::size_t>(t, ask(view.handle, CL_MEM_OFFSET), view.origin);
         }},
    {.name = "reference_count",
     .rule = "CL_MEM_REFERENCE_COUNT counts at least the application's reference.",
     .check =
         [](Test& t, const View& view) {
           t.expect(query_value<cl_uint>(t, ask(view.handle, CL_MEM_REFERENCE_COUNT)) > 0,
                    "the reference count is not 0");
         }},
    {.name = "uses_svm_pointer.without_svm",
     .rule = "CL_MEM_USES_SVM_POINTER is CL_FALSE for a buffer that is not in an SVM allocation.",
     .check =
         [](Test& t, const View& view) {
           const auto uses = query_value<cl_bool>(t, ask(view.handle, CL_MEM_USES_SVM_POINTER));
           const auto svm = device_value<cl_bitfield>(t, CL_DEVICE_SVM_CAPABILITIES);
           // With system SVM, any host pointer is an SVM pointer.
           const bool may_be_svm =
               view.host_ptr != nullptr && (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
           if (!may_be_svm) t.expect_equal(uses, CL_FALSE, {"the answer"});
         },
     .needs = {needs::opencl(2, 0)}},
    {.name = "properties.not_given",
     .rule = "CL_MEM_PROPERTIES is empty after clCreateBuffer and clCreateSubBuffer.",
     .check = [](Test& t, const View& view) { expect_properties(t, view.handle, {}); },
     .needs = {needs::opencl(3, 0)}},
};

void check_through_life(Test& t, const Fact& fact) {
  for_each_kind(t, [&](Kind kind) {
    kind.flags |= CL_MEM_READ_WRITE;  // Whether the default is reported is up to the driver.
    Scene scene(t);
    const View& view = scene.buffer(kind, 1001);
    const auto check = [&](const char* state) {
      t.subcase("state", state, [&] { fact.check(t, view); });
    };
    check("new");

    scene.set_manner(held);
    scene.fill(view, {0x11}, 0, 100);
    check("awaited");

    scene.set_manner(blocking);
    const Mapping mapping = scene.map(view, CL_MAP_WRITE, 10, 20);
    check("mapped");

    scene.unmap(mapping);
    scene.finish();
    if (view.parent != nullptr) {
      scene.release(*view.parent);
      check("orphan");
    } else {
      scene.sub_buffer(view, 0, 10, CL_MEM_READ_ONLY);
      check("parent");
    }
  });
}

const RegisterLater fact_tests{[] {
  for (const Fact& fact : facts) {
    register_test(
        {.name = std::string("memory.info.") + fact.name, .rule = fact.rule, .needs = fact.needs},
        [&fact](Test& t) { check_through_life(t, fact); });
  }
}};

void check_given_properties(Test& t) {
  const auto create = [&](const cl_mem_properties* properties) {
    cl_int status = status_not_written;
    cl_mem made = clCreateBufferWithProperties(t.context()(), properties, 0, 64, nullptr, &status);
    return created<cl::Buffer>(made, status, "clCreateBufferWithProperties");
  };
  t.subcase("list", "null", [&] { expect_properties(t, create(nullptr), {}); });

  std::vector<cl_mem_properties> list{0};
  const cl::Buffer buffer = create(list.data());
  list[0] = 0x4321;  // The driver must have made a copy.
  t.subcase("list", "empty", [&] { expect_properties(t, buffer, {0}); });
  t.subcase("list", "of_parent", [&] { expect_properties(t, make_sub_buffer(buffer, 0, 8), {}); });
}

const Register given_properties{
    {.name = "memory.info.properties.given",
     .rule = "CL_MEM_PROPERTIES repeats the list of the creation with its terminator. It is empty "
             "for a NULL list, and for a sub-buffer.",
     .needs = {needs::opencl(3, 0)}},
    check_given_properties};

void check_svm_pointer(Test& t) {
  const std::size_t origin = sub_buffer_alignment(t);
  const std::shared_ptr<void> memory = allocate_svm(t, 4 * origin);
  const auto check = [&](const char* name, const cl::Buffer& buffer, std::size_t offset) {
    t.subcase("buffer", name, [&] {
      expect_answer<cl_bool>(t, ask(buffer, CL_MEM_USES_SVM_POINTER), CL_TRUE);
      expect_pointer(t, ask(buffer, CL_MEM_HOST_PTR), static_cast<char*>(memory.get()) + offset);
    });
  };
  const cl::Buffer buffer(t.context(), CL_MEM_USE_HOST_PTR, 3 * origin, memory.get());
  check("parent", buffer, 0);
  check("sub_buffer", make_sub_buffer(buffer, origin, origin), origin);
}

const Register svm_pointer{
    {.name = "memory.info.uses_svm_pointer.with_svm",
     .rule = "CL_MEM_USES_SVM_POINTER is CL_TRUE for a buffer that uses an SVM allocation, and for "
             "its sub-buffers."},
    check_svm_pointer};

const Register null_object{
    {.name = "memory.get_mem_object_info.error.null_buffer",
     .rule = "clGetMemObjectInfo needs a valid memory object."},
    [](Test& t) { expect_refused(t, ask({}, CL_MEM_SIZE), {CL_INVALID_MEM_OBJECT}); }};

void refuse_unknown_names(Test& t) {
  const cl::Buffer buffer(t.context(), CL_MEM_READ_WRITE, 64);
  const std::pair<const char*, cl_mem_info> names[] = {
      {"zero", 0}, {"of_image", CL_IMAGE_WIDTH}, {"of_context", CL_CONTEXT_DEVICES}};
  for (const auto& name : names) {
    t.subcase("name", name.first,
              [&] { expect_refused(t, ask(buffer, name.second), {CL_INVALID_VALUE}); });
  }
}

const Register unknown_name{{.name = "memory.get_mem_object_info.error.unknown_name",
                             .rule = "clGetMemObjectInfo refuses a name that is not in its table."},
                            refuse_unknown_names};

}  // namespace
}  // namespace utest::buffers

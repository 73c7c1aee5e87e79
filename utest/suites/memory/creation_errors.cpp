// The errors of the calls that create buffers and sub-buffers.
#include "utest/mistakes.hpp"
#include "utest/suites/memory/buffers.hpp"

namespace utest::buffers {
namespace {

struct FlagConflict {
  const char* name;
  cl_mem_flags valid;
  cl_mem_flags added;
};

constexpr FlagConflict access_conflicts[] = {
    {"read_write_and_read_only", CL_MEM_READ_WRITE, CL_MEM_READ_ONLY},
    {"read_write_and_write_only", CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY},
    {"read_only_and_write_only", CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY},
    {"host_read_only_and_write_only", CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY},
    {"host_no_access_and_read_only", CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY},
    {"host_no_access_and_write_only", CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY},
    {"unknown_flag", CL_MEM_READ_WRITE, unassigned_bit},
};

class CreateBuffer : public Call {
 public:
  using Call::Call;

  Answer make() override {
    cl_int status = status_not_written;
    cl_mem made = clCreateBuffer(context, flags, size, host_ptr, &status);
    return answer_of<cl::Buffer>(made, status);
  }

  void give_host_ptr(cl_mem_flags purpose) {
    // A driver may finish deleting a buffer after the test has ended.
    static const HostBytes memory(1024, 0);
    flags = purpose;
    host_ptr = memory.data();
  }

  void give_svm_pointer(cl_mem_flags purpose) {
    svm_ = allocate_svm(t, size);
    flags = purpose;
    host_ptr = svm_.get();
  }

  cl_context context = t.context()();
  cl_mem_flags flags = CL_MEM_READ_WRITE;
  std::size_t size = 1000;
  void* host_ptr = nullptr;

 private:
  std::shared_ptr<void> svm_;
};

class CreateBufferWithProperties : public CreateBuffer {
 public:
  using CreateBuffer::CreateBuffer;

  Answer make() override {
    cl_int status = status_not_written;
    cl_mem made =
        clCreateBufferWithProperties(context, properties.data(), flags, size, host_ptr, &status);
    return answer_of<cl::Buffer>(made, status);
  }

  std::vector<cl_mem_properties> properties{0};
};

template <class Creation>
std::vector<Mistake<Creation>> with_creation_mistakes(std::vector<Mistake<Creation>> own) {
  const auto use = [](Creation& c) { c.give_host_ptr(CL_MEM_USE_HOST_PTR); };
  const auto copy = [](Creation& c) { c.give_host_ptr(CL_MEM_COPY_HOST_PTR); };
  const std::vector<cl_int> too_large{CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                                      CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY};
  const std::vector<Mistake<Creation>> shared{
      {.name = "null_context",
       .allowed = {CL_INVALID_CONTEXT},
       .rule = "A buffer needs a valid context.",
       .make = [](Creation& c) { c.context = nullptr; }},
      {.name = "zero_size",
       .allowed = {CL_INVALID_BUFFER_SIZE},
       .rule = "A buffer cannot be empty.",
       .make = [](Creation& c) { c.size = 0; }},
      // Earlier versions only allow a driver to refuse these two.
      {.name = "above_max_alloc_size",
       .allowed = too_large,
       .rule = "A buffer cannot be larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE.",
       .make = [](Creation& c) { c.size = c.t.capabilities().max_allocation + 1; },
       .needs = {needs::opencl(3, 0)}},
      {.name = "largest_size_t",
       .allowed = too_large,
       .rule = "A buffer cannot be larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE.",
       .make = [](Creation& c) { c.size = most_bytes; },
       .needs = {needs::opencl(3, 0)}},
      {.name = "use_and_alloc_host_ptr",
       .allowed = {CL_INVALID_VALUE},
       .rule = "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR.",
       .make = [](Creation& c) { c.flags |= CL_MEM_ALLOC_HOST_PTR; },
       .prepare = use},
      {.name = "use_and_copy_host_ptr",
       .allowed = {CL_INVALID_VALUE},
       .rule = "CL_MEM_USE_HOST_PTR excludes CL_MEM_COPY_HOST_PTR.",
       .make = [](Creation& c) { c.flags |= CL_MEM_COPY_HOST_PTR; },
       .prepare = use},
      {.name = "svm_flag",
       .allowed = {CL_INVALID_VALUE},
       .rule = "The flags of clSVMAlloc are not among the memory flags of a buffer.",
       .make = [](Creation& c) { c.flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER; }},
      // The table of flags calls either flag invalid without a pointer.
      {.name = "use_without_host_ptr",
       .allowed = {CL_INVALID_HOST_PTR, CL_INVALID_VALUE},
       .rule = "CL_MEM_USE_HOST_PTR needs a host pointer.",
       .make = [](Creation& c) { c.host_ptr = nullptr; },
       .prepare = use},
      {.name = "copy_without_host_ptr",
       .allowed = {CL_INVALID_HOST_PTR, CL_INVALID_VALUE},
       .rule = "CL_MEM_COPY_HOST_PTR needs a host pointer.",
       .make = [](Creation& c) { c.host_ptr = nullptr; },
       .prepare = copy},
      {.name = "host_ptr_without_flag",
       .allowed = {CL_INVALID_HOST_PTR},
       .rule = "A host pointer needs CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR.",
       .make = [](Creation& c) { c.give_host_ptr(CL_MEM_READ_WRITE); }},
      {.name = "host_ptr_with_alloc",
       .allowed = {CL_INVALID_HOST_PTR},
       .rule = "A host pointer needs CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR.",
       .make = [](Creation& c) { c.give_host_ptr(CL_MEM_ALLOC_HOST_PTR); }},
      {.name = "larger_than_used_svm",
       .allowed = {CL_INVALID_BUFFER_SIZE},
       .rule = "A buffer cannot be larger than the SVM allocation that it uses.",
       .make = [](Creation& c) { ++c.size; },
       .needs = {needs::opencl(3, 0)},
       .prepare = [](Creation& c) { c.give_svm_pointer(CL_MEM_USE_HOST_PTR); }},
      {.name = "larger_than_copied_svm",
       .allowed = {CL_INVALID_BUFFER_SIZE},
       .rule = "A buffer cannot be larger than the SVM allocation that it copies.",
       .make = [](Creation& c) { ++c.size; },
       .needs = {needs::opencl(3, 1)},  // Most revisions of 3.0 do not have this rule.
       .prepare = [](Creation& c) { c.give_svm_pointer(CL_MEM_COPY_HOST_PTR); }},
  };
  own.insert(own.end(), shared.begin(), shared.end());
  for (const FlagConflict& conflict : access_conflicts) {
    own.push_back(
        {.name = conflict.name,
         .allowed = {CL_INVALID_VALUE},
         .rule = "Memory flags must be known, with at most one access for kernels and one for the "
                 "host.",
         .make = [conflict](Creation& c) { c.flags |= conflict.added; },
         .prepare = [conflict](Creation& c) { c.flags = conflict.valid; }});
  }
  return own;
}

const RegisterMistakes<CreateBuffer> create_buffer{
    {.name = "memory.create_buffer", .function = "clCreateBuffer"},
    with_creation_mistakes<CreateBuffer>({})};

const RegisterMistakes<CreateBufferWithProperties> create_buffer_with_properties{
    {.name = "memory.create_buffer_with_properties",
     .function = "clCreateBufferWithProperties",
     .needs = {needs::opencl(3, 0)}},
    with_creation_mistakes<CreateBufferWithProperties>({
        {.name = "unknown_property",
         .allowed = {CL_INVALID_PROPERTY},
         .rule = "The properties of a buffer must be ones that the platform supports.",
         .make =
             [](CreateBufferWithProperties& c) {
               c.properties = {unassigned_name, 1, 0};
             }},
    })};

class CreateSubBuffer : public Call {
 public:
  explicit CreateSubBuffer(Test& test) : Call(test) { create_parent(CL_MEM_READ_WRITE); }

  Answer make() override {
    cl_int status = status_not_written;
    cl_mem made = clCreateSubBuffer(parent(), flags, type, info, &status);
    return answer_of<cl::Buffer>(made, status);
  }

  void create_parent(cl_mem_flags parent_flags) {
    static Bytes unused_memory(3 * step);
    const bool has_host_ptr = (parent_flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
    parent = cl::Buffer(t.context(), parent_flags, 3 * step,
                        has_host_ptr ? unused_memory.data() : nullptr);
  }

  const std::size_t step = sub_buffer_alignment(t);
  cl::Buffer parent;
  cl_mem_flags flags = 0;
  cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
  cl_buffer_region region{.origin = step, .size = 2 * step};
  const void* info = &region;
};

/// Here `valid` is what the parent has, and `added` what the sub-buffer asks for.
constexpr FlagConflict parent_conflicts[] = {
    {"read_write_of_write_only", CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE},
    {"read_only_of_write_only", CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY},
    {"read_write_of_read_only", CL_MEM_READ_ONLY, CL_MEM_READ_WRITE},
    {"write_only_of_read_only", CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY},
    {"host_read_of_host_write", CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY},
    {"host_write_of_host_read", CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY},
    {"host_read_of_no_access", CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY},
    {"host_write_of_no_access", CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY},
    {"use_host_ptr", CL_MEM_USE_HOST_PTR, CL_MEM_USE_HOST_PTR},
    {"alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR, CL_MEM_ALLOC_HOST_PTR},
    {"copy_host_ptr", CL_MEM_COPY_HOST_PTR, CL_MEM_COPY_HOST_PTR},
};

std::vector<Mistake<CreateSubBuffer>> sub_buffer_mistakes() {
  const char* bounds_rule = "A sub-buffer must lie within its parent.";
  const char* alignment_rule =
      "The origin of a sub-buffer must be a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN.";
  std::vector<Mistake<CreateSubBuffer>> mistakes{
      {.name = "null_buffer",
       .allowed = {CL_INVALID_MEM_OBJECT},
       .rule = "A sub-buffer needs a valid parent.",
       .make = [](CreateSubBuffer& c) { c.parent = cl::Buffer(); }},
      {.name = "of_sub_buffer",
       .allowed = {CL_INVALID_MEM_OBJECT},
       .rule = "A sub-buffer cannot be a parent.",
       .make = [](CreateSubBuffer& c) { c.parent = make_sub_buffer(c.parent, 0, 3 * c.step); }},
      {.name = "unknown_type",
       .allowed = {CL_INVALID_VALUE},
       .rule = "The type of a sub-buffer must be CL_BUFFER_CREATE_TYPE_REGION.",
       .make = [](CreateSubBuffer& c) { c.type = 0; }},
      {.name = "null_region",
       .allowed = {CL_INVALID_VALUE},
       .rule = "A sub-buffer needs a region.",
       .make = [](CreateSubBuffer& c) { c.info = nullptr; }},
      {.name = "zero_size",
       .allowed = {CL_INVALID_BUFFER_SIZE, CL_INVALID_VALUE},
       .rule = "A sub-buffer cannot be empty.",
       .make = [](CreateSubBuffer& c) { c.region.size = 0; }},
      {.name = "past_end",
       .allowed = {CL_INVALID_VALUE},
       .rule = bounds_rule,
       .make = [](CreateSubBuffer& c) { ++c.region.size; }},
      {.name = "origin_past_end",
       .allowed = {CL_INVALID_VALUE},
       .rule = bounds_rule,
       .make = [](CreateSubBuffer& c) { c.region = {.origin = 4 * c.step, .size = 1}; }},
      {.name = "origin_wraps_around",
       .allowed = {CL_INVALID_VALUE},
       .rule = bounds_rule,
       .make = [](CreateSubBuffer& c) { c.region.origin = most_bytes - c.step + 1; }},
      {.name = "size_wraps_around",
       .allowed = {CL_INVALID_VALUE},
       .rule = bounds_rule,
       .make = [](CreateSubBuffer& c) { c.region.size = most_bytes; }},
      {.name = "odd_origin",
       .allowed = {CL_MISALIGNED_SUB_BUFFER_OFFSET},
       .rule = alignment_rule,
       .make = [](CreateSubBuffer& c) { c.region.origin = 1; }},
      {.name = "half_aligned_origin",
       .allowed = {CL_MISALIGNED_SUB_BUFFER_OFFSET},
       .rule = alignment_rule,
       .make = [](CreateSubBuffer& c) { c.region.origin = c.step / 2; }},
  };
  for (const FlagConflict& conflict : parent_conflicts) {
    mistakes.push_back(
        {.name = conflict.name,
         .allowed = {CL_INVALID_VALUE},
         .rule = "A sub-buffer's flags may only narrow its parent's access, and name no storage.",
         .make = [conflict](CreateSubBuffer& c) { c.flags = conflict.added; },
         .prepare = [conflict](CreateSubBuffer& c) { c.create_parent(conflict.valid); }});
  }
  return mistakes;
}

const RegisterMistakes<CreateSubBuffer> create_sub_buffer{
    {.name = "memory.create_sub_buffer", .function = "clCreateSubBuffer"}, sub_buffer_mistakes()};

void create_without_status(Test& t) {
  const auto expect_only_valid = [&](const char* function,
                                     const std::function<cl_mem(std::size_t)>& create) {
    t.subcase("call", function, [&] {
      t.expect(cl::Buffer(create(64))() != nullptr, "a valid call gives a buffer");
      t.expect(create(0) == nullptr, "a size of 0 gives no buffer");
    });
  };
  cl_context context = t.context()();
  expect_only_valid("clCreateBuffer", [&](std::size_t size) {
    return clCreateBuffer(context, 0, size, nullptr, nullptr);
  });
  expect_only_valid("clCreateBufferWithProperties", [&](std::size_t size) {
    t.require(needs::opencl(3, 0));
    return clCreateBufferWithProperties(context, nullptr, 0, size, nullptr, nullptr);
  });
  const cl::Buffer parent(t.context(), CL_MEM_READ_WRITE, 64);
  expect_only_valid("clCreateSubBuffer", [&](std::size_t size) {
    const cl_buffer_region region{.origin = 0, .size = size};
    return clCreateSubBuffer(parent(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
  });
}

const Register without_status{
    {.name = "memory.create_buffer.without_status",
     .rule = "errcode_ret may be NULL, whether a creation succeeds or not."},
    create_without_status};

}  // namespace
}  // namespace utest::buffers

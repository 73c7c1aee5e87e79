// What clGetImageInfo and clGetMemObjectInfo say of images, however they were created.
#include <fmt/format.h>

#include "utest/mistakes.hpp"
#include "utest/suites/image/kernel_access.hpp"

namespace utest::image {
namespace {

/// How an image was created, and so what its queries must say.
struct Origin {
  cl_mem_flags flags = 0;
  const void* host_memory = nullptr;  ///< If it was given with CL_MEM_USE_HOST_PTR.
  Pitches pitches{};
  cl_mem parent = nullptr;
};

/// One plain call. The rules that all queries share have a test of their own.
template <class T>
T answer_to(Test& t, const Query& query) {
  T value;
  std::memset(&value, poison_patterns[0], sizeof value);
  std::size_t size = 0;
  if (t.expect_status(query.ask(sizeof value, &value, &size), {CL_SUCCESS}, query.call)) {
    t.expect_equal(size, sizeof value, {"the size of the answer"});
  }
  return value;
}

std::vector<cl_mem_properties> properties_of(cl_mem image) {
  std::vector<cl_mem_properties> properties(16, 1);
  std::size_t size = sizeof(cl_mem_properties) * properties.size();
  check_call(clGetMemObjectInfo(image, CL_MEM_PROPERTIES, size, properties.data(), &size),
             "clGetMemObjectInfo");
  properties.resize(std::min(size / sizeof(cl_mem_properties), properties.size()));
  return properties;
}

template <class T>
void expect_answer(Test& t, std::string_view name, const Query& query, T expected) {
  t.subcase("query", name, [&] {
    if constexpr (std::is_pointer_v<T>) {
      t.expect_equal(answer_to<std::uintptr_t>(t, query),
                     reinterpret_cast<std::uintptr_t>(expected), {query.call});
    } else {
      t.expect_equal(answer_to<T>(t, query), expected, {query.call});
    }
  });
}

void expect_image_info(Test& t, const TestImage& image, const Origin& origin) {
  const auto expect = [&](std::string_view name, cl_image_info info, auto expected) {
    expect_answer(t, name, UTEST_QUERY(clGetImageInfo, image.get(), info), expected);
  };
  const cl_image_desc size = describe(image.type(), image.extent());
  t.subcase("query", "format", [&] {
    const auto format =
        answer_to<cl_image_format>(t, UTEST_QUERY(clGetImageInfo, image.get(), CL_IMAGE_FORMAT));
    t.expect_text(format_name(format), image.format().name(), "CL_IMAGE_FORMAT");
  });
  expect("element_size", CL_IMAGE_ELEMENT_SIZE, image.format().element_size);
  expect("width", CL_IMAGE_WIDTH, size.image_width);
  expect("height", CL_IMAGE_HEIGHT, size.image_height);
  expect("depth", CL_IMAGE_DEPTH, size.image_depth);
  expect("array_size", CL_IMAGE_ARRAY_SIZE, size.image_array_size);
  expect("buffer", CL_IMAGE_BUFFER, origin.parent);
  expect("num_mip_levels", CL_IMAGE_NUM_MIP_LEVELS, cl_uint{0});
  expect("num_samples", CL_IMAGE_NUM_SAMPLES, cl_uint{0});

  // Before OpenCL 3.0 the pitches may be those of the driver's own copy.
  const Layout layout(image.type(), image.format(), image.extent(), origin.pitches);
  const bool are_pitches_known = needs::opencl(3, 0).is_met(t.capabilities());
  const std::size_t row = origin.pitches.row != 0 ? origin.pitches.row : layout.strides[1];
  if (are_pitches_known) expect("row_pitch", CL_IMAGE_ROW_PITCH, row);
  if (!image.type().has_slices()) {
    expect("slice_pitch", CL_IMAGE_SLICE_PITCH, std::size_t{0});
  } else if (are_pitches_known) {
    expect("slice_pitch", CL_IMAGE_SLICE_PITCH, layout.strides.at(image.type().axes() - 1));
  }
}

void expect_memory_info(Test& t, const TestImage& image, const Origin& origin) {
  const auto query = [&](cl_mem_info info) {
    return UTEST_QUERY(clGetMemObjectInfo, image.get(), info);
  };
  expect_answer(t, "type", query(CL_MEM_TYPE), image.type().code);
  expect_answer(t, "context", query(CL_MEM_CONTEXT), t.context()());
  expect_answer(t, "associated_memobject", query(CL_MEM_ASSOCIATED_MEMOBJECT), origin.parent);
  expect_answer(t, "offset", query(CL_MEM_OFFSET), std::size_t{0});
  t.subcase("query", "size", [&] {
    const auto size = answer_to<std::size_t>(t, query(CL_MEM_SIZE));
    t.expect(size >= image.expected.bytes().size(), "CL_MEM_SIZE is enough for the texels",
             {{"size", Value::of(size)}, {"image", Value::of(image.name())}});
  });
  if (origin.parent == nullptr) {
    expect_answer(t, "flags", query(CL_MEM_FLAGS), origin.flags);
    expect_answer(t, "host_ptr", query(CL_MEM_HOST_PTR), origin.host_memory);
  } else {
    // The text does not say whether the flags that an image inherits are reported.
    t.subcase("query", "flags", [&] {
      t.expect_equal(answer_to<cl_mem_flags>(t, query(CL_MEM_FLAGS)) & origin.flags, origin.flags,
                     {"the given flags among CL_MEM_FLAGS"});
    });
  }
  if (needs::opencl(2, 0).is_met(t.capabilities())) {
    expect_answer(t, "uses_svm_pointer", query(CL_MEM_USES_SVM_POINTER), cl_bool{CL_FALSE});
  }
  if (needs::opencl(3, 0).is_met(t.capabilities())) {
    t.subcase("query", "properties", [&] {
      t.expect_equal<std::size_t>(properties_of(image.get()).size(), 0,
                                  {"the number of properties"});
    });
  }
}

void describes_itself(Test& t, const ImageType& type, const Storage& storage) {
  const cl_mem_flags access = CL_MEM_READ_ONLY | (storage.is_padded ? CL_MEM_HOST_READ_ONLY : 0);
  const Format format = ref::image::find_format(CL_RGBA, CL_SIGNED_INT16).value();
  const TestImage image(t, {type, format, extent_for(type, {11, 7, 5}), access, storage});
  const bool has_parent = image.parent()() != nullptr;
  const Origin origin{.flags = access | (has_parent ? 0 : storage.flags),
                      .host_memory = image.host_memory(),
                      .pitches = image.layout().pitches,
                      .parent = image.parent()()};
  expect_image_info(t, image, origin);
  expect_memory_info(t, image, origin);
}

const RegisterLater info_tests{[] {
  constexpr std::array<Storage, 4> storages{{
      {.name = "device", .flags = 0},
      {.name = "copy_pitched", .flags = CL_MEM_COPY_HOST_PTR, .is_padded = true},
      {.name = "use_pitched", .flags = CL_MEM_USE_HOST_PTR, .is_padded = true},
      {.name = "buffer", .parent = Storage::Parent::buffer},
  }};
  for (const Storage& storage : storages) {
    for (const ImageType& type : image_types) {
      const bool has_parent = storage.parent != Storage::Parent::none;
      if (type != type_2d && has_parent != (type == type_1d_buffer)) continue;
      TestInfo info{.name = fmt::format("image.info.{}", storage.name),
                    .rule = "The queries of an image return what it was created with."};
      if (has_parent && type == type_2d) info.needs = {images_2d_from_buffers()};
      register_for_type(info, type, [=](Test& t) { describes_itself(t, type, storage); });
    }
  }
}};

void answers_in_any_room(Test& t) {
  const TestImage image(t, {.type = type_2d_array});
  for (cl_image_info name = CL_IMAGE_FORMAT; name <= CL_IMAGE_NUM_SAMPLES; ++name)
    query_bytes(t, UTEST_QUERY(clGetImageInfo, image.get(), name), sizeof(cl_uint), false);
}

const Register room_test{
    {.name = "image.info.room",
     .rule = "clGetImageInfo ignores an output that is NULL, and refuses too little room.",
     .needs = image_needs()},
    answers_in_any_room};

// Other ways to create an image

struct Creation {
  std::string_view name;
  const char* function;
  ImageType type;
  cl_mem (*create)(cl_context, cl_mem_flags, const cl_image_format*, cl_image_desc, void*, cl_int*);
  std::vector<Requirement> needs{};
};

cl_mem create_2d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                 cl_image_desc size, void* memory, cl_int* status) {
  return clCreateImage2D(context, flags, format, size.image_width, size.image_height,
                         size.image_row_pitch, memory, status);
}

cl_mem create_3d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                 cl_image_desc size, void* memory, cl_int* status) {
  return clCreateImage3D(context, flags, format, size.image_width, size.image_height,
                         size.image_depth, size.image_row_pitch, size.image_slice_pitch, memory,
                         status);
}

cl_mem create_with_null_properties(cl_context context, cl_mem_flags flags,
                                   const cl_image_format* format, cl_image_desc size, void* memory,
                                   cl_int* status) {
  return clCreateImageWithProperties(context, nullptr, flags, format, &size, memory, status);
}

/// The sizes that a type does not use may hold anything.
cl_mem create_with_unused_sizes(cl_context context, cl_mem_flags flags,
                                const cl_image_format* format, cl_image_desc size, void* memory,
                                cl_int* status) {
  for (std::size_t* field : {&size.image_height, &size.image_depth, &size.image_array_size}) {
    if (*field == 0) *field = 3;
  }
  return clCreateImage(context, flags, format, &size, memory, status);
}

void create_and_check(Test& t, const Creation& creation, cl_mem_flags flags, bool is_padded) {
  const ImageType& type = creation.type;
  const Format format = plain_format();
  const Texels content = TestImage(t, {.type = type}).expected;
  const cl_image_format api = api_format(format);
  const Pitches pitches = is_padded ? padded_pitches(type, format, content.extent()) : Pitches{};
  const HostBytes memory = laid_out(content, Layout(type, format, content.extent(), pitches));
  const bool is_kept = (flags & CL_MEM_USE_HOST_PTR) != 0;
  const bool has_content = is_kept || (flags & CL_MEM_COPY_HOST_PTR) != 0;
  cl_int status = status_not_written;
  cl_mem handle =
      creation.create(t.context()(), flags, &api, describe(type, content.extent(), pitches),
                      has_content ? memory.data() : nullptr, &status);
  TestImage image(t, type, created<cl::Image2D>(handle, status, creation.function), content);
  if (!has_content) image.write({}, content);
  image.expect_content("after its creation");
  if (flags == 0) {
    // The text does not say whether the default is reported.
    const Query query = UTEST_QUERY(clGetMemObjectInfo, image.get(), CL_MEM_FLAGS);
    t.expect_equal(answer_to<cl_mem_flags>(t, query) & ~cl_mem_flags{CL_MEM_READ_WRITE}, 0,
                   {"the flags other than CL_MEM_READ_WRITE"});
    if (kernels_can_write(t, type)) check_writes(t, image, some_writes(t, image));
  }
  check_every_texel(t, image);
  if (!is_kept) return;
  const Origin origin{flags, memory.data(), pitches};
  expect_image_info(t, image, origin);
  expect_memory_info(t, image, origin);
}

void creates(Test& t, const Creation& creation) {
  for (const bool is_padded : {false, true}) {
    create_and_check(t, creation, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, is_padded);
    t.subcase("memory", "copied", [&] {
      create_and_check(t, creation, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, is_padded);
    });
  }
  t.subcase("memory", "default", [&] { create_and_check(t, creation, 0, false); });
}

const RegisterLater creation_tests{[] {
  std::vector<Creation> creations{{"create_image2d", "clCreateImage2D", type_2d, create_2d},
                                  {"create_image3d", "clCreateImage3D", type_3d, create_3d}};
  for (const ImageType& type : image_types) {
    if (type == type_1d_buffer) continue;
    creations.push_back({"create_image_with_properties",
                         "clCreateImageWithProperties",
                         type,
                         create_with_null_properties,
                         {needs::opencl(3, 0)}});
    creations.push_back(
        {"create_image.unused_sizes", "clCreateImage", type, create_with_unused_sizes});
  }
  for (const Creation& creation : creations) {
    register_for_type({.name = fmt::format("image.{}", creation.name),
                       .rule = "The call creates the image that its arguments describe.",
                       .needs = creation.needs},
                      creation.type, [=](Test& t) { creates(t, creation); });
  }
}};

void keeps_empty_properties(Test& t) {
  const std::vector<cl_mem_properties> properties{0};
  const cl_image_format format = api_format(plain_format());
  const cl_image_desc description = describe(type_2d, {4, 4, 1});
  const cl::Memory image(clCreateImageWithProperties(t.context()(), properties.data(), 0, &format,
                                                     &description, nullptr, nullptr),
                         false);
  if (!t.expect(image() != nullptr, "an image is created without errcode_ret")) return;
  const auto reported = properties_of(image());
  t.expect(reported == properties, "CL_MEM_PROPERTIES is the list that was given",
           {{"entries", Value::of(reported.size())}});
}

const Register properties_test{
    {.name = "image.create_image_with_properties.empty_list",
     .rule = "CL_MEM_PROPERTIES returns a list that is not NULL as it was given.",
     .needs = image_needs({needs::opencl(3, 0)})},
    keeps_empty_properties};

// Errors

struct GetImageInfo : Call {
  using Call::Call;
  Answer make() override {
    std::size_t value = 0;
    return {clGetImageInfo(handle, name, sizeof value, &value, nullptr)};
  }

  TestImage image{t, {}};
  cl::Buffer buffer{t.context(), CL_MEM_READ_WRITE, 64};
  cl_mem handle = image.get();
  cl_image_info name = CL_IMAGE_WIDTH;
};

const RegisterMistakes<GetImageInfo> mistakes{
    {"image.get_image_info", "clGetImageInfo", image_needs()},
    {{.name = "null_image",
      .allowed = {CL_INVALID_MEM_OBJECT},
      .rule = "The query needs an image.",
      .make = [](GetImageInfo& c) { c.handle = nullptr; }},
     {.name = "buffer_as_image",
      .allowed = {CL_INVALID_MEM_OBJECT},
      .rule = "The memory object must be an image.",
      .make = [](GetImageInfo& c) { c.handle = c.buffer(); }},
     {.name = "unknown_name",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The name must be one of an image's queries.",
      .make = [](GetImageInfo& c) { c.name = CL_MEM_SIZE; }}}};

}  // namespace
}  // namespace utest::image

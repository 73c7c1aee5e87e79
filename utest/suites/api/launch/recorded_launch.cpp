#include "utest/suites/api/launch/recorded_launch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace utest::launching {
namespace {

/// A work-item's place in one dimension.
struct Place {
  cl_ulong index;  ///< From the start of the range.
  cl_ulong global;
  cl_ulong local;
  cl_ulong offset;
};

struct Question {
  const char* name;
  cl_ulong (*answer)(const Place&);
};

/// In the order of the kernel's planes. The low half of each answer is compared.
constexpr std::array<Question, 10> questions{{
    {"get_global_id", [](const Place& p) { return p.offset + p.index; }},
    {"the high half of get_global_id", [](const Place& p) { return (p.offset + p.index) >> 32; }},
    {"get_global_offset", [](const Place& p) { return p.offset; }},
    {"the high half of get_global_offset", [](const Place& p) { return p.offset >> 32; }},
    {"get_global_size", [](const Place& p) { return p.global; }},
    {"get_local_id", [](const Place& p) { return p.index % p.local; }},
    {"get_group_id", [](const Place& p) { return p.index / p.local; }},
    {"get_num_groups", [](const Place& p) { return (p.global + p.local - 1) / p.local; }},
    {"get_local_size",
     [](const Place& p) { return std::min(p.local, p.global - p.index / p.local * p.local); }},
    {"the enqueued local size", [](const Place& p) { return p.local; }},
}};
constexpr std::size_t work_dim_plane = 3 * questions.size();
constexpr std::size_t enqueued_size_plane = work_dim_plane - 3;

Sizes in_three_dimensions(Sizes sizes, std::size_t rest) {
  sizes.resize(3, rest);
  return sizes;
}

bool fits(Test& t, const Sizes& local, std::size_t group_limit) {
  std::size_t items = 1;
  for (std::size_t d = 0; d < local.size(); ++d) {
    if (local[d] == 0 || local[d] > t.capabilities().max_work_item_sizes.at(d)) return false;
    items *= local[d];
  }
  return items <= group_limit;
}

void require_group(Test& t, const Sizes& local, std::size_t group_limit) {
  if (!fits(t, local, group_limit)) {
    throw Skip(fmt::format("needs work-groups of {}", fmt::join(local, "x")));
  }
}

const std::size_t* data_or_null(const Sizes& sizes) {
  return sizes.empty() ? nullptr : sizes.data();
}

}  // namespace

std::string required_size_options(Test& t, const Sizes& size) {
  require_group(t, size, t.capabilities().max_work_group_size);
  return fmt::format("-DREQUIRED_X={} -DREQUIRED_Y={} -DREQUIRED_Z={}", size.at(0), size.at(1),
                     size.at(2));
}

RecordedLaunch::RecordedLaunch(Test& t, cl::Kernel kernel, Shape shape)
    : t_(t),
      kernel_(std::move(kernel)),
      shape_(std::move(shape)),
      global_(in_three_dimensions(shape_.global, 1)),
      items_(global_[0] * global_[1] * global_[2]),
      visits_(t.in_out(std::vector<cl_uint>(items_ + 1))),
      answers_(t.output<cl_uint>((work_dim_plane + 1) * items_)) {
  require_group(t, shape_.local, t.device().work_group_limit(kernel_));
}

void RecordedLaunch::bind() {
  cl_uint4 size{};
  std::ranges::copy(global_, std::begin(size.s));
  set_arguments(kernel_, {visits_, answers_, size});
}

cl_int RecordedLaunch::enqueue(const cl_event* awaited) {
  bind();
  Shape passed = shape_;
  const cl_int status = clEnqueueNDRangeKernel(t_.queue()(), kernel_(), passed.global.size(),
                                               data_or_null(passed.offset), passed.global.data(),
                                               data_or_null(passed.local),
                                               awaited == nullptr ? 0 : 1, awaited, nullptr);
  for (Sizes* sizes : {&passed.global, &passed.local, &passed.offset})
    std::ranges::fill(*sizes, 1);
  return status;
}

void RecordedLaunch::expect_valid_choice(const Sizes& local) {
  const std::vector<NamedValue> chosen{
      {"local size", Value::of(fmt::format("{}", fmt::join(local, "x")))}};
  t_.expect(fits(t_, local, t_.device().work_group_limit(kernel_)),
            "the chosen local size is within the kernel's and the device's limits", chosen);
  if (may_be_non_uniform) return;
  const auto divides = [](std::size_t part, std::size_t whole) {
    return part != 0 && whole % part == 0;
  };
  t_.expect(std::ranges::equal(local, global_, divides),
            "the chosen local size divides the global size", chosen);
}

std::optional<Sizes> RecordedLaunch::expect_ids() {
  t_.queue().finish();
  t_.device().note_progress();
  visits_.after_launch();
  answers_.after_launch();
  const auto describe = [&](std::size_t item) {
    const std::string place = item == items_ ? "outside the range"
                                             : fmt::format("{}, {}, {}", item % global_[0],
                                                           item / global_[0] % global_[1],
                                                           item / global_[0] / global_[1]);
    return std::vector<NamedValue>{
        {"work-item", Value::of(place)},
        {"range", Value::of(fmt::format("global {}, local {}, offset {}", shape_.global,
                                        shape_.local, shape_.offset))}};
  };
  std::vector<cl_uint> expected(items_, 1);
  expected.push_back(0);
  if (!t_.expect_equal(visits_.read(), expected,
                       {.name = "how often each work-item ran", .inputs = describe})) {
    return std::nullopt;
  }

  const std::vector<cl_uint> answers = answers_.read();
  const auto plane = [&](std::size_t number) {
    return std::span(answers).subspan(number * items_, items_);
  };
  Sizes local = in_three_dimensions(shape_.local, 1);
  if (shape_.local.empty()) {
    for (std::size_t d = 0; d < shape_.global.size(); ++d)
      local[d] = plane(enqueued_size_plane + d).front();
    expect_valid_choice(local);
    if (std::ranges::count(local, 0U) != 0) return std::nullopt;
  }

  expected.assign(items_, shape_.global.size());
  bool is_right = t_.expect_equal(plane(work_dim_plane), expected, {"get_work_dim"});
  const Sizes offset = in_three_dimensions(shape_.offset, 0);
  std::size_t stride = 1;
  for (std::size_t d = 0; d < 3; ++d) {
    Place place{.index = 0, .global = global_[d], .local = local[d], .offset = offset[d]};
    for (std::size_t q = 0; q < questions.size(); ++q) {
      const auto answer = questions[q].answer;
      for (std::size_t item = 0; item < items_; ++item) {
        place.index = item / stride % place.global;
        expected[item] = static_cast<cl_uint>(answer(place));
      }
      const std::string name = fmt::format("{}({})", questions[q].name, d);
      is_right &= t_.expect_equal(plane(3 * q + d), expected, {.name = name, .inputs = describe});
    }
    stride *= global_[d];
  }
  return is_right ? std::optional(local) : std::nullopt;
}

}  // namespace utest::launching

#include "utest/workloads/convolve.hpp"

#include <algorithm>

namespace utest {
namespace {

constexpr cl_uint output_argument = 1;
constexpr cl_uint line_offset_argument = 6;

cl::Kernel kernel_from_binary(Device& device) {
  require(device.capabilities(), {needs::opencl(1, 2)});  // For clEnqueueMigrateMemObjects.
  Source source = load_source("workload/convolve.cl");
  source.via_binary = true;
  return {device.build(source), "convolve"};
}

cl_command_queue_properties queue_properties(const Capabilities& device) {
  return CL_QUEUE_PROFILING_ENABLE |
         (device.out_of_order_queue ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
}

}  // namespace

double FrameEvents::kernel_seconds() const {
  Profile all = profile_of(launches.front());
  for (const cl::Event& launch : launches) {
    const Profile profile = profile_of(launch);
    all.start = std::min(all.start, profile.start);
    all.end = std::max(all.end, profile.end);
  }
  return all.seconds();
}

Convolver::Convolver(Device& device, ConvolveSettings settings)
    : device_(device),
      settings_(std::move(settings)),
      kernel_(kernel_from_binary(device)),
      frame_(device, Role::input, 4 * settings_.size.pixels()),
      host_input_(device, frame_.size_in_bytes()),
      host_output_(device, frame_.size_in_bytes()),
      queue_(device.make_queue(queue_properties(device.capabilities()))) {
  make_bands();
  upload_coefficients();
  set_arguments(kernel_, {frame_, bands_.front().buffer, coefficients_, settings_.filter.size,
                          settings_.size.width, settings_.size.height});
}

// Commands that an exception left in the queue still use the host's memory.
Convolver::~Convolver() {
  clFinish(queue_());
}

/// Each band has its own output, since the specification promises only concurrent reads of one.
void Convolver::make_bands() {
  const auto start_of = [&](std::int64_t band) {
    return static_cast<int>(band * settings_.size.height / settings_.bands);
  };
  for (int band = 0; band < settings_.bands; ++band) {
    const int rows = start_of(band + 1) - start_of(band);
    if (rows == 0) continue;
    const std::size_t size = 4 * ref::Size{settings_.size.width, rows}.pixels();
    bands_.push_back({start_of(band), rows, RawBuffer(device_, Role::output, size)});
  }
}

void Convolver::upload_coefficients() {
  const std::vector<float>& coefficients = settings_.filter.coefficients;
  coefficient_page_ = std::make_unique<CoefficientPage>();
  std::ranges::copy(coefficients, coefficient_page_->values.begin());
  coefficients_ = cl::Buffer(device_.context(), CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR,
                             coefficients.size() * sizeof(float), coefficient_page_.get());
  queue_.enqueueMigrateMemObjects({coefficients_}, 0, nullptr, &migration_);
}

cl::Event Convolver::enqueue_band(Band& band, const std::vector<cl::Event>& after) {
  set_arguments(kernel_, {band.buffer}, output_argument);
  set_arguments(kernel_, {band.first_row, band.rows}, line_offset_argument);

  // A fixed group size spares drivers that compile for each size, and suits any number of pixels.
  const std::size_t group = settings_.as_task ? 1 : device_.group_size_up_to(256, kernel_);
  const std::size_t pixels = ref::Size{settings_.size.width, band.rows}.pixels();
  const std::size_t items = settings_.as_task ? 1 : round_up(pixels, group);
  cl::Event launch;
  queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, items, group, &after, &launch);
  return launch;
}

FrameEvents Convolver::process() {
  device_.rely_on(Ability::launch);
  for (Band& band : bands_)
    band.buffer.before_launch();
  if (device_.safeguards()) std::ranges::fill(host_output_.bytes(), poison_patterns[0]);

  FrameEvents events;
  queue_.enqueueWriteBuffer(frame_.handle(), CL_FALSE, 0, input().size(), input().data(), nullptr,
                            &events.write);
  for (Band& band : bands_)
    events.launches.push_back(enqueue_band(band, {events.write, migration_}));

  std::uint8_t* place = host_output_.bytes().data();
  for (const Band& band : bands_) {
    const std::size_t size = band.buffer.size_in_bytes();
    queue_.enqueueReadBuffer(band.buffer.handle(), CL_FALSE, 0, size, place, &events.launches,
                             &events.reads.emplace_back());
    place += size;
  }
  wait_for(events.reads);
  wait_for(events.launches);  // They are over, but a driver may have let one fail unnoticed.

  for (const Band& band : bands_)
    band.buffer.after_launch();
  device_.note_progress();
  return events;
}

Tolerance convolve_tolerance(const ref::Filter& filter) {
  const double colour_limit = ref::allowed_error(filter);
  return {[colour_limit](std::size_t index) { return index % 4 == 3 ? 0 : colour_limit; }};
}

}  // namespace utest

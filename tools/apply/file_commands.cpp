#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "tools/apply/commands.hpp"
#include "tools/apply/session.hpp"
#include "utest/harness/png.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/workloads/box_filter.hpp"
#include "utest/workloads/skip_check.hpp"
#include "utest/workloads/vta_core.hpp"

namespace utest::apply {
namespace {

RgbaPicture read_picture(const std::string& path) {
  InputFile file(path);
  return read_png(file);
}

ref::Motion read_motion(const Request& request) {
  const RgbaPicture source = read_picture(request.input);
  const RgbaPicture reference = read_picture(request.second_input);
  if (source.width != reference.width || source.height != reference.height) {
    throw SetupError(fmt::format("{} is {}x{} and {} is {}x{}, but their sizes must be equal",
                                 request.input, source.width, source.height, request.second_input,
                                 reference.width, reference.height));
  }
  const ref::Size size{source.width, source.height};
  return {size, ref::gray_of(source.pixels), ref::gray_of(reference.pixels),
          std::vector(ref::macroblocks_of(size).pixels(), request.vector)};
}

}  // namespace

void apply_box_filter(const Request& request) {
  const RgbaPicture picture = read_picture(request.input);
  const ref::Size size{picture.width, picture.height};

  Session session(request);
  session.begin();
  const BoxFilterResult result = box_filter(session.device(), picture.pixels, size, request.radii);
  session.add_time("kernel", result.kernel.seconds());
  session.check([&] {
    return compare_exact(result.pixels, ref::box_filter(picture.pixels, size, request.radii),
                         rgba_picture(size));
  });
  session.output().write(encode_png(result.pixels, size.width, size.height, PixelLayout::rgba));
  session.frame_done(picture.pixels.size());
  session.finish();
}

void apply_skip_check(const Request& request) {
  const ref::Motion motion = read_motion(request);
  const ref::Size blocks = ref::macroblocks_of(motion.size);
  if (request.kernel == "vme" && !suits_vme(motion)) {
    throw SetupError(
        "--kernel vme needs whole macroblocks, and a vector that leaves them all in the picture");
  }

  Session session(request);
  const SkipCheckKernel& kernel = request.kernel.empty()
                                      ? best_skip_check_kernel(session.device(), motion)
                                      : skip_check_kernel(request.kernel);
  std::cerr << fmt::format("{}x{} macroblocks, with the kernel '{}'\n", blocks.width, blocks.height,
                           kernel.name);
  session.begin();
  const SkipCheckResult result = skip_check(session.device(), kernel, motion);
  session.add_time("kernel", result.kernel.seconds());
  session.check([&] {
    return compare_exact(result.residuals, ref::skip_check(motion), residual_table(blocks));
  });
  for (std::size_t first = 0; first < result.residuals.size(); first += blocks.width) {
    const std::span row = std::span(result.residuals).subspan(first, blocks.width);
    session.output().write(fmt::format("{:>5}\n", fmt::join(row, " ")));
  }
  session.frame_done(2 * motion.size.pixels());
  session.finish();
}

void apply_vta_core(const Request& request) {
  InputFile file(request.input);
  const Bytes arena = file.read_all(1024);
  if (arena.empty()) throw SetupError(fmt::format("{} is empty", file.name()));
  Bytes expected = arena;
  try {
    ref::vta::simulate(expected, request.program);
  } catch (const ref::vta::InvalidProgram& error) {
    throw SetupError(fmt::format("the program in {} is invalid: {}", file.name(), error.what()));
  }

  Session session(request);
  VtaCore core(session.device(), arena.size());
  session.begin();
  core.write(0, arena);
  session.add_time("kernel", core.run(request.program).seconds());
  const Bytes result = core.read({0, arena.size()});
  session.check([&] { return compare_exact(result, expected, {"the arena"}); });
  session.output().write(result);
  session.frame_done(arena.size());
  session.finish();
}

}  // namespace utest::apply

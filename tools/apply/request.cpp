#include "tools/apply/request.hpp"

#include <fmt/format.h>

#include "utest/harness/png.hpp"
#include "utest/runner/command_line.hpp"

namespace utest::apply {
namespace {

constexpr const char* examples = R"(Examples:
  utest_apply box_filter --radius 3,3 photo.png blurred.png
  utest_apply convolve --filter sobel --gray photo.png edges.png
  ffmpeg -i in.mp4 -f rawvideo -pix_fmt rgba - | utest_apply convolve --size 1920x1080 - - |
      ffmpeg -f rawvideo -pix_fmt rgba -s 1920x1080 -i - out.mp4

A file named - is a pipe. Exit status: 0 done; 1 the device failed or gave a wrong result;
2 could not run as asked.)";

using Pair = std::pair<std::int64_t, std::int64_t>;

/// Decimal, or hexadecimal after 0x as offsets often are. Anything else is out of range.
std::int64_t parse_integer(std::string_view text) {
  text = trimmed(text);
  const bool is_hexadecimal = text.starts_with("0x");
  return parse_number<std::int64_t>(text.substr(is_hexadecimal ? 2 : 0), is_hexadecimal ? 16 : 10)
      .value_or(INT64_MIN);
}

/// An option of two numbers. `form`, such as "WxH", shows what stands between them.
CLI::Option* add_pair(CLI::App& app, const std::string& name, const std::string& form, Pair range,
                      const std::function<void(Pair)>& store, const std::string& help) {
  const auto parse = [=](const std::string& given) {
    const std::string text = lower_case(given);
    const bool is_size = form.find(',') == std::string::npos;
    const std::size_t gap = text.find(is_size ? 'x' : ',');
    const std::int64_t first = parse_integer(text.substr(0, gap));
    const std::int64_t second = parse_integer(gap == std::string::npos ? "" : text.substr(gap + 1));
    if (std::min(first, second) < range.first || std::max(first, second) > range.second) {
      throw CLI::ValidationError(name, fmt::format("give {} with numbers from {} to {}, not '{}'",
                                                   form, range.first, range.second, given));
    }
    store({first, second});
  };
  return app.add_option_function<std::string>(name, parse, help)->type_name(form);
}

CLI::Option* add_frame_options(CLI::App& command, Request& request) {
  add_number<std::size_t>(command, "--frames", request.frames, 1, SIZE_MAX, "Stop after N frames");
  const auto store = [&](Pair size) {
    if (static_cast<std::uint64_t>(size.first * size.second) > max_picture_pixels) {
      throw CLI::ValidationError("--size",
                                 fmt::format("the limit is {} pixels", max_picture_pixels));
    }
    request.size = {static_cast<int>(size.first), static_cast<int>(size.second)};
  };
  return add_pair(command, "--size", "WxH", {1, 1'000'000}, store, "Of each raw frame, in pixels");
}

CLI::App& add_workload(CLI::App& app, Request& request, const std::string& name,
                       const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback([&request, name] { request.workload = name; });
  command.fallthrough();
  command.footer("utest_apply --help lists the options that all workloads have.");
  return command;
}

void add_files(CLI::App& command, Request& request, const std::string& in, const std::string& out) {
  add_path(command, "IN", request.input, "", in)->required();
  add_path(command, "OUT", request.output, "", out)->required();
}

void add_box_filter(CLI::App& app, Request& request) {
  CLI::App& command = add_workload(app, request, "box_filter", "Blur a PNG picture");
  const auto store = [&](Pair radii) {
    request.radii = {static_cast<int>(radii.first), static_cast<int>(radii.second)};
  };
  add_pair(command, "--radius", "W,H", {0, ref::max_radius}, store,
           "Of the window (default: 10,10)");
  add_files(command, request, "Any PNG file", "An 8-bit RGBA PNG file");
}

void add_convolve(CLI::App& app, Request& request) {
  CLI::App& command =
      add_workload(app, request, "convolve", "Filter a PNG picture or raw RGBA frames");
  add_path(command, "--filter", request.filter, "NAME|FILE",
           "gaussian (default), sobel, emboss, sharpen, gaussian19, or a square of numbers");
  command.add_flag("--gray", request.gray, "Write one byte a pixel");
  add_number(command, "--bands", request.bands, 1, 1024, "Launches for each frame (default: 4)");
  add_frame_options(command, request);
  add_files(command, request, "A PNG file or, with --size, raw frames",
            "A PNG file if IN is one or if it ends in .png; otherwise raw frames");
}

void add_nv12(CLI::App& app, Request& request) {
  CLI::App& command = add_workload(app, request, "nv12_to_bgr24", "Convert raw NV12 frames");
  add_frame_options(command, request)->required();
  add_files(command, request, "Raw NV12 frames", "Raw BGR24 frames, or one frame as a .png file");
}

void add_skip_check(CLI::App& app, Request& request) {
  CLI::App& command = add_workload(app, request, "skip_check",
                                   "Print each macroblock's sum of absolute differences");
  const auto store = [&](Pair pixels) {
    request.vector = ref::MotionVector::of_pixels(static_cast<int>(pixels.first),
                                                  static_cast<int>(pixels.second));
  };
  add_pair(command, "--vector", "X,Y", {-8192, 8191}, store,
           "Of every block, in pixels (default: 0,0)");
  command.add_option("--kernel", request.kernel, "Default: the best that the device can run")
      ->check(CLI::IsMember({"local", "subgroup", "vme"}));
  add_path(command, "SOURCE", request.input, "", "A PNG file")->required();
  add_path(command, "REFERENCE", request.second_input, "", "A PNG file of the same size")
      ->required();
}

void add_vta_core(CLI::App& app, Request& request) {
  CLI::App& command = add_workload(app, request, "vta_core", "Run a tensor accelerator's program");
  const auto store = [&](Pair program) {
    request.program = {static_cast<std::size_t>(program.first),
                       static_cast<std::size_t>(program.second)};
  };
  add_pair(command, "--program", "OFFSET,COUNT", {0, INT_MAX}, store,
           "Its first byte in the arena, and how many instructions it has")
      ->required();
  add_files(command, request, "A raw image of the arena", "The arena afterwards");
}

}  // namespace

std::optional<Request> parse_request(int argc, const char* const* argv) {
  Request request;
  CLI::App app("Runs a workload on your own files, and checks the result against the CPU.",
               "utest_apply");
  add_path(app, "--device", request.device, "SELECTOR",
           "As for utest_run (default: the first GPU, else the first device)");
  add_path(app, "--icd", request.icd, "LIBRARY", "Use this driver, installed or not");
  add_path(app, "--binary", request.binary, "FILE", "Run this program binary instead of compiling");
  add_path(app, "--save-binary", request.save_binary, "FILE",
           "Save the binary that the driver compiles")
      ->excludes("--binary");
  app.add_flag("--no-check", request.skip_comparison, "Do not compare the result with the CPU's");
  app.require_subcommand(1);
  add_box_filter(app, request);
  add_convolve(app, request);
  add_nv12(app, request);
  add_skip_check(app, request);
  add_vta_core(app, request);
  app.footer(examples);

  if (!parse_command_line(app, argc, argv)) return std::nullopt;
  return request;
}

}  // namespace utest::apply

#include <fmt/format.h>

#include <iostream>

#include "tools/apply/commands.hpp"
#include "tools/apply/filter_file.hpp"
#include "tools/apply/session.hpp"
#include "utest/harness/parallel.hpp"
#include "utest/harness/png.hpp"
#include "utest/harness/text.hpp"
#include "utest/report/printable.hpp"
#include "utest/workloads/convolve.hpp"
#include "utest/workloads/frame_reader.hpp"
#include "utest/workloads/nv12_to_bgr24.hpp"

namespace utest::apply {
namespace {

bool is_png_name(const std::string& path) {
  return lower_case(path).ends_with(".png");
}

/// Raw frames, or a single frame as a PNG file.
class FrameWriter {
 public:
  FrameWriter(Session& session, ref::Size size, PixelLayout layout, bool as_png)
      : session_(session), size_(size), layout_(layout), as_png_(as_png) {}

  void write(ref::ByteView frame) {
    if (as_png_ && frames_ != 0) {
      throw SetupError(
          "a PNG file holds one frame, and there are more. Add --frames 1, or write raw frames");
    }
    session_.output().write(as_png_ ? encode_png(frame, size_.width, size_.height, layout_)
                                    : frame);
    ++frames_;
  }

  /// Calls `step` until it returns false. If the stream breaks, its good frames are kept.
  void write_all(const std::function<bool()>& step) {
    try {
      while (step())
        continue;
    } catch (const PartialFrame&) {
      keep_good_frames();
      throw;
    } catch (const Failure&) {
      keep_good_frames();
      throw;
    }
    if (as_png_ && frames_ == 0) throw SetupError("the input is empty, so there is no picture");
    session_.finish();
  }

 private:
  void keep_good_frames() {
    if (frames_ == 0) return;
    const std::string place = session_.output().keep_unfinished();
    std::cerr << printable_line(fmt::format("{} went to {}", counted(frames_, "good frame"), place))
              << '\n';
  }

  Session& session_;
  ref::Size size_;
  PixelLayout layout_;
  bool as_png_;
  std::size_t frames_ = 0;
};

/// Has each core compute some rows of the expected frame.
void on_all_cores(ref::Size size, const std::function<void(int, int)>& compute_rows) {
  constexpr std::size_t pixels_worth_threads = 1 << 16;
  if (size.pixels() < pixels_worth_threads) return compute_rows(0, size.height);
  split_among_cores(size.height, [&](std::size_t first, std::size_t end) {
    compute_rows(static_cast<int>(first), static_cast<int>(end));
  });
}

/// Some tools round the number of chroma rows up, so at an odd height their frames are longer.
std::string odd_height_advice(ref::Size size) {
  return fmt::format(
      "At an odd height, frames here have {} rows of chroma. ffmpeg and others write {}: scale or "
      "crop the video to an even height",
      size.height / 2, size.height / 2 + 1);
}

void check_nv12_size(const InputFile& file, ref::Size size) {
  if (size.width % 2 != 0) throw SetupError("--size: the width of an NV12 frame must be even");
  const std::size_t frame_size = ref::nv12_frame_size(size);
  const std::uint64_t file_size = file.size().value_or(0);
  if (size.height % 2 != 0 && file_size % frame_size != 0 &&
      file_size % (frame_size + size.width) == 0) {
    throw SetupError(fmt::format("{} has {} bytes, and a frame {}. {}", file.name(), file_size,
                                 frame_size, odd_height_advice(size)));
  }
}

}  // namespace

void apply_convolve(const Request& request) {
  const ref::Filter filter = filter_named(request.filter);
  InputFile file(request.input);
  const bool from_png = !request.size || is_png_name(request.input);
  RgbaPicture picture;
  try {
    if (from_png) picture = read_png(file);
  } catch (const SetupError& error) {
    if (is_png_name(request.input)) throw;
    throw SetupError(fmt::format("{}. For raw RGBA frames, give --size", error.what()));
  }
  const ref::Size size = from_png ? ref::Size{picture.width, picture.height} : *request.size;
  if (request.size.value_or(size) != size) {
    throw SetupError(
        fmt::format("{} is {}x{}. Leave out --size", file.name(), size.width, size.height));
  }

  Session session(request);
  if (!session.device().capabilities().out_of_order_queue) {
    std::cerr << "the device has no out-of-order queue, so the bands run in order\n";
  }
  Convolver convolver(session.device(), {size, filter, request.bands});
  FrameReader reader(file, convolver.input().size(), request.frames);
  const auto read_frame = [&] {
    if (!from_png) return reader.read(convolver.input());
    std::ranges::copy(picture.pixels, convolver.input().begin());
    return !std::exchange(picture.pixels, Bytes()).empty();
  };
  Bytes expected;
  const auto compare = [&] {
    expected.resize(convolver.input().size());
    on_all_cores(size, [&](int first, int end) {
      ref::convolve_rows(convolver.input(), size, filter, first, end, expected);
    });
    return compare_near(convolver.output(), expected, convolve_tolerance(filter),
                        rgba_picture(size));
  };

  FrameWriter writer(session, size, request.gray ? PixelLayout::gray : PixelLayout::rgba,
                     from_png || is_png_name(request.output));
  session.begin(from_png ? 1 : reader.frames_expected());
  writer.write_all([&] {
    if (!read_frame()) return false;
    session.add_time("kernel", convolver.process().kernel_seconds());
    session.check(compare);
    writer.write(request.gray ? ref::gray_of(convolver.output()) : convolver.output());
    session.frame_done(convolver.input().size());
    return true;
  });
  convolver.finish();
}

void apply_nv12_to_bgr24(const Request& request) {
  const ref::Size size = request.size.value();
  InputFile file(request.input);
  check_nv12_size(file, size);

  Session session(request);
  Nv12Converter converter(session.device(), size);
  const HostMemory frame(session.device(), ref::nv12_frame_size(size));
  const HostMemory bgr(session.device(), 3 * size.pixels());
  FrameReader reader(file, frame.bytes().size(), request.frames);
  const auto read_frame = [&] {
    try {
      return reader.read(frame.bytes());
    } catch (const PartialFrame& error) {
      if (size.height % 2 == 0) throw;
      throw PartialFrame(fmt::format("{}. {}", error.what(), odd_height_advice(size)));
    }
  };
  Bytes expected;
  const auto compare = [&] {
    expected.resize(bgr.bytes().size());
    on_all_cores(size, [&](int first, int end) {
      ref::nv12_to_bgr24_rows(frame.bytes(), size, first, end, expected);
    });
    return compare_exact(bgr.bytes(), expected, bgr_picture(size));
  };

  FrameWriter writer(session, size, PixelLayout::bgr, is_png_name(request.output));
  session.begin(reader.frames_expected());
  writer.write_all([&] {
    if (!read_frame()) return false;
    const Nv12Profiles profiles = converter.convert(frame.bytes(), bgr.bytes());
    session.add_time("upload", profiles.upload.seconds());
    session.add_time("kernel", profiles.kernel.seconds());
    session.add_time("download", profiles.download.seconds());
    session.check(compare);
    writer.write(bgr.bytes());
    session.frame_done(frame.bytes().size());
    return true;
  });
}

}  // namespace utest::apply

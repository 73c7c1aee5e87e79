// utest_apply on a real driver.
#include "reference/box_filter.hpp"
#include "reference/convolve.hpp"
#include "reference/noise.hpp"
#include "reference/nv12.hpp"
#include "reference/vta/matmul.hpp"
#include "utest/harness/output_file.hpp"
#include "utest/harness/png.hpp"
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

constexpr ref::Size size{37, 23};

class Apply : public ShellTest {
 protected:
  Apply() {
    write_file(path("in.png"), encode_png(picture_, size.width, size.height, PixelLayout::rgba));
    write_file(path("frame"), picture_);
  }

  [[nodiscard]] Bytes bytes(const std::string& name) const {
    return InputFile(path(name)).read_all(64);
  }
  [[nodiscard]] Bytes pixels(const std::string& name) const {
    InputFile file(path(name));
    return read_png(file).pixels;
  }

  const Bytes picture_ = ref::noise(4 * size.pixels());
};

TEST_F(Apply, BoxFilterFromPngToPngEvenInPlace) {
  ASSERT_THAT(sh("utest_apply box_filter --radius 3,1 in.png in.png"), Exits(0));
  EXPECT_EQ(pixels("in.png"), ref::box_filter(picture_, size, {3, 1}));
}

TEST_F(Apply, ConvolveStreamsThroughPipes) {
  const Finished run =
      sh("cat frame frame frame | utest_apply convolve --gray --frames 2 --size 37x23 - - >gray");
  ASSERT_THAT(run, Exits(0));
  EXPECT_THAT(run.err,
              AllOf(HasSubstr("2 frames in"), HasSubstr("MiB/s"), HasSubstr("kernel time")));
  const Bytes gray = bytes("gray");
  ASSERT_EQ(gray.size(), 2 * size.pixels());
  EXPECT_EQ(ref::hash(std::span(gray).last(size.pixels())), 0x9ff84541);
  EXPECT_THAT(sh("utest_apply convolve --size 37x23 - - </dev/null"), Exits(0));
}

TEST_F(Apply, ConvolveTakesAFilterFileAndASavedBinary) {
  write("filter.txt", "\xEF\xBB\xBF# Sobel\r\n1, 0, -1\r\n\r\n4/2 0 -2.0\r\n+1 0 -1\r\n");
  ASSERT_THAT(sh("utest_apply convolve --save-binary program in.png out.png"), Exits(0));
  ASSERT_THAT(sh("echo broken >convolve.cl; OCL_KERNEL_PATH=. "
                 "utest_apply convolve --binary program --filter filter.txt in.png out.png"),
              Exits(0));
  EXPECT_EQ(ref::hash(pixels("out.png")), 0x9f2fb41b);
  EXPECT_THAT(sh("utest_apply convolve --binary frame in.png out.png"),
              Refuses("no convolve program for this device"));
  EXPECT_THAT(sh("utest_apply box_filter --binary program in.png out.png"),
              Refuses("no box_filter program"));
}

TEST_F(Apply, APartialFrameKeepsTheWholeOnesAndAnExistingFile) {
  ASSERT_THAT(sh("cat frame frame >video; head -c 100 frame >>video"), Exits(0));
  EXPECT_THAT(sh("utest_apply convolve --size 37x23 video new"),
              Refuses("frame 3: it has 100 of its 3404 bytes"));
  EXPECT_EQ(bytes("new").size(), 2 * picture_.size());
  write("old", "precious");
  EXPECT_THAT(sh("utest_apply convolve --size 37x23 video old"), Refuses("2 good frames went to"));
  EXPECT_EQ(read("old"), "precious");
}

TEST_F(Apply, AWrongResultIsStatus1AndWritesNothing) {
  write("old.png", "precious");
  const Finished run = sh(
      R"(sed 's|sum / count|sum / count ^ 1|' "$SOURCE"/kernels/workload/box_filter.cl >box_filter.cl
                             OCL_KERNEL_PATH=. utest_apply box_filter in.png old.png)");
  EXPECT_THAT(run, Exits(1));
  EXPECT_THAT(run.err, HasSubstr("x 0, y 0, channel R"));
  EXPECT_EQ(read("old.png"), "precious");
  EXPECT_THAT(sh("ls *partial*"), Not(Exits(0)));
}

TEST_F(Apply, Nv12ToRawAndToPng) {
  write_file(path("nv12"), ref::noise(850));
  ASSERT_THAT(sh("for out in bgr out.PNG; do utest_apply nv12_to_bgr24 --size 34x17 nv12 $out || "
                 "exit; done"),
              Exits(0));
  const Bytes bgr = bytes("bgr");
  EXPECT_EQ(ref::hash(bgr), 0xc61d13fb);
  const Bytes rgba = pixels("out.PNG");
  EXPECT_THAT(std::vector(rgba.begin(), rgba.begin() + 4),
              ElementsAre(bgr[2], bgr[1], bgr[0], 255));
}

TEST_F(Apply, SkipCheckPrintsATable) {
  const ref::Bytes gray = ref::gray_of(picture_);
  write_file(path("gray.png"), encode_png(gray, size.width, size.height, PixelLayout::gray));
  EXPECT_EQ(sh("utest_apply skip_check in.png gray.png").out,
            "    0     0     0\n    0     0     0\n");
  const Finished moved = sh("utest_apply skip_check --vector -1,2 in.png gray.png");
  EXPECT_THAT(moved, Exits(0));
  EXPECT_THAT(moved.out, Not(HasSubstr("    0")));
}

TEST_F(Apply, VtaCoreRunsAnArenaImage) {
  const ref::vta::Job job = ref::vta::matmul_job({4, 32, 32});
  write_file(path("arena"), job.arena());
  const std::string offset = std::to_string(job.programs()[0].offset);
  ASSERT_THAT(sh("utest_apply vta_core --program " + offset + ",10 arena after"), Exits(0));
  EXPECT_EQ(bytes("after"), job.simulate());
  EXPECT_THAT(sh("utest_apply vta_core --program 0x10000,1 arena after"),
              Refuses("instruction 0, at byte 65536"));
}

TEST_F(Apply, BadInputIsStatus2AndLeavesNoFile) {
  ASSERT_THAT(sh("head -c 900 in.png >cut.png; head -c 884 frame >rounded_up; echo 1 2 3 4 >even; "
                 "echo 1 x >word"),
              Exits(0));
  const std::map<std::string, std::string> message_by_arguments = {
      {"box_filter cut.png out", "truncated"},
      {"box_filter frame out", "not a PNG"},
      {"box_filter absent out", "No such file"},
      {"box_filter --radius 2048,1 in.png out", "from 0 to 2047"},
      {"box_filter in.png nowhere/out", "cannot write nowhere/out"},
      {"box_filter --device 99 in.png out", "matches no device"},
      {"convolve frame out", "give --size"},
      {"convolve --size 100000x100000 frame out", "the limit is"},
      {"convolve --size 0x5 frame out", "give WxH"},
      {"convolve --filter blur in.png out", "none of gaussian"},
      {"convolve --filter even in.png out", "k odd"},
      {"convolve --filter word in.png out", "word:1: 'x' is not a number"},
      {"convolve --size 37x1 frame out.png", "holds one frame"},
      {"convolve --size 37x23 frame /dev/full", "No space left"},
      {"nv12_to_bgr24 --size 37x2 frame out", "must be even"},
      {"nv12_to_bgr24 --size 34x17 rounded_up out", "ffmpeg"},
      {"sharpen in.png out", "--help"},
  };
  for (const auto& [arguments, message] : message_by_arguments) {
    EXPECT_THAT(sh("utest_apply " + arguments), Refuses(message)) << arguments;
  }
  EXPECT_THAT(sh("ls out*"), Not(Exits(0)));
}

}  // namespace
}  // namespace utest

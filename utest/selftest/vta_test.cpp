// The accelerator's encoding, simulator and allocator.
#include <gmock/gmock.h>

#include <cstring>

#include "reference/noise.hpp"
#include "reference/vta/matmul.hpp"
#include "reference/vta/programs.hpp"

namespace ref::vta {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Words instruction_of(const Job& job, std::size_t index) {
  Words words{};
  std::memcpy(&words, &job.arena()[job.programs()[0].offset + index * sizeof words], sizeof words);
  return words;
}

Bytes output_of(const Job& job) {
  const Bytes arena = job.simulate();
  return {job.output_in(arena).begin(), job.output_in(arena).end()};
}

TEST(VtaEncoding, KnownAnswers) {
  EXPECT_EQ(encode(MicroOp{1, 2, 3}), 0x00c01001U);
  EXPECT_THAT(instruction_of(matmul_job({4, 32, 32}), 4),
              ElementsAre(0x0004002000400002, 0x0080000000800802));
  EXPECT_THAT(instruction_of(matmul_job({4, 32, 32}), 6),
              ElementsAre(0x0004002000200004, 0xff80900000000802));
  EXPECT_THAT(instruction_of(padded_load_job(), 3),
              ElementsAre(0x0000000094000100, 0x1201000400020002));
  EXPECT_THROW(encode(MicroOp{.dst = 2048}), InvalidProgram);
}

TEST(VtaSimulator, MatmulMatchesKnownAnswersAndThePlainLoop) {
  const std::vector<std::int32_t> sums = matmul_sums({4, 32, 32});
  EXPECT_THAT(std::vector(sums.begin(), sums.begin() + 4),
              ElementsAre(21218, 27867, -1999, -46692));
  EXPECT_EQ(hash(output_of(matmul_job({4, 32, 32}))), 0x0bd27024U);
  for (const MatmulShape shape : {MatmulShape{1, 16, 16}, {5, 48, 32}, {32, 64, 64}}) {
    EXPECT_EQ(output_of(matmul_job(shape)), matmul_result(shape));
  }
}

TEST(VtaSimulator, AluKnownAnswers) {
  EXPECT_EQ(apply(AluOp::min, -7, 3), -7);
  EXPECT_EQ(apply(AluOp::max, -7, 3), 3);
  EXPECT_EQ(apply(AluOp::add, INT32_MAX, 1), INT32_MIN);
  EXPECT_EQ(apply(AluOp::shr, -7, 1), -4);
  EXPECT_EQ(apply(AluOp::shr, -7, -4), -112);
  EXPECT_EQ(apply(AluOp::shr, -7, INT32_MIN), -7);
  EXPECT_EQ(apply(AluOp::mul, 100000, 30000), -1294967296);

  const Bytes bytes = output_of(alu_job(AluOp::mul));
  const std::uint32_t lane_3 = bytes[3] | bytes[35] << 8 | bytes[67] << 16 | bytes[99] << 24;
  EXPECT_EQ(static_cast<std::int32_t>(lane_3), -1294967296);
}

TEST(VtaSimulator, PadsAreZero) {
  Bytes expected;
  for (const int value : {0, 0, 0, 0, 0, 0, 0, 6, 7, 0, 0, 0, 10, 11, 0})
    expected.insert(expected.end(), lanes, value);
  EXPECT_EQ(output_of(padded_load_job()), expected);
}

TEST(VtaSimulator, StoresTouchOnlyWhatTheyShould) {
  const Bytes strided = output_of(strided_store_job());
  EXPECT_EQ(strided[2 * lanes], Job::filler);
  EXPECT_EQ(strided[5 * lanes], noise(6 * lanes)[2 * lanes]);
  EXPECT_EQ(output_of(early_finish_job())[0], 60);
  EXPECT_EQ(output_of(early_finish_job())[lanes], Job::filler);
  EXPECT_EQ(output_of(store_then_load_job())[4 * lanes + 1], noise(5)[4]);
  EXPECT_EQ(output_of(two_programs_job())[lanes], (60 + 5) * 3);
}

std::string refusal_of(const Instruction& second) {
  Job job;
  job.add_program({load(MemoryType::uop, job.place(std::vector{MicroOp{}}), 1, 1), second});
  try {
    return job.simulate().empty() ? "" : "accepted";
  } catch (const InvalidProgram& error) {
    return error.what();
  }
}

TEST(VtaSimulator, RefusesWhatWouldBeUndefined) {
  const Loops once{.uop_end = 1, .iter_out = 1, .iter_in = 1};
  EXPECT_EQ(refusal_of(Gemm{once, true}), "accepted");
  EXPECT_EQ(refusal_of(Gemm{once}),
            "instruction 1, at byte 272: inp[0] is read before it is written");
  EXPECT_THAT(refusal_of(Alu{once, AluOp{5}}), HasSubstr("ALU op 5 is unknown"));
  EXPECT_THAT(refusal_of(Transfer{.opcode = Opcode{7}}), HasSubstr("opcode 7 is unknown"));
  EXPECT_THAT(refusal_of(Transfer{.type = MemoryType{6}}), HasSubstr("type 6 is unknown"));
  EXPECT_THAT(refusal_of(Transfer{.type = MemoryType::wgt, .top = 1}),
              HasSubstr("only INP may have pads"));
  EXPECT_THAT(refusal_of(load(MemoryType::wgt, {}, 1, 17)), HasSubstr("wgt[16] is outside"));
  EXPECT_THAT(refusal_of(load(MemoryType::inp, {Job::arena_size}, 1, 1)),
              HasSubstr("outside the arena"));
  EXPECT_THAT(refusal_of(store({}, 1, 1)), HasSubstr("acc[0] is read before"));
  EXPECT_THAT(refusal_of(Gemm{{.uop_end = 1, .iter_out = 16383, .iter_in = 16383}, true}),
              HasSubstr("limit"));
}

TEST(VtaAllocator, KnownAnswers) {
  Allocator allocator(1024);
  EXPECT_EQ(allocator.allocate(1), 0U);
  EXPECT_EQ(allocator.allocate(257), 256U);
  EXPECT_EQ(allocator.allocate(256), 768U);
  EXPECT_THROW(allocator.allocate(1), std::length_error);
  EXPECT_THROW(allocator.allocate(0), std::invalid_argument);
  allocator.free(256);
  EXPECT_THROW(allocator.free(256), std::invalid_argument);
  EXPECT_THROW(allocator.free(1), std::invalid_argument);
  EXPECT_EQ(allocator.allocate(100), 256U);
  for (const std::size_t offset : {0, 768, 256})
    allocator.free(offset);
  EXPECT_EQ(allocator.allocate(1024), 0U);
}

}  // namespace
}  // namespace ref::vta

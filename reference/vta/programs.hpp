// Jobs that each exercise one rule of the instruction set.
#pragma once

#include "reference/vta/job.hpp"

namespace ref::vta {

/// The op on noise and edge values: with vectors, with several immediates, and on an ACC8 load.
/// The output holds all four bytes of every result.
Job alu_job(AluOp op);

/// Loads 2x2 elements with pads over stale data, and stores the 3x5 elements that makes.
Job padded_load_job();
/// Stores rows with gaps between them.
Job strided_store_job();
/// Has a second STORE after its FINISH.
Job early_finish_job();
/// Loads the bytes that it has just stored.
Job store_then_load_job();
/// Two programs, of which the second, without a FINISH, works on the output of the first.
Job two_programs_job();

}  // namespace ref::vta

// One launch of one overload, and the verdict on its results.
#pragma once

#include "utest/suites/collective/functions.hpp"

namespace utest::collective {

/// The teams of a kernel that is made from collective_overloads.cl.
Layout layout_of(Test& t, const cl::Kernel& kernel, const Grid& grid);

/// `number` chooses the overload in the kernel. If its members `diverge`, only some make the call.
void run_trial(Test& t, const cl::Kernel& kernel, Layout& layout, const Overload& overload,
               cl_uint number, bool diverge);

}  // namespace utest::collective

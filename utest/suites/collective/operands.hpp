// Arguments for which a call has one right answer, whatever the order of its operations.
#pragma once

#include "utest/suites/collective/functions.hpp"

namespace utest::collective {

/// What the members of one team pass. Teams with successive numbers get different patterns of
/// values and, if they `diverge`, of calling members.
model::Team make_team(const Overload& overload, const Roster& roster, std::size_t number,
                      bool diverge, Random& random);

/// What all the members of a work-group pass to a function with Operands::uniform_value.
ref::Bits uniform_value(const Function& function, std::size_t group);

}  // namespace utest::collective

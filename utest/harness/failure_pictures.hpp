#pragma once

#include "utest/compare.hpp"

namespace utest {

class Test;

/// If `subject` is a picture of bytes, attaches its expected and actual pixels and their
/// difference. A large picture is cut down to the part around its first wrong pixel.
void attach_pictures(Test& test, Numbers actual, Numbers expected, const Subject& subject,
                     const Tolerance& tolerance = absolute(0));

}  // namespace utest

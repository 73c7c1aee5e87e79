// Beignet's benchmarks include the classic API by this path.
#pragma once

#include "../utest_helper.hpp"

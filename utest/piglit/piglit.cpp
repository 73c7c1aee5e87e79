#include "utest/piglit/piglit.hpp"

void utest::piglit::register_tests(const std::vector<std::string>& /*paths*/) {}

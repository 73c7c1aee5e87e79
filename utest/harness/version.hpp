#pragma once

namespace utest {

const char* suite_version();
/// With "-dirty" if the checkout had changes; "unknown" outside a git checkout.
const char* suite_commit();

}  // namespace utest

// {fmt}'s implementation, compiled once from its headers. Its shared library would bring a C++
// runtime into the process, and its header-only mode costs two seconds in every file.
#include <fmt/format-inl.h>

namespace fmt::detail {

template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template char decimal_point_impl<char>(locale_ref);

}  // namespace fmt::detail

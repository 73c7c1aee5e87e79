#include "utest/query.hpp"

#include <algorithm>

#include "utest/harness/text.hpp"
#include "utest/host_bytes.hpp"

namespace utest {
namespace {

constexpr std::size_t size_not_written = 0x0BADC0DE;

/// Ends the subcase: without its answer, a test has nothing left to check.
void require_success(cl_int status, const std::string& call, Location where) {
  if (status == CL_SUCCESS) return;
  throw Failure({.kind = FindingKind::wrong_status,
                 .subject = call,
                 .allowed = {status_value(CL_SUCCESS)},
                 .actual = status_value(status),
                 .file = where.file,
                 .line = where.line});
}

void require_form(bool holds, const std::string& claim, std::vector<NamedValue> values,
                  Location where) {
  if (holds) return;
  throw Failure(
      {.subject = claim, .inputs = std::move(values), .file = where.file, .line = where.line});
}

Bytes answer_to(const Query& query, const char* call) {
  std::size_t size = 0;
  check_call(query.ask(0, nullptr, &size), call);
  Bytes bytes(size);
  if (size != 0) check_call(query.ask(size, bytes.data(), nullptr), call);
  return bytes;
}

std::string as_text(const Bytes& bytes) {
  return {bytes.begin(), std::ranges::find(bytes, 0)};
}

}  // namespace

Bytes query_bytes(Test& t, const Query& query, std::size_t element_size, bool is_single,
                  Location where) {
  std::size_t size = size_not_written;
  require_success(query.ask(0, nullptr, &size), query.call, where);
  require_form(size != size_not_written, "the answer's size is returned", {}, where);
  require_form(is_single ? size == element_size : size % element_size == 0,
               "the answer has the size of its type",
               {{"size", Value::of(size)}, {"size of the type", Value::of(element_size)}}, where);
  t.expect_status(query.ask(0, nullptr, nullptr), {CL_SUCCESS}, query.call + " without outputs",
                  where);

  HostBytes roomy(size + 16, poison_patterns[0]);
  std::size_t size_with_room = size_not_written;
  require_success(query.ask(roomy.size(), roomy.data(), &size_with_room),
                  query.call + " with spare room", where);
  roomy.expect_guards(t, where);
  t.expect_equal(size_with_room, size, {"the size of an answer that has spare room"}, where);
  if (size == 0) return {};

  HostBytes short_of_room(size - 1, poison_patterns[0]);
  t.expect_status(query.ask(short_of_room.size(), short_of_room.data(), nullptr),
                  {CL_INVALID_VALUE}, query.call + " with too little room", where);
  short_of_room.expect_guards(t, where);

  HostBytes exact(size, poison_patterns[1]);
  require_success(query.ask(size, exact.data(), nullptr), query.call + " with exact room", where);
  exact.expect_guards(t, where);
  return exact.copy();
}

std::string query_text(Test& t, const Query& query, Location where) {
  const Bytes bytes = query_bytes(t, query, 1, false, where);
  t.expect(!bytes.empty() && bytes.back() == 0, "a string's size includes its terminating zero",
           {{"size", Value::of(bytes.size())}}, where);
  return {bytes.begin(), std::ranges::find(bytes, 0)};
}

bool expect_refused(Test& t, const Query& query, const std::vector<cl_int>& allowed,
                    Location where) {
  HostBytes room(1024, poison_patterns[0]);
  return t.expect_status(query.ask(room.size(), room.data(), nullptr), allowed, query.call, where);
}

Bytes device_bytes(cl_device_id device, cl_device_info name) {
  return answer_to(UTEST_QUERY(clGetDeviceInfo, device, name), "clGetDeviceInfo");
}

std::string device_text(cl_device_id device, cl_device_info name) {
  return as_text(device_bytes(device, name));
}

std::string platform_text(cl_platform_id platform, cl_platform_info name) {
  return as_text(answer_to(UTEST_QUERY(clGetPlatformInfo, platform, name), "clGetPlatformInfo"));
}

Names names_in(const std::string& text, char separator) {
  const std::vector<std::string> names = split(text, {&separator, 1});
  return {names.begin(), names.end()};
}

}  // namespace utest

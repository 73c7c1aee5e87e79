#include "tools/layer/scored_fault.hpp"

#include <cinttypes>
#include <cstdio>
#include <cstring>

#include "utest/harness/digest.hpp"

namespace utest::layer {
namespace {

std::vector<ScoredFault>& registered() {
  static std::vector<ScoredFault> faults;
  return faults;
}

}  // namespace

std::string ScoredFault::group() const {
  return {name, std::strcspn(name, ".")};
}

std::string ScoredFault::description() const {
  const std::string subject = change.subject;
  switch (change.kind) {
    case Change::Kind::before_call:
      return "before " + subject + ", if " + change.condition + ": " + change.code;
    case Change::Kind::after_call:
      return "after " + subject + ", if " + change.condition + ": " + change.code;
    case Change::Kind::overload:
      return subject + " { " + change.code + " }";
    case Change::Kind::prelude:
      return change.code;
    case Change::Kind::rewrite:
      break;
  }
  return "in sources, /" + subject + "/ becomes '" + change.code + "'";
}

std::string ScoredFault::condition_key() const {
  const std::string moment = change.kind == Change::Kind::before_call ? "before " : "after ";
  return digest_text(moment + change.subject + ' ' + change.condition);
}

const std::vector<ScoredFault>& scored_faults() {
  return registered();
}

FaultSet::FaultSet(const char* set, std::initializer_list<FaultRow> rows) {
  for (const FaultRow& row : rows)
    registered().push_back({row, set});
}

std::string digest_text(std::string_view text) {
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016" PRIx64, digest_of(text));
  return digits;
}

}  // namespace utest::layer

#include "tools/layer/source_faults.hpp"

#include <functional>

namespace utest::layer {
namespace {

void change_sources(cl_icd_dispatch& table, std::function<void(std::string&)> how) {
  static std::function<void(std::string&)> change;
  change = std::move(how);
  table.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char** pieces,
                                       const std::size_t* lengths, cl_int* status) {
    std::string source;
    for (cl_uint piece = 0; piece < count; ++piece) {
      const bool has_length = lengths != nullptr && lengths[piece] != 0;
      source += has_length ? std::string(pieces[piece], lengths[piece]) : pieces[piece];
    }
    change(source);
    const char* text = source.c_str();
    return driver.clCreateProgramWithSource(context, 1, &text, nullptr, status);
  };
}

}  // namespace

void add_prelude(cl_icd_dispatch& table, std::string text) {
  change_sources(table, [text](std::string& source) { source.insert(0, text + "\n"); });
}

void replace_in_source(cl_icd_dispatch& table, std::string old_text, std::string new_text) {
  change_sources(table, [old_text, new_text](std::string& source) {
    for (std::size_t found = source.find(old_text); found != std::string::npos;
         found = source.find(old_text, found + new_text.size())) {
      source.replace(found, old_text.size(), new_text);
    }
  });
}

}  // namespace utest::layer

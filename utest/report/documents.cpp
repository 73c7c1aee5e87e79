#include "utest/report/documents.hpp"

#include "utest/harness/output_file.hpp"

namespace utest {

void write_documents(const Results& results, const std::filesystem::path& folder) {
  write_file(folder / junit_file_name, junit_xml(results));
  write_file(folder / html_file_name, html_report(results, folder));
}

}  // namespace utest

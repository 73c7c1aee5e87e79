#include <csignal>
#include <iostream>
#include <map>

#include "tools/apply/commands.hpp"
#include "utest/harness/execution.hpp"
#include "utest/report/explain.hpp"
#include "utest/report/printable.hpp"
#include "utest/report/results.hpp"
#include "utest/runner/protocol.hpp"
#include "utest/runner/worker_main.hpp"

namespace {

using namespace utest;

void run(const apply::Request& request) {
  const std::map<std::string, void (*)(const apply::Request&)> commands = {
      {"box_filter", apply::apply_box_filter},       {"convolve", apply::apply_convolve},
      {"nv12_to_bgr24", apply::apply_nv12_to_bgr24}, {"skip_check", apply::apply_skip_check},
      {"vta_core", apply::apply_vta_core},
  };
  // A closed pipe or a full file is then a failed write, with a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  commands.at(request.workload)(request);
}

int complain(std::string_view message, ExitStatus status) {
  std::cerr << "utest_apply: " << indented(printable(message), "");
  return status;
}

int device_failed() {
  const Finding finding = finding_for_current_exception();
  return complain(explain({&finding, 1}),
                  finding.kind == FindingKind::out_of_resources ? exit_cannot_run : exit_news);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc == 2 && argv[1] == worker_argument) return worker_main();
    if (const auto request = apply::parse_request(argc, argv)) run(*request);
    return exit_success;
  } catch (const Skip& lack) {
    return complain(std::string("this device will not do: the job ") + lack.what(),
                    exit_cannot_run);
  } catch (const Failure&) {
    return device_failed();
  } catch (const cl::Error&) {
    return device_failed();
  } catch (const std::bad_alloc&) {
    return complain("there is not enough memory for this job", exit_cannot_run);
  } catch (const std::exception& error) {
    return complain(error.what(), exit_cannot_run);
  }
}

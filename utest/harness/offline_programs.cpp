#include "utest/harness/offline_programs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "utest/harness/build.hpp"
#include "utest/harness/digest.hpp"
#include "utest/harness/input_file.hpp"
#include "utest/harness/output_file.hpp"

namespace utest {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_binary_mebibytes = 1024;

/// Since the digest covers the text, a binary of an older kernel is never taken for the new one.
std::string stem_of(const Source& source) {
  std::string name = fs::path(source.name).stem().string().substr(0, 64);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return fmt::format("{}-{:016x}", name, digest_of(source.options + '\n' + source.text));
}

std::optional<cl::Program> load(Device& device, const Source& source, const fs::path& folder) {
  const std::string stem = folder / stem_of(source);
  if (fs::exists(stem + ".spv")) {
    return build_from_il(device, {stem + ".spv", source.text, source.options},
                         InputFile(stem + ".spv").read_all(max_binary_mebibytes));
  }
  if (!fs::exists(stem + ".bin")) return std::nullopt;
  return build_from_binary(device, {stem + ".bin", source.text, source.options},
                           InputFile(stem + ".bin").read_all(max_binary_mebibytes));
}

void export_source(const Source& source, const fs::path& folder) {
  const std::string stem = folder / stem_of(source);
  write_file(stem + ".cl", source.text);
  write_file(stem + ".options", source.options + '\n');
}

cl::Program compile_and_export(Device& device, const Source& source, const fs::path& folder) {
  cl::Program program = build_from_source(device, source);
  const fs::path path = folder / (stem_of(source) + ".bin");
  // The one that is there may have taken an offline compiler hours.
  if (fs::exists(path)) return program;
  const Bytes binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
  if (!binary.empty()) write_file(path, binary);
  return program;
}

}  // namespace

Device::Builder offline_builder(const TestSettings& settings) {
  if (settings.programs.empty() && settings.export_programs.empty()) return nullptr;
  return [programs = settings.programs, exported = settings.export_programs](Device& device,
                                                                             const Source& source) {
    if (!exported.empty()) export_source(source, exported);
    if (programs.empty() && device.capabilities().compiler)
      return compile_and_export(device, source, exported);

    // A test may ask for its next program only once it has had this one, so an export uses what
    // is already compiled.
    if (auto program = load(device, source, programs.empty() ? exported : programs))
      return *program;
    if (!exported.empty()) throw Skip("needs its exported program to be compiled");
    throw Failure(
        {.kind = FindingKind::missing_program, .subject = fs::path(programs) / stem_of(source)});
  };
}

}  // namespace utest

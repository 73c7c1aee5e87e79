#include "utest/harness/build_id.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>

#include <cstring>
#include <span>

namespace utest {
namespace {

struct Search {
  const std::string& path;
  std::string build_id;
};

/// A segment of notes holds headers, each followed by a name and a value padded to 4 bytes.
std::string find_in_notes(std::span<const unsigned char> notes) {
  const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
  ElfW(Nhdr) header{};
  while (notes.size() >= sizeof header) {
    std::memcpy(&header, notes.data(), sizeof header);
    const std::size_t value_start = sizeof header + padded(header.n_namesz);
    const std::size_t end = value_start + padded(header.n_descsz);
    if (end > notes.size()) break;
    if (header.n_type == NT_GNU_BUILD_ID) {
      return fmt::format("{:02x}", fmt::join(notes.subspan(value_start, header.n_descsz), ""));
    }
    notes = notes.subspan(end);
  }
  return "";
}

int visit_library(dl_phdr_info* library, std::size_t /*size*/, void* data) {
  auto& search = *static_cast<Search*>(data);
  if (search.path != library->dlpi_name) return 0;
  for (const ElfW(Phdr) & segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE || !search.build_id.empty()) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as integers.
    const auto* start = reinterpret_cast<unsigned char*>(library->dlpi_addr + segment.p_vaddr);
    search.build_id = find_in_notes({start, segment.p_memsz});
  }
  return 1;
}

}  // namespace

std::string build_id_of(const std::string& path) {
  Search search{path, ""};
  dl_iterate_phdr(visit_library, &search);
  return search.build_id;
}

}  // namespace utest

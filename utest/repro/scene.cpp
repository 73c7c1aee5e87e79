#include "utest/repro/scene.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <functional>
#include <span>

#include "utest/harness/digest.hpp"
#include "utest/repro/c_text.hpp"

namespace utest::repro {
namespace {

Output output_of(const Area& area) {
  return {.pointer = area.rows ? fmt::format("gather_rows({})", area.rows->in_c) : area.name,
          .variables = {area.name},
          .address = area.rows ? 0 : area.address,
          .size = area.size,
          .step = area.step,
          .judged = Judged::memory,
          .content = area.content(),
          .depends_on_order = true};
}

struct Run {
  std::size_t first;
  std::size_t end;
};

/// Bytes that stayed as they were may be a faulty driver's, and a replay must not put them there.
/// Yet a write may leave a byte unchanged: by chance, or as a zero in memory that was still blank.
std::vector<Run> written_runs(const Bytes& before, const Bytes& after) {
  const bool was_blank = std::ranges::count(before, 0) == std::ssize(before);
  if (was_blank) return {{0, after.size()}};
  constexpr std::size_t longest_chance = 3;
  std::vector<Run> runs;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (before[i] == after[i]) continue;
    if (runs.empty() || i - runs.back().end > longest_chance) runs.push_back({i, i});
    runs.back().end = i + 1;
  }
  return runs;
}

}  // namespace

Bytes peek(Word address, std::size_t size) {
  // The kernel reports a bad address where a copy of our own would crash.
  static const Descriptor relay(memfd_create("peek", MFD_CLOEXEC));
  const ssize_t count =
      pwrite(relay.get(), reinterpret_cast<const void*>(address),  // NOLINT(*-int-to-ptr)
             std::min(size, max_data_bytes), 0);
  Bytes bytes(std::max<ssize_t>(count, 0));
  if (pread(relay.get(), bytes.data(), bytes.size(), 0) != count) bytes.clear();
  return bytes;
}

Bytes Area::content() const {
  if (is_on_device || size > max_data_bytes) return {};
  if (!rows) return peek(address, size);
  Bytes packed;
  for (std::size_t slice = 0; slice < rows->extent[2]; ++slice) {
    for (std::size_t row = 0; row < rows->extent[1]; ++row) {
      const Bytes bytes =
          peek(address + slice * rows->slice_pitch + row * rows->row_pitch, rows->extent[0]);
      packed.insert(packed.end(), bytes.begin(), bytes.end());
    }
  }
  return packed;
}

std::string Scene::new_name(const std::string& stem) {
  return fmt::format("{}_{}", stem, ++names_given_[stem]);
}

Object* Scene::object(Word handle) {
  const auto found = objects.find(handle);
  return found == objects.end() ? nullptr : &found->second;
}

Area* Scene::area_at(Word address) {
  const auto found = std::find_if(areas.rbegin(), areas.rend(), [&](const Area& area) {
    return address >= area.address && address - area.address < std::max<std::size_t>(area.size, 1);
  });
  return found == areas.rend() ? nullptr : &*found;
}

std::string Scene::save(std::span<const std::uint8_t> content, const std::string& stem,
                        std::string_view extension, Strings& files) {
  const std::string_view text(reinterpret_cast<const char*>(content.data()), content.size());
  std::string& name = saved_[{digest_of(text), text.size()}];
  if (name.empty()) {
    name = new_name(stem).append(extension);
    saved_bytes_ += text.size();
    const bool is_saved = !is_full() && (std::ofstream(folder_ / name) << text).flush().good();
    if (!is_saved) saved_bytes_ += max_recorded_bytes;
  }
  files.push_back(name);
  return name;
}

std::string Scene::data(std::span<const std::uint8_t> content, Strings& files) {
  constexpr std::size_t largest_vector = 128;
  if (content.empty()) return "host_memory(0, 0)";
  if (content.size() <= largest_vector) return bytes_literal(content);
  return fmt::format("file_content(\"{}\")", save(content, "data", ".bin", files));
}

std::string Scene::store(const std::string& target, std::span<const std::uint8_t> content,
                         Step& step) {
  if (std::ranges::count(content, content.front()) == std::ssize(content))
    return fmt::format("memset({}, {:#04x}, {});", target, content.front(), content.size());
  return fmt::format("memcpy({}, {}, {});", target, data(content, step.files), content.size());
}

std::vector<Step> Scene::host_writes() {
  std::vector<Step> steps;
  for (Area& area : areas) {
    // A running command may change shared memory, but not what is mapped.
    if (!is_quiet_ && !area.is_mapping) continue;
    Bytes now = area.content();
    if (now == area.shadow || now.size() != area.shadow.size()) continue;
    Step& step = steps.emplace_back(
        Step{.purpose = Purpose::transfer, .uses = {area.name}, .changes = {area.name}});
    constexpr std::size_t max_runs = 256;
    const std::vector<Run> runs = written_runs(area.shadow, now);
    if (area.rows) {
      step.setup = {fmt::format("scatter_rows({}, {});", area.rows->in_c, data(now, step.files))};
    } else if (runs.size() > max_runs) {
      step.setup = {store(area.name, now, step)};
      step.caveat = "the test's writes to shared memory are too scattered";
    } else {
      for (const auto& [first, end] : runs) {
        step.setup.push_back(
            store(first == 0 ? area.name : fmt::format("{} + {}", area.name, first),
                  std::span(now).subspan(first, end - first), step));
      }
    }
    for (std::size_t offset = 0; offset + sizeof(Word) <= now.size(); offset += sizeof(Word)) {
      Word word = 0;
      std::memcpy(&word, &now[offset], sizeof word);
      if (area_at(word) != nullptr) step.caveat = "the test keeps pointers in shared memory";
    }
    const auto overlaps = [&](const Area& other) {
      return &other != &area && other.is_mapping && area.is_mapping && !area.rows &&
             other.address < area.address + area.size && area.address < other.address + other.size;
    };
    if (std::ranges::any_of(areas, overlaps)) step.caveat = "the driver's mappings overlap";
    area.shadow = std::move(now);
  }
  return steps;
}

void Scene::note_wait() {
  is_quiet_ = true;
  for (Area& area : areas)
    area.shadow = area.content();
}

void Scene::add(Output output) {
  constexpr std::size_t max_outputs = 256;
  output_bytes_ += output.content.size();
  outputs_.push_front(std::move(output));
  while (outputs_.size() > max_outputs || output_bytes_ > max_data_bytes) {
    output_bytes_ -= outputs_.back().content.size();
    outputs_.pop_back();
  }
}

void Scene::remove_area(const std::function<bool(const Area&)>& is_meant, std::size_t step) {
  const auto found = std::find_if(areas.rbegin(), areas.rend(), is_meant);
  if (found == areas.rend()) return;
  Output last = output_of(*found);
  last.position = step;
  add(std::move(last));
  areas.erase(std::next(found).base());
}

std::vector<Output> Scene::outputs() const {
  std::vector<Output> all(outputs_.begin(), outputs_.end());
  for (Output& output : all) {
    if (output.content.empty()) output.content = peek(output.address, output.size);
  }
  for (const Area& area : areas)
    all.push_back(output_of(area));
  std::ranges::stable_sort(all, std::greater(), &Output::step);
  return all;
}

}  // namespace utest::repro

// What a recording knows of the test's objects and of the host's memory, by their names in C.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "utest/harness/door.hpp"
#include "utest/repro/trace.hpp"
#include "utest/value.hpp"

namespace utest::repro {

using door::Word;
using Triple = std::array<std::size_t, 3>;

/// As many of the bytes as can be read: tests pass bad pointers and sizes on purpose.
Bytes peek(Word address, std::size_t size);

/// Zeros stand for the values that cannot be read.
template <class T>
std::vector<T> peek_values(Word address, std::size_t count) {
  const Bytes bytes = peek(address, count * sizeof(T));
  std::vector<T> values(count);
  std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(values.data()));
  return values;
}

struct Object {
  std::string name{};
  std::string kind{};
  int references = 1;
  bool is_read_only = false;
  std::size_t element_size = 0;  ///< Of an image.
  bool is_1d_array = false;
  /// Of a kernel: for each argument, the name of its setting and then the variables in it.
  std::map<std::size_t, Strings> arguments{};
};

/// The rows of a mapped image, whose pitches each driver chooses.
struct Rows {
  Triple extent{};  ///< Bytes in a row, rows in a slice, and slices.
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
  std::string in_c{};  ///< A `struct rows`.
};

/// Memory that the host and the driver share for longer than a call.
struct Area {
  std::string name{};
  Word address = 0;
  std::size_t size = 0;
  std::size_t step = 0;
  Word owner = 0;  ///< The memory object that keeps it, if any.
  bool is_mapping = false;
  bool is_on_device = false;
  std::optional<Rows> rows{};
  Bytes shadow{};  ///< Its content when the driver last had a turn.

  [[nodiscard]] Bytes content() const;
};

/// Bytes that the driver gave the host.
struct Output {
  std::string pointer{};  ///< In C.
  Strings variables{};
  Word address = 0;
  std::size_t size = 0;
  std::size_t step = 0;
  Judged judged = Judged::answer;
  Bytes content{};
  /// Where a check of it belongs. Without one, the command may still run, and a check comes last.
  std::optional<std::size_t> position{};
  bool depends_on_order = false;
};

class Scene {
 public:
  explicit Scene(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// "buffer_1", then "buffer_2".
  std::string new_name(const std::string& stem);
  [[nodiscard]] std::size_t count_of(const std::string& stem) { return names_given_[stem]; }
  Object* object(Word handle);
  /// The latest that holds the address.
  Area* area_at(Word address);

  /// Returns the file's name, and adds it to `files`. Equal contents share one.
  std::string save(std::span<const std::uint8_t> content, const std::string& stem,
                   std::string_view extension, Strings& files);
  /// An expression for these bytes: a literal if they are few, else the content of a file.
  std::string data(std::span<const std::uint8_t> content, Strings& files);
  /// A statement that puts them at `target`.
  std::string store(const std::string& target, std::span<const std::uint8_t> content, Step& step);
  [[nodiscard]] bool is_full() const { return saved_bytes_ > max_recorded_bytes; }

  /// What the host has written into areas since the driver's last turn.
  std::vector<Step> host_writes();
  /// The host has waited for the driver, so what has changed until now is the driver's work.
  void note_wait();
  void note_command() { is_quiet_ = false; }

  void add(Output output);
  /// Takes the area away. A copy of its content can still be judged, before the step `step`.
  void remove_area(const std::function<bool(const Area&)>& is_meant, std::size_t step);
  /// With the areas, and the latest first.
  [[nodiscard]] std::vector<Output> outputs() const;

  std::unordered_map<Word, Object> objects;
  std::vector<Area> areas;
  std::map<Word, std::string> callbacks;    ///< By their user data.
  std::map<Word, std::string> sync_points;  ///< By their value.
  std::map<Bytes, std::string> binaries;    ///< Of programs, which differ from driver to driver.
  std::map<std::uint32_t, Word> limits;     ///< Of the device, by the name of their query.
  std::uint32_t command_buffer_version = 0;

 private:
  std::filesystem::path folder_;
  std::map<std::string, std::size_t> names_given_;
  std::map<std::pair<std::uint64_t, std::size_t>, std::string> saved_;
  std::size_t saved_bytes_ = 0;
  std::deque<Output> outputs_;
  std::size_t output_bytes_ = 0;
  bool is_quiet_ = true;  ///< No command has been enqueued since the last wait.
};

}  // namespace utest::repro

// Finds the bytes that a check judged among those that the driver gave, and writes the check as C.
// Each function returns nothing where it cannot be sure.
#pragma once

#include <span>

#include "utest/harness/evidence.hpp"
#include "utest/repro/scene.hpp"

namespace utest::repro {

class Linker {
 public:
  /// `now` is the number of steps so far. Answers from before the step `recent` are too old to be
  /// recognised by a single value.
  Linker(Scene& scene, std::size_t now, std::size_t recent)
      : scene_(scene), outputs_(scene.outputs()), now_(now), recent_(recent) {}

  std::optional<Check> array(Numbers actual, Numbers expected, std::optional<std::size_t> wrong);
  std::optional<Check> element(std::span<const std::byte> array, std::size_t offset,
                               const Value& actual, const evidence::Allowed& allowed);
  std::optional<Check> in_last_read(std::size_t offset, const Value& actual,
                                    const evidence::Allowed& allowed);
  /// `likely_index` tells equal elements of a read apart.
  std::optional<Check> value(const Value& actual, const evidence::Allowed& allowed,
                             std::optional<std::size_t> likely_index = std::nullopt);
  std::optional<Check> order(const Value& first, const Value& second);
  std::optional<Check> text(std::string_view actual, std::string_view expected);

  /// For a reader, where no check can be made: the places that hold the value, unless it is common.
  [[nodiscard]] Strings sightings(const Value& value) const;

 private:
  struct Place {
    const Output* output;
    std::ptrdiff_t offset;  ///< Negative for an array that starts before the output.
  };

  [[nodiscard]] std::optional<Place> place_by_address(std::span<const std::byte> array,
                                                      std::size_t offset) const;
  [[nodiscard]] std::optional<Place> place_of(std::span<const std::byte> array,
                                              std::size_t offset) const;
  [[nodiscard]] std::optional<Place> place_of(const Value& value,
                                              std::optional<std::size_t> likely_index) const;
  [[nodiscard]] Check check_of(const Output& output, std::string statement) const;
  std::optional<Check> check_at(const Place& place, const Value& actual,
                                const evidence::Allowed& allowed);

  Scene& scene_;
  std::vector<Output> outputs_;
  std::size_t now_;
  std::size_t recent_;
};

}  // namespace utest::repro

// Turns one call into a step, in two halves: before the driver gets it, and after.
#pragma once

#include <span>

#include "utest/repro/scene.hpp"
#include "utest/repro/signatures.hpp"

namespace utest::repro {

class RecordedCall {
 public:
  /// `step` has the call's number, function and refusals.
  RecordedCall(Scene& scene, Step step, std::span<const Word> words);

  void finish(Word result);
  [[nodiscard]] const Step& step() const { return step_; }

 private:
  /// A variable that the call writes to.
  struct Receiver {
    std::size_t parameter;
    std::string name;
    std::size_t size;  ///< In bytes.
  };

  // arguments.cpp
  std::string argument(std::size_t index);
  std::optional<std::string> number(std::size_t index);
  std::optional<std::string> list(std::size_t index);
  std::optional<std::string> receiver(std::size_t index);
  std::string structure(std::size_t index);
  std::string handle(Word word, std::string_view kind);
  std::string size(Word value, std::initializer_list<std::uint32_t> limits);
  std::string properties(std::size_t index);
  std::string image_description(Word address);
  std::string kernel_argument(std::size_t index);
  std::string callback_data(std::size_t index);
  [[nodiscard]] bool is_one_whole_text() const;
  std::string binary(std::size_t index, std::size_t device, bool wants_size);

  // host_pointers.cpp
  std::string memory(std::size_t index);
  std::string pointer(Word address, std::size_t size);
  std::string declare_memory(const std::string& stem, Word address, std::size_t size,
                             std::size_t alignment);
  void renew_handles(const std::string& name, Word address, std::size_t size);
  std::size_t bytes_at(std::size_t index, const std::string& rule);
  [[nodiscard]] std::size_t new_image_element_size() const;
  Rows rows_of_region(std::size_t row_pitch, std::size_t slice_pitch);

  // call.cpp
  void note_kernel_arguments();
  void note_release();
  void take_result(Word result);
  void take_object(Word handle, const std::string& name, const std::string& kind);
  void take(const Receiver& receiver);
  void take_binaries();
  void use(const std::string& variable);
  [[nodiscard]] std::optional<std::size_t> find(std::string_view kind) const;
  [[nodiscard]] Word word_of(std::string_view kind) const;
  [[nodiscard]] std::size_t count_at(std::size_t index) const;
  [[nodiscard]] bool is_mistake() const { return !step_.refusals.empty(); }
  [[nodiscard]] bool is(std::string_view prefix) const {
    return step_.function.starts_with(prefix);
  }

  Scene& scene_;
  Step step_;
  Signature signature_;
  std::vector<Word> words_;
  std::string result_name_;
  std::vector<Receiver> receivers_;
};

}  // namespace utest::repro

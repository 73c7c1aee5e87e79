#include "utest/builtins/list_run.hpp"

#include <algorithm>

namespace utest::builtins {

ListRun::ListRun(Test& t, const ref::Operation& operation, const ref::CaseList& cases, Lanes lanes)
    : t_(t),
      operation_(operation),
      lanes_(lanes),
      count_(cases.size() / operation.input_types().size()) {
  const std::size_t repeats = repeats_for(operation.widths.back());
  std::vector<std::uint8_t*> data;
  for (const ref::Operand& argument : operation.arguments) {
    data.push_back(storage_.emplace_back(repeats * count_ * bytes_per_case(argument)).data());
  }
  inputs_ = ref::columns_of(operation.arguments, data);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    inputs_[index % inputs_.size()].set(index / inputs_.size(), cases[index]);
  }
  for (Bytes& bytes : storage_) {
    const std::size_t once = bytes.size() / repeats;
    for (std::size_t copy = 1; copy < repeats; ++copy)
      std::memcpy(&bytes[copy * once], bytes.data(), once);
    arguments_.emplace_back(t.device(), Role::input, bytes.size())
        .write_bytes(std::as_bytes(std::span(bytes)));
  }
}

void ListRun::run(const BuiltinKernel& kernel, const Overload& overload, std::size_t index) {
  const std::size_t repeats = repeats_for(overload.width);
  const std::size_t total = repeats * count_;
  std::vector<RawBuffer> outputs;  // Poisoned when they are made.
  LaunchMemory memory;
  for (const RawBuffer& argument : arguments_)
    memory.arguments.push_back(argument.get());
  for (const ref::Operand& result : operation_.results) {
    memory.results.push_back(
        outputs.emplace_back(t_.device(), Role::output, total * bytes_per_case(result)).get());
  }
  if (overload.space == "global") {
    memory.scratch =
        outputs.emplace_back(t_.device(), Role::in_out, scratch_size(operation_, total)).get();
  }

  t_.run(kernel.handle(overload), kernel.prepare(overload, total / overload.width, memory), {});
  for (const RawBuffer& output : outputs)
    output.after_launch();

  std::vector<std::uint8_t*> data;
  for (std::size_t result = 0; result < operation_.results.size(); ++result) {
    Bytes& bytes = storage_.emplace_back(outputs[result].size_in_bytes());
    outputs[result].read_bytes(std::as_writable_bytes(std::span(bytes)));
    data.push_back(bytes.data());
  }
  for (std::size_t first = 0; first < total; first += count_) {
    std::vector<ref::Column> columns = ref::columns_of(operation_.results, data);
    for (ref::Column& column : columns)
      column = column.from(first);
    rows_.push_back({index, overload.width, first % overload.width, columns});
  }
}

std::span<const std::byte> ListRun::array_around(const std::uint8_t* result) const {
  return std::as_bytes(std::span(*std::ranges::find_if(storage_, [&](const Bytes& bytes) {
    return std::less_equal()(bytes.data(), result) &&
           std::less()(result, bytes.data() + bytes.size());
  })));
}

bool ListRun::looks_unwritten(std::size_t overload) const {
  const auto row = std::ranges::find(rows_, overload, &ref::ResultRow::overload);
  if (row == rows_.end() || count_ < 100) return false;
  const ref::Column& column = row->outputs[0];
  const ref::Bits poison =
      0x0101'0101'0101'0101 * ref::Bits{poison_patterns[0]} & column.type.mask();
  std::size_t poisoned = 0;
  for (std::size_t index = 0; index < count_; ++index)
    poisoned += column.get(index) == poison ? 1 : 0;
  return 2 * poisoned > count_;
}

}  // namespace utest::builtins

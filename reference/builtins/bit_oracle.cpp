#include "reference/builtins/bit_oracle.hpp"

#include <algorithm>

#include "reference/builtins/vectorised.hpp"

namespace ref {
namespace {

class BitOracle final : public Oracle {
 public:
  BitOracle(BitReference reference, std::vector<Scalar> input_types,
            std::vector<Scalar> output_types, const Arithmetic& arithmetic)
      : reference_(std::move(reference)),
        input_types_(std::move(input_types)),
        output_types_(std::move(output_types)) {
    block_.arithmetic = arithmetic;
    block_.inputs.resize(input_types_.size());
    block_.outputs.resize(output_types_.size());
    single_ = block_;
  }

  void load(std::span<const Column> inputs, std::size_t count) override {
    compute(inputs, count, block_);
  }

  void screen(std::span<const Column> outputs, Screening& screening) override {
    const std::size_t count = block_.count;
    Lanes<Bits> is_right;
    Lanes<Bits> actual;
    is_right.fill(1);
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      decode(outputs[output], count, actual);
      const Bits* expected = block_.outputs[output].data();
      const Bits* is_undefined = block_.is_undefined.data();
      const Bits mask = output_types_[output].mask();
      vectorised([&, expected, is_undefined, mask, count] {
        for (std::size_t i = 0; i < count; ++i) {
          is_right[i] &= static_cast<Bits>(actual[i] == (expected[i] & mask)) | is_undefined[i];
        }
      });
    }
    list_doubtful(is_right, count, screening);
  }

  [[nodiscard]] Judgement judge(std::span<const Bits> inputs,
                                std::span<const Bits> outputs) const override {
    const Judgement plain = judge_as_given({inputs.begin(), inputs.end()}, outputs);
    if (plain.flaw == Flaw::none || !reference_.is_arithmetic) return plain;
    for (const std::vector<Bits>& flushed :
         flushed_variants(inputs, input_types_, block_.arithmetic)) {
      if (judge_as_given(flushed, outputs).flaw == Flaw::none) return {};
    }
    return plain;
  }

 private:
  void compute(std::span<const Column> inputs, std::size_t count, BitBlock& block) const {
    block.count = count;
    block.columns = inputs;
    for (std::size_t input = 0; input < inputs.size(); ++input)
      decode(inputs[input], count, block.inputs[input]);
    reference_.compute(block);
  }

  [[nodiscard]] Judgement judge_as_given(std::vector<Bits> inputs,
                                         std::span<const Bits> outputs) const {
    std::vector<Column> columns;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      columns.push_back({input_types_[input], reinterpret_cast<std::uint8_t*>(&inputs[input])});
    }
    compute(columns, 1, single_);
    if (single_.is_undefined[0] != 0) return {.expected = outputs[0]};
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      const Scalar type = output_types_[output];
      const Bits expected = single_.outputs[output][0] & type.mask();
      const bool are_nans =
          reference_.any_nan_will_do && type.is_nan(expected) && type.is_nan(outputs[output]);
      if (outputs[output] != expected && !are_nans) return {Flaw::value, output, expected};
    }
    return {.expected = outputs[0]};
  }

  BitReference reference_;
  std::vector<Scalar> input_types_;
  std::vector<Scalar> output_types_;
  BitBlock block_;
  mutable BitBlock single_;
};

std::array<Scalar, 4> four_types(const Operation& operation) {
  std::array<Scalar, 4> types{u8, u8, u8, u8};
  std::ranges::transform(operation.arguments, types.begin(), &Operand::type);
  return types;
}

}  // namespace

void set_oracle(Operation& operation, const BitReference& reference) {
  operation.make_oracle = [reference, inputs = operation.input_types(),
                           outputs = operation.output_types()](const Arithmetic& arithmetic) {
    return std::make_unique<BitOracle>(reference, inputs, outputs, arithmetic);
  };
}

BitReference IntegerFunction::reference_for(const Operation& operation, Scalar type) const {
  return {[loop = loop_, type, types = four_types(operation)](BitBlock& block) {
    loop(block, type, types);
  }};
}

CaseChange IntegerDomain::change_for(const Operation& operation, Scalar type) const {
  if (!loop_) return {};
  return [loop = loop_, type, types = four_types(operation)](const CaseTable& cases) {
    loop(cases, type, types);
  };
}

}  // namespace ref

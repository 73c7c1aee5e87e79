#include "reference/vta/simulator.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <sstream>
#include <vector>

namespace ref::vta {
namespace {

using Inputs = std::array<std::int8_t, lanes>;
using Weights = std::array<Inputs, lanes>;
using Sums = std::array<std::int32_t, lanes>;

[[noreturn]] void refuse(const auto&... reason) {
  std::ostringstream text;
  (text << ... << reason);
  throw InvalidProgram(text.str());
}

/// An on-chip memory, whose elements are undefined until they are written.
template <class Element>
class Sram {
 public:
  Sram(const char* name, std::size_t depth) : name_(name), elements_(depth) {}

  void write(std::uint64_t index, const Element& value) { slot(index) = value; }
  Element& read(std::uint64_t index) {
    std::optional<Element>& element = slot(index);
    if (!element) refuse(name_, "[", index, "] is read before it is written");
    return *element;
  }

 private:
  std::optional<Element>& slot(std::uint64_t index) {
    if (index < elements_.size()) return elements_[index];
    refuse(name_, "[", index, "] is outside its ", elements_.size(), " elements");
  }

  const char* name_;
  std::vector<std::optional<Element>> elements_;
};

bool has_pads(const Transfer& transfer) {
  return transfer.top + transfer.bottom + transfer.left + transfer.right != 0;
}

void refuse_if(bool condition, const char* reason) {
  if (condition) refuse(reason);
}

class Machine {
 public:
  explicit Machine(std::span<std::uint8_t> arena) : arena_(arena) {}

  /// Element `index` of the arena, taken as an array of `Element`.
  template <class Element>
  Element fetch(std::uint64_t index) const {
    Element element;
    std::memcpy(&element, place_of(index, sizeof element), sizeof element);
    return element;
  }

  void operator()(const Finish& /*finish*/) {}

  void operator()(const Transfer& transfer) {
    count_steps(transfer.y_size);
    if (transfer.opcode == Opcode::store) return store(transfer);
    refuse_if(transfer.type == MemoryType::out, "OUT cannot be loaded");
    refuse_if(transfer.type != MemoryType::inp && has_pads(transfer), "only INP may have pads");
    refuse_if(transfer.type == MemoryType::uop && transfer.y_size != 1, "UOP needs a y_size of 1");
    if (transfer.type == MemoryType::uop) load<std::uint32_t>(transfer, uop_);
    if (transfer.type == MemoryType::wgt) load<Weights>(transfer, wgt_);
    if (transfer.type == MemoryType::inp) load<Inputs>(transfer, inp_);
    if (transfer.type == MemoryType::acc) load<Sums>(transfer, acc_);
    if (transfer.type == MemoryType::acc8) load<Inputs>(transfer, acc_);
  }

  void operator()(const Gemm& gemm) {
    for_each_step(gemm.loops, gemm.wgt_out, gemm.wgt_in, [&](MicroOp at) {
      if (gemm.reset) return acc_.write(at.dst, {});
      const Inputs& inputs = inp_.read(at.src);
      const Weights& weights = wgt_.read(at.wgt);
      Sums& sums = acc_.read(at.dst);
      for (std::size_t j = 0; j < lanes; ++j) {
        std::int32_t product = 0;
        for (std::size_t k = 0; k < lanes; ++k)
          product += inputs[k] * weights[j][k];
        sums[j] = apply(AluOp::add, sums[j], product);
      }
    });
  }

  void operator()(const Alu& alu) {
    Sums immediate{};
    immediate.fill(alu.imm);
    for_each_step(alu.loops, 0, 0, [&](MicroOp at) {
      const Sums operands = alu.use_imm ? immediate : acc_.read(at.src);
      Sums& sums = acc_.read(at.dst);
      for (std::size_t j = 0; j < lanes; ++j)
        sums[j] = apply(alu.op, sums[j], operands[j]);
    });
  }

 private:
  [[nodiscard]] std::uint8_t* place_of(std::uint64_t index, std::size_t size) const {
    if (index < arena_.size() / size) return &arena_[index * size];
    refuse("the ", size, " bytes at ", index * size, " are outside the arena of ", arena_.size(),
           " bytes");
  }

  void count_steps(std::uint64_t count) {
    steps_ += count;
    if (steps_ > max_steps) refuse("it passes the limit of ", max_steps, " steps");
  }

  template <class Stored, class Element>
  void load(const Transfer& transfer, Sram<Element>& sram) {
    const std::uint64_t width = transfer.left + transfer.x_size + transfer.right;
    const std::uint64_t height = transfer.top + transfer.y_size + transfer.bottom;
    for (std::uint64_t i = 0; i < width * height; ++i)
      sram.write(transfer.sram + i, {});
    for (std::uint64_t y = 0; y < transfer.y_size; ++y) {
      for (std::uint64_t x = 0; x < transfer.x_size; ++x) {
        const auto stored = fetch<Stored>(transfer.dram + y * transfer.stride + x);
        Element& element =
            sram.read(transfer.sram + (transfer.top + y) * width + transfer.left + x);
        if constexpr (std::is_same_v<Stored, Element>) {
          element = stored;
        } else {
          std::ranges::copy(stored, element.begin());
        }
      }
    }
  }

  void store(const Transfer& transfer) {
    refuse_if(transfer.type != MemoryType::out, "only OUT can be stored");
    refuse_if(has_pads(transfer), "a STORE may have no pads");
    for (std::uint64_t y = 0; y < transfer.y_size; ++y) {
      for (std::uint64_t x = 0; x < transfer.x_size; ++x) {
        const Sums& sums = acc_.read(transfer.sram + y * transfer.x_size + x);
        std::uint8_t* bytes = place_of(transfer.dram + y * transfer.stride + x, lanes);
        for (std::size_t j = 0; j < lanes; ++j)
          bytes[j] = static_cast<std::uint8_t>(sums[j]);
      }
    }
  }

  /// Calls `step` with each micro-op's indices, moved on by the two loops.
  void for_each_step(const Loops& loops, std::uint32_t wgt_out, std::uint32_t wgt_in, auto step) {
    if (loops.uop_end <= loops.uop_begin) return;
    count_steps(std::uint64_t{loops.iter_out} * loops.iter_in * (loops.uop_end - loops.uop_begin));
    for (std::uint32_t o = 0; o < loops.iter_out; ++o) {
      for (std::uint32_t i = 0; i < loops.iter_in; ++i) {
        for (std::uint32_t u = loops.uop_begin; u < loops.uop_end; ++u) {
          const MicroOp uop = decode(uop_.read(u));
          step(MicroOp{uop.dst + o * loops.dst_out + i * loops.dst_in,
                       uop.src + o * loops.src_out + i * loops.src_in,
                       uop.wgt + o * wgt_out + i * wgt_in});
        }
      }
    }
  }

  std::span<std::uint8_t> arena_;
  std::uint64_t steps_ = 0;
  Sram<std::uint32_t> uop_{"uop", uop_depth};
  Sram<Weights> wgt_{"wgt", wgt_depth};
  Sram<Inputs> inp_{"inp", inp_depth};
  Sram<Sums> acc_{"acc", acc_depth};
};

}  // namespace

std::int32_t apply(AluOp op, std::int32_t a, std::int32_t b) {
  const auto left = static_cast<std::uint32_t>(a);
  const auto right = static_cast<std::uint32_t>(b);
  switch (op) {
    case AluOp::min:
      return std::min(a, b);
    case AluOp::max:
      return std::max(a, b);
    case AluOp::add:
      return static_cast<std::int32_t>(left + right);
    case AluOp::shr:
      return b >= 0 ? a >> (b & 31) : static_cast<std::int32_t>(left << (-right & 31));
    case AluOp::mul:
      return static_cast<std::int32_t>(left * right);
  }
  throw InvalidProgram("the ALU op is unknown");
}

void simulate(std::span<std::uint8_t> arena, Program program) {
  if (program.offset % sizeof(Words) != 0) {
    refuse("the offset ", program.offset, " is no multiple of 16");
  }
  Machine machine(arena);
  for (std::size_t index = 0; index < program.count; ++index) {
    try {
      const Instruction instruction =
          decode(machine.fetch<Words>(program.offset / sizeof(Words) + index));
      if (std::holds_alternative<Finish>(instruction)) return;
      std::visit(machine, instruction);
    } catch (const InvalidProgram& error) {
      refuse("instruction ", index, ", at byte ", program.offset + index * sizeof(Words), ": ",
             error.what());
    }
  }
}

}  // namespace ref::vta

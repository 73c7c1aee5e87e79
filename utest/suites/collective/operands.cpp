#include "utest/suites/collective/operands.hpp"

#include <algorithm>
#include <bit>

namespace utest::collective {
namespace {

using model::Action;
using model::Member;
using model::Operator;
using ref::Bits;
using ref::Scalar;

/// The two counts have no common factor, so that every pattern meets every mask.
constexpr std::size_t pattern_count = 8;
constexpr std::size_t mask_count = 7;

bool is_active(std::size_t mask, std::size_t id, std::size_t size, Random& random) {
  switch (mask) {
    case 0:
      return random.next() % 2 == 0;
    case 1:
      return id % 2 == 1;
    case 2:
      return id != 0;
    case 3:
      return id + 1 == size;
    case 4:
      return id < size / 2;
    case 5:
      return random.next() % 4 == 0;
    default:
      return true;
  }
}

/// Makes the values of the calling members of one team.
class Values {
 public:
  Values(Scalar type, std::size_t count, std::size_t team_number, Random& random)
      : type_(type),
        count_(count),
        pattern_(team_number % pattern_count),
        true_is_1_(team_number / pattern_count % 2 == 1),
        random_(random) {}

  /// Any value, except those that a device may change in passing: NaNs and subnormals.
  Bits any() {
    Bits value = random_.next() & type_.mask();
    if (!type_.is_float()) return value;
    const Bits exponent = value & type_.infinity();
    if (exponent == 0 || exponent == type_.infinity()) value ^= type_.sign_bit() >> 1;
    return value;
  }

  std::vector<Bits> for_call(const model::Call& call) {
    if (call.action == Action::all_equal) return nearly_equal();
    if (call.action == Action::ballot || model::is_logical(call.op)) return predicates();
    switch (call.op) {
      case Operator::add:
        return type_.is_signed ? addends() : arbitrary();
      case Operator::mul:
        return type_.is_signed ? factors() : odd_numbers();
      case Operator::min:
      case Operator::max:
        return comparands();
      case Operator::bitwise_and:
        return single_bits(type_.mask());
      case Operator::bitwise_or:
        return single_bits(0);
      default:
        return arbitrary();
    }
  }

 private:
  Bits below(Bits end) { return random_.next() % end; }

  std::vector<Bits> generated(const std::function<Bits()>& next) {
    std::vector<Bits> values(count_);
    std::ranges::generate(values, next);
    return values;
  }

  std::vector<Bits> shuffled(std::vector<Bits> values) {
    for (std::size_t end = values.size(); end > 1; --end)
      std::swap(values[end - 1], values[below(end)]);
    return values;
  }

  /// Where a lone different value goes.
  std::size_t odd_one_out() {
    const std::size_t choice = below(3);
    return choice == 0 ? 0 : choice == 1 ? count_ - 1 : below(count_);
  }

  /// Every whole number up to this magnitude is a value of the signed type.
  [[nodiscard]] Bits exact_limit() const {
    return type_.is_float() ? Bits{1} << type_.precision : Bits(type_.most());
  }

  [[nodiscard]] Bits signed_value(bool negative, Bits magnitude, double scale = 1) const {
    if (!type_.is_float()) return (negative ? -magnitude : magnitude) & type_.mask();
    const double value = static_cast<double>(magnitude) * scale;
    return ref::from_double(type_, negative && magnitude != 0 ? -value : value);
  }

  std::vector<Bits> arbitrary() {
    return generated([&] { return any(); });
  }

  /// An unsigned product wraps round, and even factors would soon make it 0.
  std::vector<Bits> odd_numbers() {
    std::vector<Bits> values = generated([&] { return any() | 1; });
    if (pattern_ % 2 == 1) values[odd_one_out()] ^= 1;
    return values;
  }

  /// The positive ones and the negative ones each add up to no more than the limit.
  std::vector<Bits> addends() {
    std::array<Bits, 2> left{exact_limit(), exact_limit()};
    const Bits share = std::max<Bits>(exact_limit() / count_, 2);
    const double scale = Scalar::power_of_two(-static_cast<int>(below(8)));
    return shuffled(generated([&] {
      const bool negative = pattern_ == 1 || (pattern_ != 0 && below(2) == 0);
      const Bits magnitude = std::min(1 + below(share), left[negative]);
      left[negative] -= magnitude;
      return signed_value(negative, magnitude, scale);
    }));
  }

  /// Their magnitudes multiply to no more than the limit.
  std::vector<Bits> factors() {
    Bits left = exact_limit();
    const Bits largest = pattern_ % 2 == 0 ? 4 : Bits{1} << (std::bit_width(left) / 2);
    return shuffled(generated([&] {
      const Bits magnitude = 1 + below(std::min(left, largest));
      left /= magnitude;
      return signed_value(below(2) == 0, magnitude);
    }));
  }

  std::vector<Bits> comparands() {
    const Bits common = any();
    const Bits low_half = type_.mask() >> (type_.bits / 2);
    std::vector<Bits> values = generated([&] {
      switch (pattern_) {
        case 1:
          return any() | type_.sign_bit();  // Either sign alone shows a wrong start value.
        case 2:
          return any() & ~type_.sign_bit();
        case 3:
          return common ^ (random_.next() & low_half);
        default:
          return any();
      }
    });
    if (pattern_ == 4 || pattern_ == 5) {
      // Every member then changes the result of a scan, and the last one that of a reduction.
      std::ranges::sort(values, {}, [&](Bits value) { return ref::to_double(type_, value); });
      if (pattern_ == 5) std::ranges::reverse(values);
    }
    if (pattern_ == 6) {
      values[odd_one_out()] = ref::from_double(type_, type_.is_float() ? type_.largest() : 0x1p64);
      values[odd_one_out()] =
          ref::from_double(type_, type_.is_float() ? -type_.largest() : -0x1p64);
    }
    return values;
  }

  /// Few enough bits differ from `background` that the result keeps some of it.
  std::vector<Bits> single_bits(Bits background) {
    return generated([&] {
      const bool differs = below(count_) < Bits(type_.bits / 2);
      return differs ? background ^ (Bits{1} << below(type_.bits)) : background;
    });
  }

  /// Any value but 0: a negative one, one whose low half is 0, or a single bit.
  Bits unusual_truth(std::size_t kind) {
    const int half = type_.bits / 2;
    if (kind == 0) return any() | type_.sign_bit();
    if (kind == 1) return Bits{1} << (half + below(half));
    return Bits{1} << below(type_.bits);
  }

  /// True is 1 in half of the teams. In the others, a lone true value is of each kind in turn.
  std::vector<Bits> predicates() {
    const auto truth = [&](bool is_true) -> Bits {
      if (!is_true) return 0;
      if (true_is_1_) return 1;
      return unusual_truth(pattern_ == 3 ? 0 : pattern_ == 5 ? 1 : below(3));
    };
    if (pattern_ >= 6) return generated([&] { return truth(below(2) == 0); });
    const bool mostly = pattern_ % 2 == 0;
    std::vector<Bits> values = generated([&] { return truth(mostly); });
    if (pattern_ >= 2) values[odd_one_out()] = truth(!mostly);
    return values;
  }

  std::vector<Bits> nearly_equal() {
    if (type_.is_float() && pattern_ == 6) {
      return generated([&] { return below(2) * type_.sign_bit(); });  // Both zeros are equal.
    }
    if (type_.is_float() && pattern_ == 7) {
      return generated([&] { return type_.infinity() | type_.quiet_bit(); });  // NaNs are not.
    }
    std::vector<Bits> values(count_, any());
    const int fraction_bits = type_.is_float() ? type_.precision - 1 : type_.bits;
    if (pattern_ == 1) values[odd_one_out()] ^= 1;
    if (pattern_ == 3) values[odd_one_out()] ^= type_.sign_bit();
    if (pattern_ == 5) values[odd_one_out()] ^= Bits{1} << below(fraction_bits);
    return values;
  }

  Scalar type_;
  std::size_t count_;
  std::size_t pattern_;
  bool true_is_1_;
  Random& random_;
};

/// Bits beyond the sub-group stay set at random, since they must not count.
void shape_bit_fields(model::Team& team, Action action, std::size_t pattern, Random& random) {
  for (Member& member : team.members) {
    if (pattern == 1) std::fill_n(member.value.begin(), 4, ref::u32.mask());
    if (pattern == 2 || pattern == 3) {
      const std::size_t only = random.next() % team.max_size;
      for (std::size_t bit = 0; bit < team.max_size; ++bit)
        member.value[bit / 32] &= ~(Bits{1} << (bit % 32));
      member.value[only / 32] |= Bits{1} << (only % 32);
    }
    if (action == Action::inverse_ballot || pattern % 2 == 0) member.value = team.members[0].value;
  }
}

void choose_indices(model::Team& team, const model::Call& call,
                    const std::vector<std::size_t>& callers, std::size_t pattern, Random& random) {
  const auto give_all = [&](std::size_t index) {
    for (Member& member : team.members)
      member.index = index;
  };
  const std::size_t size = team.members.size();
  if (call.action == Action::broadcast) {
    const std::size_t any = callers[random.next() % callers.size()];
    give_all(pattern == 0 ? callers.back() : pattern == 1 ? callers.front() : any);
  } else if (call.action == Action::rotate) {
    give_all(pattern == 0 ? 1 : random.next() % (2 * team.max_size));
  } else if (call.action == Action::bit_extract) {
    for (Member& member : team.members)
      member.index = random.next() % size;
  } else if (pattern % 4 == 1) {
    give_all(random.next() % size);  // The usual way to shuffle, with some undefined results.
  } else {
    const bool has_pair =
        call.action == Action::shuffle_up_pair || call.action == Action::shuffle_down_pair;
    const std::size_t end = has_pair ? 2 * team.max_size : std::bit_ceil(size);
    for (const std::size_t id : callers) {
      for (int attempt = 0; attempt < 4; ++attempt) {
        team.members[id].index = random.next() % end;
        if (model::moved_value(call, team, id) != nullptr) break;
        team.members[id].index = 0;
      }
    }
  }
}

}  // namespace

Bits uniform_value(const Function& function, std::size_t group) {
  if (model::is_logical(function.op) || function.action == Action::ballot) return group % 2;
  constexpr std::uint32_t scrambler = 0x9E37'79B9;
  return static_cast<std::uint32_t>((group + 1) * scrambler);
}

model::Team make_team(const Overload& overload, const Roster& roster, std::size_t number,
                      bool diverge, Random& random) {
  const std::size_t size = roster.items.size();
  const std::size_t pattern = number % pattern_count;
  const model::Call call = overload.call();
  const std::size_t width = overload.argument().width;

  model::Team team{.max_size = roster.max_size, .members = std::vector<Member>(size)};
  std::vector<std::size_t> callers;
  for (std::size_t id = 0; id < size; ++id) {
    team.members[id].active = !diverge || is_active(number % mask_count, id, size, random);
    if (team.members[id].active) callers.push_back(id);
  }

  // What the other members hold would change the result, if it were counted.
  Values values(call.type, callers.size(), number, random);
  const bool is_predicate = model::is_logical(call.op);
  for (Member& member : team.members) {
    for (std::size_t component = 0; component < width; ++component) {
      member.value[component] = is_predicate ? random.next() % 2 : values.any();
      member.second_value[component] = values.any();
    }
  }
  if (callers.empty()) return team;

  if (model::reads_bit_field(call.action)) {
    shape_bit_fields(team, call.action, pattern, random);
  } else if (!model::moves_value(call.action)) {
    const std::vector<Bits> chosen = values.for_call(call);
    for (std::size_t i = 0; i < callers.size(); ++i)
      team.members[callers[i]].value[0] = chosen[i];
  }
  if (model::moves_value(call.action) || call.action == Action::bit_extract) {
    choose_indices(team, call, callers, pattern, random);
  }
  const Function& function = overload.function();
  for (Member& member : team.members) {
    if (function.operands == Operands::constant_index) member.index = constant_index;
    if (function.operands == Operands::uniform_value) {
      member.value[0] = uniform_value(function, roster.group);
    }
  }
  return team;
}

}  // namespace utest::collective

// Runs a case's model on the host, as a launch of work-groups whose members meet at barriers.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/language/case_common.h"

namespace utest::language {

using Word = std::uint32_t;

inline constexpr std::size_t groups_per_launch = 2;

/// The arguments of one launch. kernels/language/case_prelude.clh says what each is for.
struct Launch {
  Word members = 0;
  Word slots = 0;
  Word turn = 0;
  Word u = 0;
  Word v = 0;
  std::vector<Word> table{};
  std::vector<Word> in{};
  std::vector<Word> data{};
  std::vector<Word> out{};
};

/// The text that gives a result.
struct Origin {
  std::string_view expression{};
  int line = 0;
};

/// What a model sees of its launch.
struct WorkItem {
  Launch* launch = nullptr;
  Word group = 0;
  Word me = 0;
  Word* cells = nullptr;
  std::size_t words_put = 0;

  [[nodiscard]] std::size_t global_id() const { return group * launch->members + me; }
  /// Where the rows of this work-group start, in `in` and in `data`.
  [[nodiscard]] std::size_t group_start() const { return std::size_t{group} * MAX_MEMBERS * ROW; }
  [[nodiscard]] const Word* in() const { return &launch->in[group_start() + me * ROW]; }

  /// Writes the work-item's next result.
  void put(Word value, const Origin& origin);
  /// Writes the low `size` bytes of `bits` at `offset` bytes into the work-item's results.
  void store(std::size_t offset, std::uint64_t bits, std::size_t size, const Origin& origin) const;
};

using Model = std::function<void(WorkItem&)>;

/// For a running model: its work-item, and a wait for the other members of its group.
WorkItem& this_item();
void wait_for_group();

/// What the launch must leave in memory.
Launch outcome_of(const Model& model, Launch launch);

/// What writes `launch.out[index]`. It is empty if nothing should.
Origin origin_of(const Model& model, const Launch& launch, std::size_t index);

}  // namespace utest::language

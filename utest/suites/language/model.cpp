// Each member of a group is a coroutine. They take turns, each running to its next barrier.
#include "utest/suites/language/model.hpp"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <optional>
#include <stdexcept>

namespace utest::language {
namespace {

constexpr std::size_t stack_size = 64 * 1024;

struct Member {
  WorkItem item;
  bool has_ended;
  ucontext_t context;
  std::array<char, stack_size> stack;
};

/// Kernel text has no parameter through which a barrier or a result could find this.
struct Scheduler {
  const Model* model = nullptr;
  Member* current = nullptr;
  ucontext_t context{};
  bool has_overflowed = false;
  std::optional<std::size_t> watched_index{};
  Origin watched_origin{};
} scheduler;

void run_member() {
  (*scheduler.model)(scheduler.current->item);
  scheduler.current->has_ended = true;
}

void start(Member& member, const WorkItem& item) {
  member.item = item;
  member.has_ended = false;
  getcontext(&member.context);
  member.context.uc_stack.ss_sp = member.stack.data();
  member.context.uc_stack.ss_size = member.stack.size();
  member.context.uc_link = &scheduler.context;
  makecontext(&member.context, run_member, 0);
}

void resume(Member& member) {
  scheduler.current = &member;
  swapcontext(&scheduler.context, &member.context);
}

void run_group(Launch& launch, Word group) {
  static const auto storage = std::make_unique_for_overwrite<Member[]>(MAX_MEMBERS);
  const std::span members(storage.get(), launch.members);
  std::vector<Word> cells(CELLS);
  for (Word me = 0; me < launch.members; ++me)
    start(members[me], {.launch = &launch, .group = group, .me = me, .cells = cells.data()});

  std::size_t ended = 0;
  while (ended == 0) {
    std::ranges::for_each(members, resume);
    ended = std::ranges::count(members, true, &Member::has_ended);
  }
  if (ended != members.size())
    throw std::logic_error("the case has a barrier that only some work-items reach");
  if (scheduler.has_overflowed) throw std::logic_error("the case has more results than slots");
}

Launch run(const Model& model, Launch launch, std::optional<std::size_t> watched_index) {
  scheduler = {.model = &model, .watched_index = watched_index};
  for (Word group = 0; group < groups_per_launch; ++group)
    run_group(launch, group);
  return launch;
}

}  // namespace

void WorkItem::put(Word value, const Origin& origin) {
  store(words_put++ * sizeof value, value, sizeof value, origin);
}

void WorkItem::store(std::size_t offset, std::uint64_t bits, std::size_t size,
                     const Origin& origin) const {
  if (offset + size > launch->slots * sizeof(Word)) {
    scheduler.has_overflowed = true;  // An exception cannot leave a coroutine.
    return;
  }
  const std::size_t first = global_id() * launch->slots * sizeof(Word) + offset;
  std::memcpy(reinterpret_cast<char*>(launch->out.data()) + first, &bits, size);
  if (scheduler.watched_index == first / sizeof(Word) ||
      scheduler.watched_index == (first + size - 1) / sizeof(Word)) {
    scheduler.watched_origin = origin;
  }
}

WorkItem& this_item() {
  return scheduler.current->item;
}

void wait_for_group() {
  swapcontext(&scheduler.current->context, &scheduler.context);
}

Launch outcome_of(const Model& model, Launch launch) {
  return run(model, std::move(launch), std::nullopt);
}

Origin origin_of(const Model& model, const Launch& launch, std::size_t index) {
  run(model, launch, index);
  return scheduler.watched_origin;
}

}  // namespace utest::language

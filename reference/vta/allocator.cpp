#include "reference/vta/allocator.hpp"

#include <stdexcept>
#include <string>

namespace ref::vta {

std::size_t Allocator::allocate(std::size_t size) {
  if (size == 0) throw std::invalid_argument("an allocation needs a size");
  const std::size_t units = (size - 1) / alignment + 1;
  for (auto& [offset, chunk] : chunks_) {
    if (!chunk.is_free || chunk.size / alignment < units) continue;
    const std::size_t taken = units * alignment;
    if (chunk.size > taken) chunks_[offset + taken] = {chunk.size - taken, true};
    chunk = {taken, false};
    return offset;
  }
  throw std::length_error("the arena has no room for " + std::to_string(size) + " bytes");
}

void Allocator::free(std::size_t offset) {
  const auto chunk = chunks_.find(offset);
  if (chunk == chunks_.end() || chunk->second.is_free) {
    throw std::invalid_argument("nothing is allocated at " + std::to_string(offset));
  }
  chunk->second.is_free = true;
  const auto merge_with_next = [&](auto first) {
    const auto next = std::next(first);
    if (next == chunks_.end() || !first->second.is_free || !next->second.is_free) return;
    first->second.size += next->second.size;
    chunks_.erase(next);
  };
  merge_with_next(chunk);
  if (chunk != chunks_.begin()) merge_with_next(std::prev(chunk));
}

}  // namespace ref::vta

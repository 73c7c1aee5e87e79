#include "reference/fuzz/memory.hpp"

#include <algorithm>
#include <cstring>

namespace ref::fuzz {
namespace {

/// A pointer is stored as the three numbers of an Address.
std::size_t lane_size(const Type& type) {
  return type.points_into ? sizeof(Bits) : type.scalar.size();
}

Value unpacked(const std::uint8_t* bytes, const Type& type) {
  Value value{};
  const std::size_t step = lane_size(type);
  for (std::size_t lane = 0, lanes = type.size() / step; lane < lanes; ++lane)
    std::memcpy(&value[lane], bytes + lane * step, step);
  return value;
}

void pack(const Value& value, const Type& type, std::uint8_t* bytes) {
  const std::size_t step = lane_size(type);
  for (std::size_t lane = 0, lanes = type.size() / step; lane < lanes; ++lane)
    std::memcpy(bytes + lane * step, &value[lane], step);
}

}  // namespace

void Memory::pass_barrier(Bits fences) {
  if ((fences & local_fence) != 0) ++local_interval_;
  if ((fences & global_fence) != 0) ++global_interval_;
}

void Memory::create(Bits variable, const Type& type, Space space) {
  if (variable >= objects_.size()) objects_.resize(variable + 1);
  Object& object = objects_[variable];
  object.space = space;
  object.size = type.size();
  const std::size_t total = object.size * (space == Space::private_memory ? group_size_ : 1);
  object.bytes.assign(total, 0);
  object.is_set.assign(total, 0);
  object.history.assign(space == Space::local || space == Space::global ? total : 0, {});
}

void Memory::preset(Address at, const Type& type, const Value& value) {
  pack(value, type, write(at, type.size()));
}

Words Memory::words_of(Bits variable) const {
  const std::vector<std::uint8_t>& bytes = objects_[variable].bytes;
  Words words(bytes.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

Address Memory::address_of(Bits variable, std::size_t item) const {
  const Object& object = objects_.at(variable);
  return {variable, object.space == Space::private_memory ? item * object.size : 0};
}

Value Memory::load(Address at, const Type& type, std::size_t item) {
  return unpacked(read(at, type.size(), item), type);
}

void Memory::store(Address at, const Type& type, const Value& value, std::size_t item) {
  note_access(at, type.size(), item, true);
  preset(at, type, value);
}

void Memory::copy(Address to, Address from, const Type& type, std::size_t item) {
  const std::uint8_t* source = read(from, type.size(), item);
  note_access(to, type.size(), item, true);
  std::memmove(write(to, type.size()), source, type.size());
}

void Memory::update_atomically(Address at, const Primitive& how, const Value& operand,
                               std::size_t item) {
  const Type& type = how.result;
  note_access(at, type.size(), item, true, &how);
  const Object& object = objects_[at.variable];
  if (object.is_set[at.offset] == 0) throw Undefined{"a read of an uninitialised value"};
  const std::array operands{unpacked(&object.bytes[at.offset], type), operand};
  preset(at, type, how.apply(operands).value());
}

const std::uint8_t* Memory::read(Address at, std::size_t size, std::size_t item) {
  note_access(at, size, item, false);
  const Object& object = objects_[at.variable];
  if (std::memchr(&object.is_set[at.offset], 0, size) != nullptr)
    throw Undefined{"a read of an uninitialised value"};
  return &object.bytes[at.offset];
}

std::uint8_t* Memory::write(Address at, std::size_t size) {
  Object& object = objects_[at.variable];
  std::fill_n(&object.is_set[at.offset], size, 1);
  return &object.bytes[at.offset];
}

void Memory::note_access(Address at, std::size_t size, std::size_t item, bool writes,
                         const Primitive* atomic) {
  Object& object = objects_[at.variable];
  if (object.history.empty()) return;
  const Visit now{group_, static_cast<int>(item),
                  object.space == Space::local ? local_interval_ : global_interval_};
  // No barrier orders the accesses of two groups.
  const auto is_unordered = [&](const Visit& visit) {
    if (visit.group == nobody) return false;
    return visit.group != now.group || (visit.item != now.item && visit.interval == now.interval);
  };
  const auto merge = [](Visit& latest, const Visit& visit) {
    if (latest.group != nobody && latest.group != visit.group) {
      latest.group = several;
    } else if (latest.group == nobody || latest.interval < visit.interval) {
      latest = visit;
    } else if (latest.interval == visit.interval && latest.item != visit.item) {
      latest.item = several;
    }
  };
  for (History& byte : std::span(object.history).subspan(at.offset, size)) {
    const bool commutes = atomic != nullptr && atomic == byte.atomic;
    if ((is_unordered(byte.write) && !commutes) || (writes && is_unordered(byte.read)))
      throw Undefined{"a data race"};
    // Later atomics commute with this one, but must still come after the write before it.
    if (atomic != nullptr && !commutes && byte.write.group != nobody) merge(byte.read, byte.write);
    merge(writes ? byte.write : byte.read, now);
    if (writes) byte.atomic = atomic;
  }
}

}  // namespace ref::fuzz

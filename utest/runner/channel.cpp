#include "utest/runner/channel.hpp"

#include <sys/socket.h>

#include <array>
#include <stdexcept>

namespace utest {
namespace {

using Length = std::uint32_t;
constexpr Length max_message_size = 128 << 20;

}  // namespace

void Channel::send(std::span<const std::uint8_t> message) const {
  const auto length = static_cast<Length>(message.size());
  Bytes frame(sizeof length + length);
  std::memcpy(frame.data(), &length, sizeof length);
  std::memcpy(frame.data() + sizeof length, message.data(), length);
  for (std::span rest(frame); !rest.empty();) {
    const ssize_t count = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) rest = rest.subspan(count);
  }
}

bool Channel::receive() {
  std::array<std::uint8_t, 1 << 16> block;
  const ssize_t count = read(socket_.get(), block.data(), block.size());
  if (count <= 0) return count < 0 && errno == EINTR;
  received_.erase(received_.begin(), received_.begin() + static_cast<std::ptrdiff_t>(taken_));
  taken_ = 0;
  received_.insert(received_.end(), block.begin(), block.begin() + count);
  return true;
}

std::optional<Bytes> Channel::take_message() {
  const std::span waiting = std::span(received_).subspan(taken_);
  Length length = 0;
  if (waiting.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, waiting.data(), sizeof length);
  if (length > max_message_size) throw std::length_error("a message is too long");
  if (waiting.size() < sizeof length + length) return std::nullopt;
  taken_ += sizeof length + length;
  const std::span message = waiting.subspan(sizeof length, length);
  return Bytes(message.begin(), message.end());
}

}  // namespace utest

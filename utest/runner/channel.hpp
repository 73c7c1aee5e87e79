#pragma once

#include <optional>
#include <span>

#include "utest/harness/descriptor.hpp"
#include "utest/value.hpp"

namespace utest {

/// Whole messages over a stream socket. Each is sent after its length.
class Channel {
 public:
  explicit Channel(Descriptor socket = {}) : socket_(std::move(socket)) {}

  [[nodiscard]] int descriptor() const { return socket_.get(); }

  /// Does nothing if the other side has gone, which the next `receive` tells.
  void send(std::span<const std::uint8_t> message) const;
  /// Waits until there is something to read, and stores it. False at the end of the stream.
  bool receive();
  /// The next message, if all of it has been received. Throws std::length_error on nonsense.
  std::optional<Bytes> take_message();

 private:
  Descriptor socket_;
  Bytes received_;
  std::size_t taken_ = 0;
};

}  // namespace utest

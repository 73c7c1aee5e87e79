#pragma once

#include <sys/mman.h>

#include <atomic>

#include "utest/harness/descriptor.hpp"
#include "utest/harness/door.hpp"

namespace utest {

/// The OpenCL call that a worker is making, in memory that outlives the worker.
class CurrentCall {
 public:
  using Slot = std::atomic<door::Entry>;

  /// `memory` is a file that both processes map.
  explicit CurrentCall(const Descriptor& memory) {
    checked(ftruncate(memory.get(), sizeof(Slot)), "ftruncate");
    void* address =
        mmap(nullptr, sizeof(Slot), PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
    checked(address == MAP_FAILED ? -1 : 0, "mmap");
    slot_ = static_cast<Slot*>(address);
    *slot_ = door::Entry::none;
  }
  CurrentCall(const CurrentCall&) = delete;
  CurrentCall& operator=(const CurrentCall&) = delete;
  ~CurrentCall() { munmap(slot_, sizeof(Slot)); }

  [[nodiscard]] Slot* slot() const { return slot_; }

 private:
  Slot* slot_;
};

}  // namespace utest

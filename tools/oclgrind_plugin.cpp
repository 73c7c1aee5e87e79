// An Oclgrind plugin that makes all global memory count as initialised. Oclgrind 21.10 keeps only
// the host's last write to a buffer in mind, and loses that too unless it starts at offset 0.
// tools/check-kernels builds and loads it.
#include <oclgrind/Context.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>

#include <map>
#include <memory>
#include <mutex>
#include <set>

namespace {

using oclgrind::Context;
using oclgrind::Memory;

class InitialisedBuffers : public oclgrind::Plugin {
 public:
  using Plugin::Plugin;

  void memoryAllocated(const Memory* memory, size_t address, size_t /*size*/,
                       cl_mem_flags /*flags*/, const uint8_t* /*data*/) override {
    note_change(memory, address);
  }

  void hostMemoryStore(const Memory* memory, size_t address, size_t /*size*/,
                       const uint8_t* /*data*/) override {
    note_change(memory, address);
  }

  void memoryMap(const Memory* memory, size_t address, size_t /*offset*/, size_t /*size*/,
                 cl_map_flags /*flags*/) override {
    note_change(memory, address);
  }

  /// To Oclgrind, a buffer that was mapped whole for writing is initialised.
  void kernelBegin(const oclgrind::KernelInvocation* /*launch*/) override {
    const Memory* memory = m_context->getGlobalMemory();
    for (const size_t start : changed_buffers_) {
      if (!memory->isAddressValid(start)) continue;  // It has been released.
      m_context->notifyMemoryMap(memory, start, 0, memory->getBuffer(start)->size, CL_MAP_WRITE);
      m_context->notifyMemoryUnmap(memory, start, memory->getPointer(start));
    }
    changed_buffers_.clear();
  }

 private:
  void note_change(const Memory* memory, size_t address) {
    if (memory->getAddressSpace() != oclgrind::AddrSpaceGlobal) return;
    changed_buffers_.insert(address - memory->extractOffset(address));
  }

  std::set<size_t> changed_buffers_;
};

std::mutex plugins_mutex;
std::map<const Context*, std::unique_ptr<InitialisedBuffers>> plugins;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): Oclgrind looks these names up.
extern "C" void initializePlugins(Context* context) {
  const std::scoped_lock lock(plugins_mutex);
  plugins[context] = std::make_unique<InitialisedBuffers>(context);
  context->registerPlugin(plugins[context].get());
}

extern "C" void releasePlugins(Context* context) {
  const std::scoped_lock lock(plugins_mutex);
  context->unregisterPlugin(plugins[context].get());
  plugins.erase(context);
}
// NOLINTEND(readability-identifier-naming)

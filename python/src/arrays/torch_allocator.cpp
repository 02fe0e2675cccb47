// The C functions of PyTorch's pluggable allocator. It calls them on any thread, with or without
// the GIL, and turns what they throw into a RuntimeError.

#include <map>
#include <mutex>
#include <unordered_map>

#include "bindings.hpp"
#include "cistern/memory/pool.hpp"

namespace cistern::python {
namespace {

class TorchAllocator {
 public:
  /// Never destroyed, since tensors are freed until the process ends.
  static TorchAllocator& instance() {
    static auto* const allocator = new TorchAllocator;
    return *allocator;
  }

  void serve_from(const Pool& pool) {
    const std::lock_guard lock(mutex_);
    pools_.insert_or_assign(pool.device().index(), pool.share());
  }

  void* allocate(std::size_t size_bytes, int gpu, void* stream) {
    if (size_bytes == 0) return nullptr;
    const std::lock_guard lock(mutex_);
    const auto pool = pools_.find(gpu);
    if (pool == pools_.end()) {
      throw Unavailable("allocate: PyTorch wants memory of cuda:", gpu,
                        "; give cistern.set_torch_allocator a pool for that GPU too");
    }
    try {
      auto block =
          pool->second.allocate<std::byte>(size_bytes, wrapper(pool->second.device(), stream));
      void* address = block.data();
      blocks_.emplace(address, std::move(block));
      return address;
    } catch (const OutOfMemory& error) {
      throw OutOfMemory("CUDA out of memory. ", error.what());  // Programs look for these words.
    }
  }

  void release(void* address) {
    const std::lock_guard lock(mutex_);
    blocks_.erase(address);
  }

  /// PyTorch also reports memory that it has not allocated, such as a DLPack tensor's.
  void note_use(void* address, void* stream) {
    const std::lock_guard lock(mutex_);
    const auto block = blocks_.find(address);
    if (block != blocks_.end())
      block->second.used_on(wrapper(block->second.location().device, stream));
  }

 private:
  /// PyTorch never destroys a stream.
  StreamRef wrapper(Device gpu, void* stream) {
    const std::pair key(gpu.index(), stream);
    auto found = streams_.find(key);
    if (found == streams_.end()) found = streams_.emplace(key, Stream::wrap(gpu, stream)).first;
    return found->second;
  }

  std::mutex mutex_;
  std::map<int, Pool> pools_;
  std::map<std::pair<int, void*>, Stream> streams_;
  std::unordered_map<void*, Buffer<std::byte>> blocks_;
};

}  // namespace

extern "C" {

NB_EXPORT void* cistern_torch_allocate(std::size_t size_bytes, int gpu, void* stream) {
  return TorchAllocator::instance().allocate(size_bytes, gpu, stream);
}

NB_EXPORT void cistern_torch_release(void* address, std::size_t /*size_bytes*/, int /*gpu*/,
                                     void* /*stream*/) {
  TorchAllocator::instance().release(address);
}

NB_EXPORT void cistern_torch_record_stream(void* address, void* stream) {
  TorchAllocator::instance().note_use(address, stream);
}

/// A captured graph would go on using blocks that the pool has lent to others. The arguments, which
/// differ between versions, are the caller's to clean up.
NB_EXPORT void cistern_torch_begin_capture() {
  throw InvalidState(
      "capture: PyTorch cannot capture a CUDA graph while Cistern is its allocator; ",
      "leave out cistern.set_torch_allocator, or the capture");
}
}

void bind_torch_allocator(nb::module_& module) {
  module.def("_serve_torch_from",
             [](const Pool& pool) { TorchAllocator::instance().serve_from(pool); });
}

}  // namespace cistern::python

#include "core/backend.hpp"

#include <new>
#include <system_error>

#include "cistern/core/error.hpp"
#include "core/cpu/cpu_stream.hpp"
#include "os/cpu_model.hpp"
#include "os/pages.hpp"

namespace cistern::detail {
namespace {

/// From this size up, memory is mapped: it gets huge pages, and costs nothing until touched.
constexpr std::size_t kMappedBytes = std::size_t{4} << 20;

class CpuBackend final : public Backend {
 public:
  int device_count() override { return 1; }
  std::optional<std::string> obstacle(int /*index*/) override { return std::nullopt; }
  std::string model(Device /*device*/) override { return os::cpu_model(); }

  std::shared_ptr<StreamState> make_stream(Device /*device*/) override {
    try {
      return make_cpu_stream(std::make_shared<Worker>());
    } catch (const std::system_error& error) {
      throw OutOfMemory("stream: its thread cannot start (", error.what(),
                        "); use inline_stream()");
    }
  }

  std::shared_ptr<StreamState> wrap_stream(Device /*device*/, void* /*native*/) override {
    throw InvalidArgument("wrap: the CPU has no native streams; create a Stream instead");
  }

  void* allocate(Device /*device*/, std::size_t size_bytes) override {
    if (size_bytes >= kMappedBytes) return os::map_pages(size_bytes);
    return ::operator new(size_bytes, std::align_val_t(kAlignmentBytes), std::nothrow);
  }

  void deallocate(Device /*device*/, void* data, std::size_t size_bytes) noexcept override {
    if (size_bytes >= kMappedBytes) return os::unmap_pages(data, size_bytes);
    ::operator delete(data, std::align_val_t(kAlignmentBytes));
  }
};

}  // namespace

Backend& cpu_backend() {
  static auto* const backend = new CpuBackend;  // Never destroyed: static buffers use it at exit.
  return *backend;
}

}  // namespace cistern::detail

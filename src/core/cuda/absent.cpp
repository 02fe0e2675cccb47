// Stands in for the CUDA backend in a build without it.

#include "cistern/core/error.hpp"
#include "core/backend.hpp"

namespace cistern::detail {
namespace {

constexpr const char* kRemedy =
    "this build has no CUDA backend; install the CUDA toolkit (12.6 or newer) and build again, or "
    "use the CPU";

class AbsentBackend final : public Backend {
 public:
  int device_count() override { return 0; }
  std::optional<std::string> obstacle(int /*index*/) override { return kRemedy; }
  std::string model(Device /*device*/) override { throw Unavailable(kRemedy); }

  std::shared_ptr<StreamState> make_stream(Device /*device*/) override {
    throw Unavailable(kRemedy);
  }

  std::shared_ptr<StreamState> wrap_stream(Device /*device*/, void* /*native*/) override {
    throw Unavailable(kRemedy);
  }

  void* allocate(Device /*device*/, std::size_t /*size_bytes*/) override {
    throw Unavailable("pinned memory: ", kRemedy);
  }

  void deallocate(Device /*device*/, void* /*data*/, std::size_t /*size_bytes*/) noexcept override {
  }
};

}  // namespace

Backend& cuda_backend() {
  static AbsentBackend backend;
  return backend;
}

}  // namespace cistern::detail

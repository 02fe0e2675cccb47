#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "cistern/memory/copy.hpp"
#include "cistern/memory/pool.hpp"

namespace cistern::test {

/// A fixture that runs each test on the CPU and on CUDA, and skips visibly without a GPU. Derive a
/// suite from it, or alias it, and name the suite in `CISTERN_ON_EVERY_BACKEND`.
class EveryBackend : public testing::TestWithParam<DeviceKind> {
 protected:
  void SetUp() override;

  Device device() const { return stream().device(); }
  bool on_gpu() const { return GetParam() != DeviceKind::Cpu; }
  StreamRef stream() const { return stream_.value(); }
  Pool& pool() { return pool_.value(); }

  /// A copy of `values` in the device's memory.
  template <class T>
  Buffer<T> to_device(const std::vector<T>& values) {
    Buffer<T> buffer = pool().allocate<T>(values.size(), stream());
    copy(host_view(values), buffer.view(), stream());
    stream().wait();
    return buffer;
  }

  /// What `view` holds once the stream has run.
  template <class T>
  std::vector<std::remove_const_t<T>> to_host(View<T> view) {
    std::vector<std::remove_const_t<T>> values(view.size());
    copy(view, host_view(values), stream());
    stream().wait();
    return values;
  }

  template <class T>
  std::vector<T> to_host(const Buffer<T>& buffer) {
    return to_host(buffer.view());
  }

 private:
  std::optional<Stream> stream_;
  std::optional<Pool> pool_;
};

/// False for Vulkan under Wine. A test that needs it then skips with `kSharesNothing`.
bool shares_memory(Device device);
inline constexpr const char* kSharesNothing = "the driver shares no memory";

class EverySharingDevice : public EveryBackend {
 protected:
  void SetUp() override;
};

std::string backend_name(const testing::TestParamInfo<DeviceKind>& info);

/// Matches a function that throws `Exception` with `text` in its message.
template <class Exception>
auto throws(const std::string& text) {
  return testing::ThrowsMessage<Exception>(testing::HasSubstr(text));
}

}  // namespace cistern::test

/// Tests are named `Suite.Test/cpu` and `Suite.Test/cuda`.
#define CISTERN_ON_EVERY_BACKEND(Suite)                                                          \
  INSTANTIATE_TEST_SUITE_P(, Suite,                                                              \
                           testing::Values(cistern::DeviceKind::Cpu, cistern::DeviceKind::Cuda), \
                           cistern::test::backend_name)

/// The same and `Suite.Test/vulkan`, for behaviour that needs no kernel.
#define CISTERN_ON_EVERY_DEVICE(Suite)                                                          \
  INSTANTIATE_TEST_SUITE_P(, Suite,                                                             \
                           testing::Values(cistern::DeviceKind::Cpu, cistern::DeviceKind::Cuda, \
                                           cistern::DeviceKind::Vulkan),                        \
                           cistern::test::backend_name)

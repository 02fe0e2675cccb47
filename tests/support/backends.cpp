#include "support/backends.hpp"

namespace cistern::test {

void EveryBackend::SetUp() {
  Device chosen = Device::cpu();
  try {
    if (on_gpu()) chosen = Device::cuda();
  } catch (const Unavailable& reason) {
    GTEST_SKIP() << reason.what();
  }
  stream_.emplace(chosen);
  pool_.emplace(chosen);
}

std::string backend_name(const testing::TestParamInfo<DeviceKind>& info) {
  return info.param == DeviceKind::Cpu ? "cpu" : "cuda";
}

}  // namespace cistern::test

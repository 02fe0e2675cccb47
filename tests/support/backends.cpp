#include "support/backends.hpp"

#include "cistern/core/allocation_errors.hpp"

namespace cistern::test {

void EveryBackend::SetUp() {
  Device chosen = Device::cpu();
  try {
    chosen = Device::parse(name(GetParam()));
  } catch (const Unavailable& reason) {
    GTEST_SKIP() << reason.what();
  }
  stream_.emplace(chosen);
  pool_.emplace(chosen);
}

bool shares_memory(Device device) try {
  return Allocation(Location(device).with_sharing(), 1).size_bytes() == 1;
} catch (const ExternalMemoryNotSupported&) {
  return false;
}

void EverySharingDevice::SetUp() {
  EveryBackend::SetUp();
  if (!IsSkipped() && !shares_memory(device())) GTEST_SKIP() << kSharesNothing;
}

std::string backend_name(const testing::TestParamInfo<DeviceKind>& info) {
  return std::string(name(info.param));
}

}  // namespace cistern::test

#pragma once

#include "channel/patterns.hpp"
#include "channel/runtime_folder.hpp"
#include "support/backends.hpp"

namespace cistern::test {

inline SenderOptions small_slots(std::size_t queue_frames = 8) {
  return {.max_frame_bytes = kSlotBytes, .queue_frames = queue_frames};
}

/// Both ends on the host, in one thread.
class HostChannel : public testing::Test {
 protected:
  const RuntimeFolder folder;
  const Device cpu = Device::cpu();
  const StreamRef stream = inline_stream();
};

/// Likewise, on each kind of device.
class DeviceChannel : public EverySharingDevice {
 protected:
  const RuntimeFolder folder;
};

}  // namespace cistern::test

#pragma once

#include "channel/pair.hpp"
#include "cistern/channel/receiver.hpp"
#include "cistern/channel/sender.hpp"

namespace cistern::bench {

/// A channel each way, with default options but for the size and the way to wait.
struct Channels {
  Channels(Pair& pair, Device device, std::size_t frame_bytes, WaitMode wait)
      : Channels(pair.next_names(), device, frame_bytes, wait) {}

  Sender sender;
  Receiver receiver;

 private:
  Channels(const Pair::Names& names, Device device, std::size_t frame_bytes, WaitMode wait)
      : sender(names.out, Location(device).with_sharing(),
               {.max_frame_bytes = frame_bytes, .wait = wait}),
        receiver(names.in, device, {.wait = wait, .allow_copy = false}) {
    sender.wait_for_receivers(1);
  }
};

/// The loan or the frame, which must be there.
template <class T>
T& required(ChannelResult<T>& result) {
  if (!result) throw IoError("a channel has stopped: ", name(result.status()));
  return *result;
}

}  // namespace cistern::bench

#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "cistern/channel/receiver.hpp"

namespace cistern::cli {

/// Zero is no limit.
struct ListenOptions {
  std::uint64_t frames = 0;
  double timeout_s = 0;
  bool drop_oldest = false;
};

/// Takes the scans of a channel, one at a time.
class Listener {
 public:
  Listener(const std::string& name, const ListenOptions& options, const Pool& pool);

  /// Calls `take` with each frame and its points, until there are enough, the stream has ended or
  /// the user interrupts, and then says which it was. An `InvalidArgument` is blamed on the frame.
  void listen(const std::function<void(const Frame&, const AnyView&)>& take);

  /// Before the one that is being taken.
  std::uint64_t frames() const { return frames_; }
  const Receiver& receiver() const { return receiver_; }

 private:
  ChannelStatus take_frames(const std::function<void(const Frame&, const AnyView&)>& take);

  std::string name_;
  ListenOptions options_;
  Receiver receiver_;
  std::uint64_t frames_ = 0;
};

}  // namespace cistern::cli

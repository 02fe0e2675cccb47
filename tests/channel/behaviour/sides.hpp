#pragma once

#include <functional>
#include <optional>

#include "channel/patterns.hpp"
#include "support/backends.hpp"

// The behaviour of a channel is tested once, as a sending and a receiving side. The program that
// links these tests defines `run_sides`: as two threads of one process, or as two ranks that play
// different hosts. Every test uses the name `kChannel`, and closes it before it ends.

namespace cistern::test {

/// What connects one side with the other.
class Setting {
 public:
  virtual ~Setting() = default;

  /// Returns when the other side has made the same call. Throws if that side has failed.
  virtual void meet() = 0;

  virtual std::optional<Cluster> cluster() const = 0;
  virtual Scope scope() const = 0;
};

using Play = std::function<void(Setting&)>;

/// Returns when both have. An exception from either fails the test.
void run_sides(const Play& sending, const Play& receiving);

/// One side's own stream and pool, and its way to the channel.
struct Side {
  Side(Setting& shared, Device device) : setting(shared), stream(device), pool(device) {}

  void meet() { setting.meet(); }
  bool remote() const { return setting.scope() == Scope::Remote; }

  SenderOptions with_cluster(SenderOptions options) const {
    options.cluster = setting.cluster();
    return options;
  }

  /// Opens the channel, and waits for the other side's receiver.
  Sender sender(const SenderOptions& options = {.max_frame_bytes = kSlotBytes}) const {
    Sender opened(kChannel, stream.device(), with_cluster(options));
    EXPECT_EQ(opened.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
    return opened;
  }

  Receiver receiver(ReceiverOptions options = {}) const {
    options.cluster = setting.cluster();
    return {kChannel, pool, options};
  }

  Setting& setting;
  Stream stream;
  Pool pool;
};

class TwoSides : public EverySharingDevice {
 protected:
  void run(const std::function<void(Side&)>& sending, const std::function<void(Side&)>& receiving) {
    const auto play = [on = device()](const std::function<void(Side&)>& part) -> Play {
      return [on, &part](Setting& setting) {
        Side side(setting, on);
        part(side);
      };
    };
    run_sides(play(sending), play(receiving));
  }
};

}  // namespace cistern::test

#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "channel/remote.hpp"

namespace cistern::detail::remote {

/// Where the hub's thread leaves what has come for one receiver, sender after sender. Its lock is
/// never held across a call to MPI, so taking never waits for a transfer.
class Tray {
 public:
  /// All from one sender. Only the tray writes to it.
  struct Batch {
    std::deque<Parcel> parcels;
    std::atomic<std::uint64_t> taken = 0;
    ChannelStatus status = ChannelStatus::Ok;  ///< Until it is finished.
    std::exception_ptr error;
  };

  explicit Tray(std::function<void()> wake) : wake_(std::move(wake)) {}

  // As an inlet's.
  bool ready() const { return ready_; }
  ChannelResult<Parcel> take();

  std::shared_ptr<Batch> begin();

  /// Drops the oldest parcel if there would be more than `most`.
  void put(Batch& batch, Parcel parcel, std::size_t most);

  void finish(Batch& batch, ChannelStatus status, std::exception_ptr error = nullptr);

  /// A batch of nothing but an error.
  void report(std::exception_ptr error) {
    finish(*begin(), ChannelStatus::SenderLost, std::move(error));
  }

 private:
  void update();

  const std::function<void()> wake_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<Batch>> batches_;
  std::atomic<bool> ready_ = false;
};

}  // namespace cistern::detail::remote

#include "channel/remote/tray.hpp"

namespace cistern::detail::remote {

void Tray::update() {
  ready_ = !batches_.empty() &&
           (!batches_.front()->parcels.empty() || batches_.front()->status != ChannelStatus::Ok);
}

ChannelResult<Parcel> Tray::take() {
  const std::lock_guard lock(mutex_);
  if (!ready_) return ChannelStatus::Timeout;
  const std::shared_ptr<Batch> batch = batches_.front();
  if (batch->parcels.empty()) {
    batches_.pop_front();
    update();
    if (batch->error) std::rethrow_exception(batch->error);
    return batch->status;
  }
  ChannelResult<Parcel> parcel = std::move(batch->parcels.front());
  batch->parcels.pop_front();
  ++batch->taken;
  update();
  return parcel;
}

std::shared_ptr<Tray::Batch> Tray::begin() {
  const std::lock_guard lock(mutex_);
  return batches_.emplace_back(std::make_shared<Batch>());
}

void Tray::put(Batch& batch, Parcel parcel, std::size_t most) {
  {
    const std::lock_guard lock(mutex_);
    batch.parcels.push_back(std::move(parcel));
    if (batch.parcels.size() > most) {
      batch.parcels[1].dropped += batch.parcels[0].dropped + 1;
      batch.parcels.pop_front();
    }
    update();
  }
  wake_();
}

void Tray::finish(Batch& batch, ChannelStatus status, std::exception_ptr error) {
  {
    const std::lock_guard lock(mutex_);
    batch.status = status;
    batch.error = std::move(error);
    update();
  }
  wake_();
}

}  // namespace cistern::detail::remote

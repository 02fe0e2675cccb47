#include "cluster/staging.hpp"

#include <algorithm>

#include "cistern/memory/copy.hpp"

namespace cistern::detail {

Buffer<std::byte> StagingPools::allocate(Device device, std::size_t size_bytes) {
  const Location location = Location::staging_for(device);
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(pools_, location, &Pool::location);
  Pool& pool = found != pools_.end() ? *found : pools_.emplace_back(location);
  return pool.allocate<std::byte>(size_bytes);
}

Stage::Stage(StagingPools& pools, Device device, std::size_t capacity_bytes)
    : size_bytes_(capacity_bytes), near_(pools.allocate(device, capacity_bytes)) {
  if (is_staged(near_.location())) plain_ = pools.allocate(Device::cpu(), capacity_bytes);
}

void Stage::download(View<const std::byte> from, StreamRef stream) {
  copy(from, near(), stream);
  copied_ = stream.mark();
  downloading_ = true;
}

void Stage::upload(View<std::byte> to, StreamRef stream) {
  if (!plain_.empty()) std::ranges::copy(bytes(), near().span().begin());
  copy(near(), to, stream);
  copied_ = stream.mark();
}

bool Stage::done() {
  if (!copied_) return true;
  if (!copied_->done()) return false;
  std::exchange(copied_, std::nullopt)->wait();
  if (downloading_ && !plain_.empty()) std::ranges::copy(near().span(), bytes().begin());
  return true;
}

}  // namespace cistern::detail

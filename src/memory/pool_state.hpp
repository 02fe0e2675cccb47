#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "cistern/memory/pool.hpp"
#include "memory/block.hpp"

namespace cistern::detail {

/// A pool's free lists. It lives while a `Pool` or a buffer of it does.
class PoolState : public std::enable_shared_from_this<PoolState> {
 public:
  PoolState(Location location, PoolOptions options) : location_(location), options_(options) {}
  PoolState(const PoolState&) = delete;
  PoolState& operator=(const PoolState&) = delete;
  ~PoolState();

  /// A block for work on `stream`, or for anyone at once if that is null.
  Allocation allocate(std::size_t size_bytes, StreamState* stream);

  std::shared_ptr<PoolState> staging();
  void trim();

  Location location() const { return location_; }
  PoolStats stats();

 private:
  class PooledBlock;

  PooledBlock* reuse(std::size_t block_bytes, StreamState* stream);
  PooledBlock* grow(std::size_t block_bytes);
  bool reserve(std::size_t block_bytes);
  void unreserve(std::size_t block_bytes);
  void give_back(PooledBlock* block) noexcept;

  const Location location_;
  const PoolOptions options_;
  std::mutex mutex_;
  std::map<std::size_t, std::vector<PooledBlock*>> free_;  // By size; the newest is last.
  PoolStats stats_;
  std::shared_ptr<PoolState> staging_;
};

}  // namespace cistern::detail

#include "cistern/memory/pool.hpp"

#include "memory/pool_state.hpp"

namespace cistern {

Pool::Pool(Location location, PoolOptions options)
    : state_(std::make_shared<detail::PoolState>(location, options)) {}

Pool::Pool(std::shared_ptr<detail::PoolState> state) : state_(std::move(state)) {}

detail::PoolState& Pool::state() const {
  if (!state_) throw InvalidState("pool: it has been moved from; use the new owner");
  return *state_;
}

Allocation Pool::allocate_bytes(std::size_t size_bytes, const StreamRef* stream) {
  if (stream == nullptr) return state().allocate(size_bytes, nullptr);
  detail::StreamState& user = detail::StreamState::of(*stream);
  user.refuse_while_recording("allocate");
  return state().allocate(size_bytes, &user);
}

Pool Pool::share() const { return Pool(state().shared_from_this()); }

Pool Pool::staging() const { return Pool(state().staging()); }

void Pool::trim() { state().trim(); }

Location Pool::location() const { return state().location(); }

PoolStats Pool::stats() const { return state().stats(); }

}  // namespace cistern

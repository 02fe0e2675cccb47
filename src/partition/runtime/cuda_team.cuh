#pragma once

#include "partition/runtime/language.hpp"

namespace cistern::okl {

/// A counter for `count` trips, with room for a stride beyond them.
CISTERN_FUNCTION unsigned counter_for(int count) { return count; }
template <class T>
CISTERN_FUNCTION std::size_t counter_for(T count) {
  return count;
}

/// The trips from `next` to before `last`, `step` apart, or what `list` has in their places.
template <class T>
struct Strides {
  using Counter = decltype(counter_for(T()));

  CISTERN_FUNCTION Strides begin() const { return *this; }
  CISTERN_FUNCTION Counter end() const { return last; }
  CISTERN_FUNCTION T operator*() const { return T(list != nullptr ? list[next] : next); }
  CISTERN_FUNCTION void operator++() { next += step; }
  CISTERN_FUNCTION bool operator!=(Counter limit) const { return next < limit; }

  Counter next, last, step;
  const unsigned* list = nullptr;
};

template <class T>
CISTERN_FUNCTION Strides<T> whole(T count) {
  return {0, counter_for(count), 1};
}

/// A thread's place in a block of `x` by `y` by `z`.
struct Lanes {
  CISTERN_FUNCTION Lanes(unsigned x, unsigned y, unsigned z)
      : size{x, y, z}, place{threadIdx.x % x, threadIdx.x / x % y, threadIdx.x / x / y % z} {}

  /// The one trip that falls to it, or none. The step lets the compiler see that there is no loop.
  template <class T>
  CISTERN_FUNCTION Strides<T> trip(int axis, T count) const {
    return {place[axis], fewer(unsigned(within(count, size[axis])), kMostLanes), kMostLanes};
  }

  const unsigned size[3];
  const unsigned place[3];
};

/// The blocks that run the same outer iterations: one alone, unless the kernel is `Wide`.
template <bool Wide>
class Team {
 public:
  CISTERN_FUNCTION explicit Team(const Plan& plan) : plan_(plan) {
    if constexpr (!Wide) return;
    if (plan.listed == 0) {
      seat_ = {blockIdx.x / plan.team_blocks, blockIdx.x % plan.team_blocks, plan.team_blocks};
    } else if (blockIdx.x < plan.seat_count) {
      seat_ = plan.seats[blockIdx.x];
    }
  }

  CISTERN_FUNCTION unsigned thread() const { return seat_.rank * blockDim.x + threadIdx.x; }
  CISTERN_FUNCTION unsigned threads() const { return seat_.blocks * blockDim.x; }
  CISTERN_FUNCTION bool leads() const { return thread() == 0; }

  /// This team's part of `count` iterations along an outer axis.
  template <class T>
  CISTERN_FUNCTION Strides<T> outer(int axis, T count) const {
    if (axis == 2) return {blockIdx.z, counter_for(count), gridDim.z};
    if (axis == 1) return {blockIdx.y, counter_for(count), gridDim.y};
    if (!Wide) return {blockIdx.x, counter_for(count), gridDim.x};
    if (plan_.listed == 0) return {seat_.iteration, counter_for(count), gridDim.x / seat_.blocks};
    require(count == plan_.listed);
    if (blockIdx.x < plan_.seat_count) return {seat_.iteration, seat_.iteration + 1, 1};
    return {blockIdx.x - plan_.seat_count, plan_.solo_count, gridDim.x - plan_.seat_count,
            plan_.solo};
  }

  /// This thread's part of `count` inner iterations, each of which gets `Width` threads.
  template <unsigned Width, class T>
  CISTERN_FUNCTION Strides<T> inner(T count) const {
    const unsigned groups = threads() / Width;
    const unsigned group = thread() / Width;
    return {group, group < groups ? counter_for(count) : 0, groups};
  }

  /// Likewise, of a loop within an iteration that has `Outer` threads.
  template <unsigned Outer, unsigned Width, class T>
  CISTERN_FUNCTION Strides<T> nested(T count) const {
    return {thread() % Outer / Width, counter_for(count), Outer / Width};
  }

  /// A team of several blocks has been launched cooperatively, so all of them are running.
  CISTERN_FUNCTION void sync() const {
    __syncthreads();
    if (!Wide || seat_.blocks == 1) return;
    if (threadIdx.x == 0) {
      // The blocks' shares add up to the top bit, which thus flips when the last has come.
      constexpr unsigned kTop = 1U << 31;
      unsigned* arrivals = plan_.arrivals + seat_.iteration;
      __threadfence();
      const unsigned before = atomicAdd(arrivals, seat_.rank == 0 ? kTop - (seat_.blocks - 1) : 1);
      while (((*static_cast<volatile unsigned*>(arrivals) ^ before) & kTop) == 0) continue;
      __threadfence();
    }
    __syncthreads();
  }

 private:
  const Plan plan_;
  Seat seat_ = {0, 0, 1};
};

}  // namespace cistern::okl

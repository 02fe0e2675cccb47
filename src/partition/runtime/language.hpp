#pragma once

#include "cistern/jit/portable.hpp"
#include "partition/runtime/plan.hpp"

// What a kernel's loops and attributes need on both backends.

namespace cistern::okl {

/// For what the host could not check, and what would otherwise hang or give a wrong result.
CISTERN_FUNCTION void require(bool holds) {
#ifdef __CUDACC__
  if (!holds) __trap();
#else
  if (!holds) __builtin_trap();
#endif
}

/// How often `for (T i = first; i < limit; i += step)` runs, or the like with `>`, `<=` or `>=`.
template <class T, bool Down = false, bool Inclusive = false, class Limit, class Step>
CISTERN_FUNCTION auto trips(T first, Limit limit, Step step) {
  static_assert(Step(0.5) == 0, "the step of an @outer or @inner loop is an integer");
  using Count = decltype(+first);
  using Common = decltype(first + limit);
  const Common low = Down ? Common(limit) : Common(first);
  const Common high = Down ? Common(first) : Common(limit);
  if (!(Inclusive ? low <= high : low < high)) return Count(0);
  require(step > 0);
  std::size_t beyond_first = 0;
  if constexpr (Common(0.5) == 0) {
    beyond_first = std::size_t(high) - std::size_t(low) - (Inclusive ? 0 : 1);
  } else {
    const double length = fmin(double(high) - double(low), 4e18);
    beyond_first = std::size_t(Inclusive ? floor(length) : ceil(length) - 1);
  }
  // A guard's limit may be out of the index's range.
  constexpr std::size_t kMost = (std::size_t(1) << (8 * sizeof(Count) - 1)) - 1;
  const std::size_t most = Count(-1) < 0 ? kMost : 2 * kMost + 1;
  return Count(beyond_first / step < most ? beyond_first / step + 1 : most);
}

/// `count`, which the host has found to be at most `lanes`.
template <class T>
CISTERN_FUNCTION T within(T count, unsigned lanes) {
  require(std::size_t(count) <= lanes);
  return count;
}

template <class T>
CISTERN_FUNCTION T fewer(T a, decltype(a) b) {
  return b < a ? b : a;
}

/// The guard of a loop with no trips may not be fit to evaluate.
template <class T, class Guard>
CISTERN_FUNCTION T guarded(T count, Guard guard) {
  return count == 0 ? count : fewer(count, guard());
}

/// A GPU has no atomics for a thread's own variables, which need none.
CISTERN_FUNCTION bool is_own([[maybe_unused]] const volatile void* place) {
#ifdef __CUDACC__
  return __isLocal((const void*)place);
#else
  return false;
#endif
}

template <class T, class Bits, class Change>
CISTERN_FUNCTION void change_bits(Bits* target, Change change) {
  for (Bits before = *static_cast<volatile Bits*>(target);;) {
    const T changed = change(__builtin_bit_cast(T, before));
#ifdef __CUDACC__
    const Bits seen = atomicCAS(target, before, __builtin_bit_cast(Bits, changed));
#else
    const Bits seen =
        __sync_val_compare_and_swap(target, before, __builtin_bit_cast(Bits, changed));
#endif
    if (seen == before) return;
    before = seen;
  }
}

/// Indivisibly replaces `target` with `change(target)`.
template <class T, class Change>
CISTERN_FUNCTION void atomic_change(T& target, Change change) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "@atomic needs a number of 32 or 64 bits");
  if (is_own(&target)) {
    target = change(target);
  } else if constexpr (sizeof(T) == 4) {
    change_bits<decltype(+target)>((unsigned*)&target, change);
  } else {
    change_bits<decltype(+target)>((unsigned long long*)&target, change);
  }
}

/// The hardware's addition gives the same only if the sum is taken in the target's type.
template <class T, class U>
constexpr bool kAddsNatively = sizeof(T) >= 4 &&
                               (U(0.5) == 0 || (T(0.5) != 0 && sizeof(U) <= sizeof(T)));

template <class T, class U>
CISTERN_FUNCTION void atomic_add(T& target, U value) {
  if constexpr (kAddsNatively<T, U>) {
    using Plain = decltype(+target);  // Not volatile.
    if (!is_own(&target)) return void(cistern::atomic_add(const_cast<Plain&>(target), value));
  }
  atomic_change(target, [&](auto old) { return old + value; });
}

template <class T, class U>
CISTERN_FUNCTION void atomic_subtract(T& target, U value) {
  okl::atomic_add(target, -decltype(target + value)(value));
}

}  // namespace cistern::okl

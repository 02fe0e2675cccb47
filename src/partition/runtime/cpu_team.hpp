#pragma once

#include <omp.h>
#include <stdio.h>

#include "partition/runtime/language.hpp"

namespace cistern::okl {

/// For `@shared` and `@exclusive`: a part of the 8 MiB that a thread usually has.
constexpr std::size_t kMostStackBytes = 2 << 20;

template <class T>
struct Share {
  T begin, end;
};

template <class T>
Share<T> whole(T count) {
  return {0, count};
}

/// The threads that run the same outer iterations: one alone, or all of them. With no barrier to
/// meet at, a team may also be tasks that run at any time.
struct Team {
  unsigned rank, size;
  unsigned piece[3], pieces[3];

  /// This team's part of `count` iterations along an outer axis.
  template <class T>
  Share<T> outer(int axis, T count) const {
    return cut(count, piece[axis], pieces[axis]);
  }

  /// This thread's part of `count` inner iterations.
  template <class T>
  Share<T> inner(T count) const {
    return size == 1 ? whole(count) : cut(count, rank, size);
  }

  bool leads() const { return rank == 0; }

  void sync() const {
    if (size == 1) return;
#pragma omp barrier
  }

 private:
  template <class T>
  static Share<T> cut(T count, unsigned part, unsigned parts) {
    const auto edge = [&](std::size_t at) {
      return T(std::size_t(count) / parts * at + std::size_t(count) % parts * at / parts);
    };
    return {edge(part), edge(part + 1)};
  }
};

/// Calls `task(team)` until the outer iterations are all done.
template <class Task>
void run(const Plan& plan, Task task) {
  if (plan.threaded == 0) return task(Team{0, 1, {}, {1, 1, 1}});
#pragma omp parallel
  {
    const auto rank = unsigned(omp_get_thread_num());
    const auto size = unsigned(omp_get_num_threads());
    if (plan.listed != 0) {
      if (plan.team_blocks > 1) {
        for (unsigned i = 0; i < plan.seat_count; ++i) {
          task(Team{rank, size, {plan.seats[i].iteration}, {plan.listed, 1, 1}});
        }
      } else {
#pragma omp for schedule(dynamic) nowait
        for (unsigned i = 0; i < plan.seat_count; ++i) {
          const Seat seat = plan.seats[i];
          task(Team{seat.rank, seat.blocks, {seat.iteration}, {plan.listed, 1, 1}});
        }
      }
#pragma omp for schedule(dynamic, 1 + plan.solo_count / (64 * size)) nowait
      for (unsigned i = 0; i < plan.solo_count; ++i) {
        task(Team{0, 1, {plan.solo[i]}, {plan.listed, 1, 1}});
      }
    } else if (plan.team_blocks > 1) {
      task(Team{rank, size, {}, {1, 1, 1}});
    } else {
      // Clang takes no structured binding into an OpenMP loop.
      const unsigned x = plan.pieces[0], y = plan.pieces[1], z = plan.pieces[2];
#pragma omp for schedule(dynamic) nowait
      for (unsigned i = 0; i < x * y * z; ++i) {
        task(Team{0, 1, {i % x, i / x % y, i / x / y}, {x, y, z}});
      }
    }
  }
}

}  // namespace cistern::okl

#pragma once

#include "partition/runtime/cuda_team.cuh"
#include "partition/runtime/matrix.hpp"

namespace cistern::okl {

constexpr int kWarp = 32;

/// The host has sized it for the kernel's most demanding matrix. Barriers part its users.
template <class T>
CISTERN_FUNCTION T* scratch() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return reinterpret_cast<T*>(bytes);
}

/// A warp loads 32 elements as one run of memory, turns them in shared memory so that each thread
/// has one, and stores the results likewise.
template <bool Add, class Team, class M, class In, class Out>
CISTERN_FUNCTION void multiply_staged(const Team& team, const M& matrix, In* in, Out* out,
                                      long count) {
  using Real = typename M::Real;
  constexpr int kRows = M::kRows;
  constexpr int kColumns = M::kColumns;
  constexpr int kPitch = staged_pitch(kRows, kColumns);
  constexpr int kRowPitch = shared_row_pitch(kColumns);
  const unsigned lane = threadIdx.x % kWarp;
  Real* const tile = scratch<Real>() + (threadIdx.x - lane) * kPitch;
  Real* const mine = tile + lane * kPitch;
  Real* const rows = scratch<Real>() + kStridingThreads * kPitch;
  if constexpr (!M::kWrittenOut) {
    for (int at = threadIdx.x; at < kRows * kColumns; at += kStridingThreads) {
      rows[at % kRows * kRowPitch + at / kRows] = matrix.values[at];
    }
    __syncthreads();
  }

  for (long first = team.thread() - lane; first < count; first += team.threads()) {
    const auto here = unsigned(fewer<long>(count - first, kWarp));
    In* const from = in + first * kColumns + lane;
    Out* const to = out + first * kRows + lane;
    Real x[kColumns];
#pragma unroll
    for (int j = 0; j < kColumns; ++j) {
      x[j] = j * kWarp + lane < here * kColumns ? Real(from[j * kWarp]) : 0;
    }
#pragma unroll
    for (int j = 0; j < kColumns; ++j) {
      const unsigned at = j * kWarp + lane;
      tile[at + at / kColumns * (kPitch - kColumns)] = x[j];
    }
    __syncwarp();
#pragma unroll
    for (int j = 0; j < kColumns; ++j) x[j] = mine[j];
    if constexpr (M::kWrittenOut) {
      M::apply(x, [&](int i, Real sum) { mine[i] = sum; });
    } else {
#pragma unroll 4
      for (int i = 0; i < kRows; ++i) mine[i] = M::template dot<1>(rows + i * kRowPitch, x);
    }
    __syncwarp();
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      const unsigned at = i * kWarp + lane;
      if (at < here * kRows) put<Add>(to[i * kWarp], tile[at + at / kRows * (kPitch - kRows)]);
    }
    __syncwarp();
  }
}

/// Adds 16 elements' 4 values times 4 columns of 8 rows. A lane has value `lane % 4` of elements
/// `lane / 4` and 8 more, that column of row `lane / 4`, and rows `2 * (lane % 4)` and the next.
CISTERN_FUNCTION void tensor_step(double (&sums)[2][2], double upper, double lower, double factor) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
      "{%0,%1,%2,%3};"
      : "+d"(sums[0][0]), "+d"(sums[0][1]), "+d"(sums[1][0]), "+d"(sums[1][1])
      : "d"(upper), "d"(lower), "d"(factor));
#elif __CUDA_ARCH__ >= 800
  for (int half = 0; half < 2; ++half) {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+d"(sums[half][0]), "+d"(sums[half][1])
        : "d"(half == 0 ? upper : lower), "d"(factor));
  }
#else
  __trap();
#endif
}

template <bool Add, class M, class In, class Out>
__device__ __noinline__ void multiply_apart(M matrix, In* in, Out* out) {
  multiply_one<Add>(matrix, in, out);
}

/// Has the cache fetch a warp's next 16 elements, from `first`, which unlike a load takes no
/// register.
template <int Columns, class In>
CISTERN_FUNCTION void fetch_ahead(In* in, long first, long count) {
  constexpr int kBytes = 16 * Columns * sizeof(In);
  if (first + 16 > count) return;
  for (int at = 0; at < kBytes; at += kWarp * 128) {
    const int own = at + threadIdx.x % kWarp * 128;
    if (own < kBytes)
      asm volatile("prefetch.L2 [%0];" : : "l"((const char*)(in + first * Columns) + own));
  }
}

/// Gives each lane its values of `here` elements, of the 16 at `from`. Whether they are all finite.
template <int Columns, class In, int Steps>
CISTERN_FUNCTION bool load_for_tensor(In* from, int here, double* tile, double (&x)[2][Steps]) {
  constexpr bool kStaged = Columns <= kMostStagedColumns;
  constexpr int kRuns = tensor_runs(Columns);
  const int lane = threadIdx.x % kWarp;
  if constexpr (kStaged) {
    double values[kRuns];
#pragma unroll
    for (int j = 0; j < kRuns; ++j)
      values[j] = j * kWarp + lane < here * Columns ? double(from[j * kWarp + lane]) : 0;
#pragma unroll
    for (int j = 0; j < kRuns; ++j) tile[j * kWarp + lane] = values[j];
    __syncwarp();
  }
  const int first = lane / 4 * Columns + lane % 4;
  bool finite = true;
#pragma unroll
  for (int step = 0; step < Steps; ++step) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int at = first + 8 * half * Columns + step * 4;
      const bool there = step * 4 + lane % 4 < Columns && (kStaged || lane / 4 + 8 * half < here);
      x[half][step] = !there ? 0 : kStaged ? tile[at] : double(from[at]);
      finite &= (~__double2hiint(x[half][step]) & 0x7FF0'0000) != 0;
    }
  }
  __syncwarp();
  return finite;
}

/// Puts a lane's two neighbouring rows of an element into the tile.
template <int Rows>
CISTERN_FUNCTION void keep_pair(double* place, int row, const double (&sums)[2]) {
  if (row >= Rows) return;
  if constexpr (Rows % 2 == 0) {
    *reinterpret_cast<double2*>(place) = {sums[0], sums[1]};
  } else {
    place[0] = sums[0];
    if (row + 1 < Rows) place[1] = sums[1];
  }
}

/// A warp takes 16 elements, and stores them as one run of memory. The matrix waits in shared
/// memory, in the order in which the lanes need it.
template <bool Add, class Team, class M, class In, class Out>
CISTERN_FUNCTION void multiply_tensor(const Team& team, const M& matrix, In* in, Out* out,
                                      long count) {
  constexpr int kRows = M::kRows;
  constexpr int kColumns = M::kColumns;
  constexpr int kSteps = (kColumns + 3) / 4;
  constexpr int kBands = (kRows + 7) / 8;
  const int lane = threadIdx.x % kWarp;
  double* const factors = scratch<double>();
  double* const tile =
      factors + (kBands * kSteps + threadIdx.x / kWarp * tensor_tile_runs(kRows, kColumns)) * kWarp;
  for (int at = threadIdx.x; at < kBands * kSteps * kWarp; at += kStridingThreads) {
    const int row = at / (kSteps * kWarp) * 8 + lane / 4;
    const int column = at / kWarp % kSteps * 4 + lane % 4;
    factors[at] = row < kRows && column < kColumns ? matrix.values[column * kRows + row] : 0;
  }
  __syncthreads();

  for (long first = team.thread() / kWarp * 16; first < count; first += team.threads() / 2) {
    const int here = fewer<long>(count - first, 16);
    In* const from = in + first * kColumns;
    Out* const to = out + first * kRows;
    double x[2][kSteps];
    const bool finite = load_for_tensor<kColumns>(from, here, tile, x);
    if constexpr (M::kDropsZeros) {
      if (!__all_sync(~0U, finite)) {
        if (lane < here) multiply_apart<Add>(matrix, from + lane * kColumns, to + lane * kRows);
        __syncwarp();
        continue;
      }
    }
    double* const kept = tile + lane / 4 * kRows + lane % 4 * 2;
#pragma unroll
    for (int band = 0; band < kBands; ++band) {
      double sums[2][2] = {};
#pragma unroll
      for (int step = 0; step < kSteps; ++step) {
        // In registers, the matrix would leave room for too few warps.
        const volatile double& factor = factors[(band * kSteps + step) * kWarp + lane];
        tensor_step(sums, x[0][step], x[1][step], factor);
      }
      for (int half = 0; half < 2; ++half)
        keep_pair<kRows>(kept + 8 * half * kRows + band * 8, band * 8 + lane % 4 * 2, sums[half]);
    }
    __syncwarp();
    // Any sooner, and wide elements lose more than they gain.
    fetch_ahead<kColumns>(in, first + team.threads() / 2, count);
#pragma unroll
    for (int i = 0; i < tensor_runs(kRows); ++i) {
      if (i * kWarp + lane < here * kRows) put<Add>(to[i * kWarp + lane], tile[i * kWarp + lane]);
    }
    __syncwarp();
  }
}

/// All of the team's threads call it.
template <bool Add, class Team, class M, class In, class Out>
CISTERN_FUNCTION void multiply(const Team& team, const M& matrix, In* in, Out* out, long count) {
  if constexpr (M::kMethod == Method::Plain) {
    for (long e = team.thread(); e < count; e += team.threads()) {
      multiply_one<Add>(matrix, in + e * M::kColumns, out + e * M::kRows);
    }
  } else {
    if (count <= 0) return;
    if constexpr (M::kMethod == Method::Tensor) {
      multiply_tensor<Add>(team, matrix, in, out, count);
    } else {
      multiply_staged<Add>(team, matrix, in, out, count);
    }
    __syncthreads();  // The next outer iteration fills the scratch memory anew.
  }
}

}  // namespace cistern::okl

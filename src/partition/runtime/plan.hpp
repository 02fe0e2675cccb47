#pragma once

// The files of this folder go before each translated kernel. This one is also the library's.

namespace cistern::okl {

/// A place in the team that runs one outer iteration.
struct Seat {
  unsigned iteration;
  unsigned rank;
  unsigned blocks;  ///< In the team.
};

/// How a launch deals the outer iterations out. The result does not depend on it, only the speed.
struct Plan {
  /// If `listed` is not 0, these two name that many iterations: those of teams, and the others.
  const Seat* seats;
  const unsigned* solo;
  unsigned* arrivals;  ///< A word for each iteration's barrier. Its lower 31 bits are 0 at rest.
  unsigned listed;
  unsigned seat_count;
  unsigned solo_count;

  /// Otherwise, the blocks of every team. On the CPU, over 1 means that a team is all the threads,
  /// and has one seat.
  unsigned team_blocks;
  unsigned pieces[3];  ///< On the CPU, the parts into which each outer axis is cut.
  unsigned threaded;   ///< On the CPU, whether the work is worth waking threads.
  unsigned lanes[3];   ///< The most inner iterations along each axis, for `@exclusive`.
};

/// How a matrix is applied.
enum class Method : unsigned char {
  Plain,   ///< An element at a time in each thread.
  Panels,  ///< The CPU's: vectors of rows, for several elements at once.
  Staged,  ///< CUDA's: as `Plain`, but a warp's elements pass through shared memory.
  Tensor,  ///< CUDA's: the float64 matrix instructions.
};

/// The threads of a block whose inner loops stride.
constexpr unsigned kStridingThreads = 256;

/// The most inner iterations of a kernel with `@exclusive`.
constexpr unsigned kMostLanes = 1024;

/// In values. It is odd, so that the threads of a warp meet in no bank.
constexpr int staged_pitch(int rows, int columns) { return (rows > columns ? rows : columns) | 1; }

/// In values. It allows loads of 16 bytes.
constexpr int shared_row_pitch(int columns) { return (columns + 3) / 4 * 4; }

/// With more, the tensor method reads elements straight from memory, which takes fewer registers.
constexpr int kMostStagedColumns = 40;

/// The runs of 32 values that 16 elements fill.
constexpr int tensor_runs(int values) { return (values + 1) / 2; }
constexpr int tensor_tile_runs(int rows, int columns) {
  return tensor_runs(columns > rows && columns <= kMostStagedColumns ? columns : rows);
}

}  // namespace cistern::okl

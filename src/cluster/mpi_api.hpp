#pragma once

#include <cstddef>
#include <cstdint>

// All that the library and its plug-in share. The plug-in alone sees MPI's types.

namespace cistern::detail {

/// The number in the plug-in's file name, which CMake reads here. It changes with this file.
inline constexpr int kMpiApiVersion = 1;

/// The bits of an `MPI_Comm` or an `MPI_Request`.
using MpiHandle = std::uintptr_t;

inline constexpr int kAnyRank = -1;

enum class MpiPhase : int { NotStarted, Running, Finalised };

enum class MpiThreads : int {
  Main,  ///< Only the thread that started MPI may call it.
  OneAtATime,
  Any,
};

struct MpiOutcome {
  bool done = false;
  int rank = 0;  ///< Like the size, of a receive alone.
  int size_bytes = 0;
};

/// A function that returns `int` gives 0 or one of MPI's error codes.
struct MpiApi {
  std::size_t handle_bytes;
  void (*describe)(int code, char* text, std::size_t capacity);

  MpiPhase (*phase)();
  int (*start)();
  MpiThreads (*threads)();
  bool (*on_main_thread)();
  /// `hook` runs at the start of finalisation, whoever asks for that, while MPI still works.
  int (*before_finalising)(void (*hook)());
  int (*finalise)();
  int (*abort)(int status);

  MpiHandle (*world)();
  /// False for a null communicator or an intercommunicator.
  bool (*from_fortran)(int handle, MpiHandle* communicator);
  /// The copy returns its errors, and does not abort.
  int (*duplicate)(MpiHandle communicator, MpiHandle* copy, int* rank, int* size);
  int (*free)(MpiHandle communicator);

  // None of these waits.
  int (*barrier)(MpiHandle communicator, MpiHandle* request);
  int (*broadcast)(void* data, int size_bytes, int root, MpiHandle communicator,
                   MpiHandle* request);
  int (*all_gather)(const void* mine, void* all, int each_bytes, MpiHandle communicator,
                    MpiHandle* request);
  int (*all_to_all)(const void* from, void* to, int each_bytes, MpiHandle communicator,
                    MpiHandle* request);
  int (*send)(const void* data, int size_bytes, int rank, int tag, MpiHandle communicator,
              MpiHandle* request);
  int (*receive)(void* data, int capacity_bytes, int rank, int tag, MpiHandle communicator,
                 MpiHandle* request);
  int (*test)(MpiHandle request, MpiOutcome* outcome);

  /// Ends a receive, which then writes no more.
  int (*cancel)(MpiHandle request);
};

using MpiEntry = const MpiApi* (*)();
inline constexpr const char* kMpiEntryName = "cistern_mpi_api";

}  // namespace cistern::detail

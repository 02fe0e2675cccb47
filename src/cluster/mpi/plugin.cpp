// The only code that is linked to MPI. It uses nothing newer than MPI-3.0.

#include <mpi.h>

#include <array>
#include <cstdio>
#include <cstring>

#include "cluster/mpi_api.hpp"

namespace cistern::detail {
namespace {

static_assert(MPI_SUCCESS == 0);

// A handle is a pointer in Open MPI and an integer in MPICH.
template <class Native>
union Bits {
  static_assert(sizeof(Native) <= sizeof(MpiHandle));  // NOLINT(bugprone-sizeof-expression)
  MpiHandle handle;
  Native native;
};

template <class Native>
MpiHandle pack(Native native) {
  Bits<Native> bits = {0};
  bits.native = native;
  return bits.handle;
}

MPI_Comm comm(MpiHandle handle) { return Bits<MPI_Comm>{handle}.native; }

/// Calls a function whose last parameter is a new request.
template <class Function, class... Arguments>
int post(MpiHandle* request, Function function, Arguments... arguments) {
  MPI_Request made = MPI_REQUEST_NULL;
  const int code = function(arguments..., &made);
  *request = pack(made);
  return code;
}

void describe(int code, char* text, std::size_t capacity) {
  std::array<char, MPI_MAX_ERROR_STRING> whole{};
  int length = 0;
  MPI_Error_string(code, whole.data(), &length);
  std::snprintf(text, capacity, "%s", whole.data());
}

MpiPhase phase() {
  int started = 0;
  int finalised = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finalised);
  if (finalised != 0) return MpiPhase::Finalised;
  return started != 0 ? MpiPhase::Running : MpiPhase::NotStarted;
}

int start() {
  int level = 0;
  return MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);
}

MpiThreads threads() {
  int level = 0;
  MPI_Query_thread(&level);
  if (level == MPI_THREAD_MULTIPLE) return MpiThreads::Any;
  return level == MPI_THREAD_SERIALIZED ? MpiThreads::OneAtATime : MpiThreads::Main;
}

bool on_main_thread() {
  int is_main = 0;
  MPI_Is_thread_main(&is_main);
  return is_main != 0;
}

/// The standard has finalisation delete the attributes of `MPI_COMM_SELF` before all else.
int before_finalising(void (*hook)()) {
  const auto on_delete = [](MPI_Comm, int, void* attribute, void*) {
    reinterpret_cast<void (*)()>(attribute)();
    return MPI_SUCCESS;
  };
  int key = 0;
  if (const int code = MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, nullptr)) {
    return code;
  }
  const int code = MPI_Comm_set_attr(MPI_COMM_SELF, key, reinterpret_cast<void*>(hook));
  MPI_Comm_free_keyval(&key);
  return code;
}

bool from_fortran(int handle, MpiHandle* communicator) {
  MPI_Comm native = MPI_Comm_f2c(handle);
  if (native == MPI_COMM_NULL) return false;
  int inter = 0;
  MPI_Comm_test_inter(native, &inter);
  *communicator = pack(native);
  return inter == 0;
}

int duplicate(MpiHandle communicator, MpiHandle* copy, int* rank, int* size) {
  MPI_Comm made = MPI_COMM_NULL;
  if (const int code = MPI_Comm_dup(comm(communicator), &made)) return code;
  *copy = pack(made);
  MPI_Comm_rank(made, rank);
  MPI_Comm_size(made, size);
  return MPI_Comm_set_errhandler(made, MPI_ERRORS_RETURN);
}

int free_communicator(MpiHandle communicator) {
  MPI_Comm native = comm(communicator);
  return MPI_Comm_free(&native);
}

int barrier(MpiHandle communicator, MpiHandle* request) {
  return post(request, MPI_Ibarrier, comm(communicator));
}

int broadcast(void* data, int size_bytes, int root, MpiHandle communicator, MpiHandle* request) {
  return post(request, MPI_Ibcast, data, size_bytes, MPI_BYTE, root, comm(communicator));
}

int all_gather(const void* mine, void* all, int each_bytes, MpiHandle communicator,
               MpiHandle* request) {
  return post(request, MPI_Iallgather, mine, each_bytes, MPI_BYTE, all, each_bytes, MPI_BYTE,
              comm(communicator));
}

int all_to_all(const void* from, void* to, int each_bytes, MpiHandle communicator,
               MpiHandle* request) {
  return post(request, MPI_Ialltoall, from, each_bytes, MPI_BYTE, to, each_bytes, MPI_BYTE,
              comm(communicator));
}

int send(const void* data, int size_bytes, int rank, int tag, MpiHandle communicator,
         MpiHandle* request) {
  return post(request, MPI_Isend, data, size_bytes, MPI_BYTE, rank, tag, comm(communicator));
}

int receive(void* data, int capacity_bytes, int rank, int tag, MpiHandle communicator,
            MpiHandle* request) {
  return post(request, MPI_Irecv, data, capacity_bytes, MPI_BYTE,
              rank == kAnyRank ? MPI_ANY_SOURCE : rank, tag, comm(communicator));
}

int test(MpiHandle request, MpiOutcome* outcome) {
  MPI_Request native = Bits<MPI_Request>{request}.native;
  MPI_Status status{};
  int done = 0;
  const int code = MPI_Test(&native, &done, &status);
  *outcome = {.done = done != 0, .rank = status.MPI_SOURCE};
  if (done != 0) MPI_Get_count(&status, MPI_BYTE, &outcome->size_bytes);
  return code;
}

int cancel(MpiHandle request) {
  MPI_Request native = Bits<MPI_Request>{request}.native;
  if (const int code = MPI_Cancel(&native)) return code;
  return MPI_Wait(&native, MPI_STATUS_IGNORE);
}

constexpr MpiApi kApi = {
    .handle_bytes = sizeof(MPI_Comm),
    .describe = describe,
    .phase = phase,
    .start = start,
    .threads = threads,
    .on_main_thread = on_main_thread,
    .before_finalising = before_finalising,
    .finalise = MPI_Finalize,
    .abort = [](int status) { return MPI_Abort(MPI_COMM_WORLD, status); },
    .world = [] { return pack<MPI_Comm>(MPI_COMM_WORLD); },
    .from_fortran = from_fortran,
    .duplicate = duplicate,
    .free = free_communicator,
    .barrier = barrier,
    .broadcast = broadcast,
    .all_gather = all_gather,
    .all_to_all = all_to_all,
    .send = send,
    .receive = receive,
    .test = test,
    .cancel = cancel,
};

}  // namespace
}  // namespace cistern::detail

extern "C" const cistern::detail::MpiApi* cistern_mpi_api() { return &cistern::detail::kApi; }

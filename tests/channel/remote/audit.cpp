#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <set>

// Stands between the plug-in and MPI, through the profiling interface, and fails any job that
// leaves a request, a message or a communicator behind.

namespace {

struct Audit {
  /// Never destroyed, since MPI is finalised at exit.
  static Audit& instance() {
    static Audit& audit = *new Audit;
    return audit;
  }

  template <class Handle>
  void note(std::multiset<Handle>& open, Handle handle) {
    const std::lock_guard lock(mutex);
    open.insert(handle);
    in_use = true;
  }

  template <class Handle>
  void strike(std::multiset<Handle>& open, Handle handle) {
    const std::lock_guard lock(mutex);
    open.extract(handle);
  }

  std::mutex mutex;
  std::multiset<MPI_Request> requests;
  std::multiset<MPI_Comm> communicators;
  bool in_use = false;
};

void require_clean(bool holds, const char* fault) {
  if (holds) return;
  std::fprintf(stderr, "audit: %s\n", fault);
  _exit(3);
}

int started(int code, const MPI_Request* request) {
  Audit::instance().note(Audit::instance().requests, *request);
  return code;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

int MPI_Isend(const void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request* request) {
  return started(PMPI_Isend(data, count, type, rank, tag, comm, request), request);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request* request) {
  return started(PMPI_Irecv(data, count, type, rank, tag, comm, request), request);
}

int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  MPI_Request tested = *request;
  const int code = PMPI_Test(request, done, status);
  if (*done != 0) Audit::instance().strike(Audit::instance().requests, tested);
  return code;
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  Audit::instance().strike(Audit::instance().requests, *request);
  return PMPI_Wait(request, status);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* copy) {
  const int code = PMPI_Comm_dup(comm, copy);
  Audit::instance().note(Audit::instance().communicators, *copy);
  return code;
}

int MPI_Comm_free(MPI_Comm* comm) {
  int found = 0;
  PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, *comm, &found, MPI_STATUS_IGNORE);
  require_clean(found == 0, "a message is left");
  Audit::instance().strike(Audit::instance().communicators, *comm);
  return PMPI_Comm_free(comm);
}

int MPI_Finalize() {
  const int code = PMPI_Finalize();
  require_clean(Audit::instance().in_use, "the plug-in has passed it by");
  require_clean(Audit::instance().requests.empty(), "a request is left");
  require_clean(Audit::instance().communicators.empty(), "a communicator is left");
  return code;
}

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

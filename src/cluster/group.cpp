#include "cluster/group.hpp"

#include "cistern/core/error.hpp"
#include "os/machine.hpp"

namespace cistern::detail {

Group::Group(MpiHandle communicator)
    : calls_(duplicate(communicator)),
      background_(duplicate(communicator)),
      mailbox_(background_, size_),
      threads_(mpi().threads()),
      process_(os::process_id()) {}

MpiHandle Group::duplicate(MpiHandle communicator) {
  MpiHandle copy = 0;
  check_mpi(mpi().duplicate(communicator, &copy, &rank_, &size_), "cluster");
  return copy;
}

bool Group::inherited() const { return process_ != os::process_id(); }

MpiHandle Group::calls(const char* operation) const {
  if (inherited()) {
    throw InvalidState(operation, ": a forked child is no rank; use the cluster in its parent");
  }
  if (retired_) {
    throw InvalidState(operation, ": MPI has been finalised; use the cluster before MPI_Finalize");
  }
  if (threads_ == MpiThreads::Main && !mpi().on_main_thread()) {
    throw InvalidState(operation, ": MPI was started for its main thread alone; call from that ",
                       "one, or start MPI with MPI_Init_thread and MPI_THREAD_MULTIPLE");
  }
  return calls_;
}

GroupService& Group::service(const char* operation,
                             const std::function<std::unique_ptr<GroupService>()>& make) {
  calls(operation);
  if (threads_ != MpiThreads::Any) {
    throw InvalidState(operation, ": reaching other hosts takes a thread, which this MPI does not ",
                       "allow; start it with MPI_Init_thread and MPI_THREAD_MULTIPLE");
  }
  const std::lock_guard lock(mutex_);
  if (!service_) service_ = make();
  return *service_;
}

void Group::retire() noexcept {
  const std::lock_guard lock(mutex_);
  if (service_) service_->stop();
  retired_ = true;
}

bool Group::close() {
  if (!mailbox_.close()) return false;
  check_mpi(mpi().free(calls_), "cluster");
  check_mpi(mpi().free(background_), "cluster");
  return true;
}

}  // namespace cistern::detail

#include "cluster/session.hpp"

#include <cstdio>
#include <list>

#include "cistern/core/error.hpp"
#include "os/environment.hpp"
#include "os/machine.hpp"

namespace cistern::detail {
namespace {

struct Session {
  /// Never destroyed, since finalisation may come after static objects have ended.
  static Session& instance() {
    static Session& session = *new Session;
    return session;
  }

  /// Drops the groups that every rank has retired.
  void sweep() noexcept {
    groups.remove_if([](const std::shared_ptr<Group>& group) {
      try {
        return group->retired() && group->close();
      } catch (const std::exception&) {
        new std::shared_ptr(group);  // A failed MPI may still use its memory.
        return true;
      }
    });
  }

  std::mutex mutex;
  std::list<std::shared_ptr<Group>> groups;
  bool hooked = false;
  std::atomic<bool> common_exit = false;
  long starter = 0;  // The process in which Cistern started MPI.
};

void close_groups() {
  Session& session = Session::instance();
  const std::lock_guard lock(session.mutex);
  for (const std::shared_ptr<Group>& group : session.groups) group->retire();
  const Backoff backoff;
  for (session.sweep(); !session.groups.empty(); session.sweep()) {
    backoff.pause(Backoff::kForAnswer);
  }
}

void end_mpi(int status) {
  if (Session::instance().starter != os::process_id() || mpi().phase() != MpiPhase::Running) return;
  if (status == 0 || Session::instance().common_exit) {
    mpi().finalise();
    return;
  }
  // Finalising would wait for the other ranks, which may be waiting for this one.
  std::fflush(nullptr);
  mpi().abort(status);
}

}  // namespace

void start_mpi() {
  const MpiPhase phase = mpi().phase();
  if (phase == MpiPhase::Finalised) {
    throw InvalidState("cluster: MPI has been finalised; make the cluster before MPI_Finalize");
  }
  if (phase == MpiPhase::Running) return;
  check_mpi(mpi().start(), "cluster");
  Session::instance().starter = os::process_id();
  os::at_exit(end_mpi);
}

void expect_common_exit() { Session::instance().common_exit = true; }

std::shared_ptr<Group> open_group(MpiHandle communicator) {
  auto group = std::make_shared<Group>(communicator);
  Session& session = Session::instance();
  const std::lock_guard lock(session.mutex);
  if (!std::exchange(session.hooked, true)) {
    check_mpi(mpi().before_finalising(close_groups), "cluster");
  }
  session.sweep();
  return session.groups.emplace_back(std::move(group));
}

void release_group(Group& group) noexcept {
  if (group.inherited() || group.retired()) return;
  group.retire();
  // At a lower level, a destructor cannot know that it is its turn to call MPI.
  if (mpi().threads() != MpiThreads::Any) return;
  Session& session = Session::instance();
  const std::lock_guard lock(session.mutex);
  session.sweep();
}

}  // namespace cistern::detail

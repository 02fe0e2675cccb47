#include "cluster/request.hpp"

namespace cistern::detail {

Request Request::send(std::span<const std::byte> bytes, const Address& to) {
  return Request("send", mpi().send, bytes.data(), static_cast<int>(bytes.size()), to.rank, to.tag,
                 to.communicator);
}

Request Request::receive(std::span<std::byte> bytes, const Address& from) {
  return Request("receive", mpi().receive, bytes.data(), static_cast<int>(bytes.size()), from.rank,
                 from.tag, from.communicator);
}

Request& Request::operator=(Request&& other) noexcept {
  operation_ = other.operation_;
  handle_ = other.handle_;
  outcome_ = std::exchange(other.outcome_, {.done = true});
  return *this;
}

bool Request::done() {
  if (!outcome_.done) check_mpi(mpi().test(handle_, &outcome_), operation_);
  return outcome_.done;
}

void Request::wait(std::chrono::microseconds spin) {
  const Backoff backoff;
  while (!done()) backoff.pause(spin);
}

void Request::cancel() {
  if (!std::exchange(outcome_.done, true)) check_mpi(mpi().cancel(handle_), operation_);
}

}  // namespace cistern::detail

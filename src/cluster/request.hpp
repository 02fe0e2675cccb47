#pragma once

#include <span>
#include <utility>

#include "cluster/backoff.hpp"
#include "cluster/mpi_library.hpp"

namespace cistern::detail {

/// Messages with the same address arrive in order.
struct Address {
  MpiHandle communicator = 0;
  int rank = 0;
  int tag = 0;
};

/// Something that MPI has under way. Its memory must stay until it is done, which its owner sees
/// to: MPI can take back nothing but a receive.
class Request {
 public:
  /// One that is done.
  Request() = default;

  /// Calls a function of `MpiApi` whose last parameter is a new request.
  template <class Function, class... Arguments>
  Request(const char* operation, Function function, Arguments... arguments)
      : operation_(operation) {
    check_mpi(function(arguments..., &handle_), operation);
    outcome_.done = false;
  }

  static Request send(std::span<const std::byte> bytes, const Address& to);
  static Request receive(std::span<std::byte> bytes, const Address& from);

  Request(Request&& other) noexcept { *this = std::move(other); }
  Request& operator=(Request&& other) noexcept;

  /// Never blocks, but lets MPI work.
  bool done();

  /// Blocking.
  void wait(std::chrono::microseconds spin = Backoff::kForAnswer);

  /// For a receive.
  void cancel();
  int rank() const { return outcome_.rank; }
  std::size_t size_bytes() const { return outcome_.size_bytes; }

 private:
  const char* operation_ = "";
  MpiHandle handle_ = 0;
  MpiOutcome outcome_ = {.done = true};
};

}  // namespace cistern::detail

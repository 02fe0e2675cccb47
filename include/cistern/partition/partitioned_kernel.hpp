#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cistern/jit/kernel_source.hpp"
#include "cistern/partition/binding.hpp"

namespace cistern {

namespace detail {
class RunnerKernel;
}

/// A kernel that a `Runner` has defined. Copies refer to the same one, and keep the runner's arrays
/// alive. One thread at a time uses a runner and its kernels, and two runs of one kernel must not
/// overlap on different streams.
class PartitionedKernel {
 public:
  // With no move operations, no kernel is ever empty.
  PartitionedKernel(const PartitionedKernel&) = default;
  PartitionedKernel& operator=(const PartitionedKernel&) = default;

  const std::string& name() const;

  /// The parameters that its OKL declares, which is what the macro `KERNEL_PARAMETERS` gives.
  std::string signature() const;

  /// The types and macros that go before its OKL.
  std::string preamble() const;

  /// Blocking. Compiles the `@kernel` of its name, or else the one that `source.entry` names.
  /// Throws `CompileError` with the file and line, and then keeps the code that it had.
  PartitionedKernel& build(const KernelSource& source);

  /// The C++ that its OKL has become.
  std::string source() const;

  /// Gives later runs another value of a scalar. Nothing is compiled.
  template <detail::Number T>
  void set(std::string_view scalar, T value) {
    assign(scalar, detail::scalar_value(value));
  }

  /// Recordable if no parameter asks for a copy, and else blocking.
  void run(StreamRef stream);

  /// Blocking. Copies an array, or one partition of it, from or to what this kernel has bound. The
  /// host's side may be used on return. An array that is used in place needs no copy, and gets
  /// none.
  void copy_to(std::string_view array, StreamRef stream) {
    transfer(array, std::nullopt, true, stream);
  }
  void copy_to(std::string_view array, std::size_t partition, StreamRef stream) {
    transfer(array, partition, true, stream);
  }
  void copy_back(std::string_view array, StreamRef stream) {
    transfer(array, std::nullopt, false, stream);
  }
  void copy_back(std::string_view array, std::size_t partition, StreamRef stream) {
    transfer(array, partition, false, stream);
  }

 private:
  friend class Runner;

  explicit PartitionedKernel(std::shared_ptr<detail::RunnerKernel> state)
      : state_(std::move(state)) {}

  void assign(std::string_view scalar, detail::ScalarValue value);
  void transfer(std::string_view array, std::optional<std::size_t> partition, bool to_device,
                StreamRef stream);

  std::shared_ptr<detail::RunnerKernel> state_;
};

}  // namespace cistern

#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "jit/function.hpp"

namespace cistern::detail {

/// A kernel with its grid and arguments, which whoever fills it has checked.
struct Launch {
  Launch(const Kernel& kernel, const Grid& launch_grid)
      : function(Function::of(kernel)), grid(launch_grid), arguments(function->argument_bytes) {}

  std::byte* argument(std::size_t index) {
    return arguments.data() + function->parameters[index].offset_bytes;
  }

  /// Takes as many of the bytes at `value` as the parameter has, so a `SpanBytes` serves a pointer.
  void set(std::size_t index, const void* value) {
    std::memcpy(argument(index), value, function->parameters[index].size_bytes);
  }

  /// Empty for a value.
  static View<const std::byte> array_in(const Argument& argument) { return argument.array_; }

  /// Checks and sets the first parameters, as `Kernel::launch` does.
  void take(std::span<const Argument> offered, StreamRef stream);

  /// Recordable. Checks the grid, and notes the stream's use of what it has taken.
  void queue(std::span<const Argument> taken, StreamRef stream) const;

  friend bool operator==(const Launch&, const Launch&) = default;

  std::shared_ptr<const Function> function;
  Grid grid;
  std::vector<std::byte> arguments;
  bool cooperative = false;  ///< All blocks run at once, so they may wait for each other.
};

/// Why the array at `data` is out of line for the parameter, if it is.
std::optional<std::string> misalignment(const Parameter& parameter, const void* data);

/// Recordable. Counts a transfer if a kernel on a GPU uses `array` in the host's memory.
void count_use_in_place(View<const std::byte> array, bool written, StreamRef stream);

/// How many blocks of that size a kernel's GPU can run at once.
std::size_t resident_blocks(const Kernel& kernel, std::uint32_t threads,
                            std::uint32_t shared_bytes);

/// Recordable. The caller notes the stream's use of the code and the arrays.
void queue_on_cpu(const Launch& launch, StreamRef stream);
void queue_on_cuda(const Launch& launch, StreamRef stream);

}  // namespace cistern::detail

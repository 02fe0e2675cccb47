#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cistern/jit/module_cache.hpp"
#include "cistern/memory/pool.hpp"
#include "cistern/partition/param.hpp"
#include "cistern/partition/partitioned_kernel.hpp"

namespace cistern {

namespace detail {
struct RunnerState;
}

struct RunnerOptions {
  /// `K`: the elements of each partition, which may be 0. With one partition the runner is plain:
  /// arrays are bound whole, and may have any size.
  std::vector<std::size_t> elements;

  DType real_type = DType::Float64;  ///< `real_t`: `Float32` or `Float64`.
  DType int_type = DType::Int64;     ///< `int_t`: `Int32` or `Int64`.
  ModuleCacheOptions cache;
};

/// Keeps partitioned arrays on the CPU or a CUDA GPU, by name, and runs OKL kernels on them.
class Runner {
 public:
  /// Blocking. Its arrays come from `pool`.
  Runner(const Pool& pool, RunnerOptions options);
  Runner(Device device, RunnerOptions options) : Runner(Pool(device), std::move(options)) {}

  Runner(Runner&&) noexcept = default;
  Runner& operator=(Runner&&) noexcept = default;

  /// Blocking. Allocates, as zeros, the arrays whose names are new. A known name is the same array,
  /// and needs a binding only for copies. Throws `InvalidArgument`, and then has changed nothing.
  PartitionedKernel define(std::string name, const std::vector<Param>& parameters);

  /// Gives an array that is used in place other memory, of the same type and layout, for later
  /// runs of all its kernels. It neither allocates on the device nor waits.
  template <class Data>
  void rebind(std::string_view array, Data&& views) {
    replace(array, detail::binding_of(std::forward<Data>(views)));
  }

  /// One partition of an array, on the device. `T` is const for an array that is read-only.
  template <class T>
  View<T> view(std::string_view array, std::size_t partition = 0) const {
    const DType dtype = dtype_of<std::remove_const_t<T>>();
    return bytes(array, partition, dtype, !std::is_const_v<T>).template reinterpret<T>();
  }

  /// Where each partition begins and, last, the end of the array, in values.
  std::span<const std::int64_t> offsets(std::string_view array) const;

  std::span<const std::size_t> elements() const;
  Device device() const;
  ModuleCache& modules() const;

 private:
  void replace(std::string_view array, const detail::Binding& binding);
  View<std::byte> bytes(std::string_view array, std::size_t partition, DType dtype,
                        bool writable) const;
  detail::RunnerState& state() const;

  std::shared_ptr<detail::RunnerState> state_;
};

}  // namespace cistern

#pragma once

#include <map>

#include "cistern/partition/runner.hpp"
#include "partition/runner/array.hpp"

namespace cistern::detail {

/// What a runner and its kernels share.
struct RunnerState {
  using Arrays = std::map<std::string, std::shared_ptr<DeviceArray>, std::less<>>;

  RunnerState(const Pool& source, RunnerOptions settings);

  Device device() const { return pool.device(); }
  StreamRef setup_stream() const { return setup ? StreamRef(*setup) : inline_stream(); }

  const RunnerOptions options;
  Pool pool;
  ModuleCache modules;
  std::optional<Stream> setup;
  Buffer<std::byte> elements;  ///< `K`
  Arrays arrays;
  std::uint64_t rebindings = 0;
};

/// Calls `step`, and puts `context` before the message of an `InvalidArgument`.
template <class Step, class... Parts>
auto explained(Step step, const Parts&... context) {
  try {
    return step();
  } catch (const InvalidArgument& error) {
    throw InvalidArgument("", context..., ": ", error.what());
  }
}

}  // namespace cistern::detail

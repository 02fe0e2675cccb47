#pragma once

#include "partition/program.hpp"
#include "partition/runner/signature.hpp"

namespace cistern::detail {

/// What the copies of a `PartitionedKernel` share.
class RunnerKernel {
 public:
  RunnerKernel(std::shared_ptr<RunnerState> runner, std::string name,
               std::span<const ParamSpec> specs)
      : runner_(std::move(runner)),
        definition_(std::move(name), specs, *runner_),
        signature_(definition_, runner_->options) {}

  const std::string& name() const { return definition_.name; }
  const Signature& signature() const { return signature_; }

  /// Throws `InvalidState` before a build.
  const OklProgram& program(const char* operation) const;

  void build(KernelSource source);
  void set(std::string_view scalar, ScalarValue value);
  void run(StreamRef stream);
  void transfer(std::string_view array, std::optional<std::size_t> partition, bool to_device,
                StreamRef stream);

 private:
  void require_device(StreamRef stream, const char* operation) const;
  void check_run(StreamRef stream);
  void require_apart() const;
  void copy(const Definition::Array& array, std::optional<std::size_t> part, bool to_device,
            StreamRef stream);

  const std::shared_ptr<RunnerState> runner_;
  Definition definition_;
  const Signature signature_;
  std::unique_ptr<const OklProgram> program_;
  std::vector<Argument> arguments_;
  std::optional<std::uint64_t> checked_rebindings_;
};

}  // namespace cistern::detail

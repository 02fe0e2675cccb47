#pragma once

#include "partition/okl/translation.hpp"
#include "partition/runner/state.hpp"

namespace cistern::detail {

/// A kernel's parameters, checked and joined to the runner's arrays.
struct Definition {
  struct Array {
    bool written() const { return spec.role != ParamSpec::Role::Input; }
    bool is_matrix() const { return memory->layout().kind == Layout::Kind::Matrix; }

    /// What is bound, as it is now. Throws `InvalidArgument` unless it can be copied that way.
    std::vector<Piece> host_pieces(bool to_device, std::span<const std::size_t> elements) const;

    ParamSpec spec;
    std::shared_ptr<DeviceArray> memory;
  };

  struct Scalar {
    /// Throws `InvalidArgument` unless it fits the type.
    void set(ScalarValue next);

    std::string name;
    DType dtype = DType::Float64;
    ScalarValue value;
  };

  /// Blocking. Adds the new arrays to `runner`, unless it throws.
  Definition(std::string kernel, std::span<const ParamSpec> specs, RunnerState& runner);

  std::string name;
  std::vector<Array> arrays;  ///< As the kernel takes them: matrices by name, and then the others.
  std::vector<Scalar> scalars;
  std::vector<okl::Operator> operators;
};

/// Throws `InvalidArgument` for calls of `Param` that contradict each other, or a bad name.
void check_param(const ParamSpec& spec);

}  // namespace cistern::detail

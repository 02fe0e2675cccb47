#pragma once

#include <optional>
#include <string>

#include "cistern/partition/binding.hpp"

namespace cistern {

/// Where each partition of an array begins. The values are bytes.
enum class PartitionAlignment : std::uint16_t { None = 1, CacheLine = 64, Warp = 128, Page = 4096 };

namespace detail {

struct ParamSpec {
  enum class Role : std::uint8_t { Input, Output, InOut, Scalar, Temp };

  Role role = Role::Input;
  std::string name;
  Binding binding;
  std::optional<ScalarValue> value;
  bool copies_to = false;
  bool copies_back = false;
  bool is_matrix = false;
  bool is_static = false;
  bool is_global = false;
  std::optional<DType> converted;
  std::optional<DType> type;
  std::optional<std::size_t> size;
  std::optional<PartitionAlignment> alignment;
};

}  // namespace detail

/// Describes one parameter of a runner's kernel. `Runner::define` checks that the calls fit.
class Param {
 public:
  static Param input(std::string name) { return {Role::Input, std::move(name)}; }
  static Param output(std::string name) { return {Role::Output, std::move(name)}; }
  static Param in_out(std::string name) { return {Role::InOut, std::move(name)}; }
  static Param scalar(std::string name) { return {Role::Scalar, std::move(name)}; }

  /// An array of the device alone, which needs `type` and `size`.
  static Param temp(std::string name) { return {Role::Temp, std::move(name)}; }

  /// A list (`std::vector`, array, span, `View` or `Buffer`), a matrix with a column for each
  /// element (Eigen's, or a `StridedView`), or a list of either with one for each partition.
  ///
  /// It is borrowed: a container is looked at again for each copy, and must outlive those. A view
  /// or buffer that the device reaches is used in place unless a copy or a conversion is asked for.
  /// One such view may hold all the partitions.
  template <class Data>
  requires(!std::is_arithmetic_v<std::remove_cvref_t<Data>>) Param& bind(Data&& data) {
    spec_.binding = detail::binding_of(std::forward<Data>(data));
    return *this;
  }

  /// A scalar's first value. `PartitionedKernel::set` changes it.
  template <detail::Number T>
  Param& bind(T value) {
    spec_.value = detail::scalar_value(value);
    return *this;
  }

  /// What each run copies: to the device before, back after, both, or nothing, which is the
  /// default.
  Param& copy_to() { return with(spec_.copies_to, true); }
  Param& copy_back() { return with(spec_.copies_back, true); }
  Param& copy() { return copy_to().copy_back(); }
  Param& no_copy() { return with(spec_.copies_to, false).with(spec_.copies_back, false); }

  /// One matrix for all partitions, of `real_t`, with the macros `MATMUL_` and `MATMUL_ADD_`.
  Param& to_matrix() { return with(spec_.is_matrix, true); }

  /// Puts such a matrix into the code, with the values that it has at `define`.
  Param& as_static() { return with(spec_.is_static, true); }

  /// One array of any size for all partitions, whose offsets are all 0.
  Param& global() { return with(spec_.is_global, true); }

  /// The type on the device. A copy throws if a value does not fit the other side's.
  Param& convert(DType dtype) { return with(spec_.converted, dtype); }

  /// The type of a temp or a scalar. Of a bound array, it is checked.
  Param& type(DType dtype) { return with(spec_.type, dtype); }

  /// The values that each partition has of a temp.
  Param& size(std::size_t values) { return with(spec_.size, values); }

  Param& align(PartitionAlignment alignment) { return with(spec_.alignment, alignment); }

 private:
  friend class Runner;
  using Role = detail::ParamSpec::Role;

  Param(Role role, std::string name) {
    spec_.role = role;
    spec_.name = std::move(name);
  }

  template <class Setting, class Value>
  Param& with(Setting& setting, Value value) {
    setting = value;
    return *this;
  }

  detail::ParamSpec spec_;
};

}  // namespace cistern

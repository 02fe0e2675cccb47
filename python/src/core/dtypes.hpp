#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <variant>

#include "bindings.hpp"
#include "cistern/memory/any_view.hpp"

namespace cistern::python {

/// Python's `DType` is C++'s `ElementType`. It converts from a name, or a type of NumPy or PyTorch.
ElementType to_element_type(nb::handle dtype);

/// Throws `InvalidArgument` for a record.
DType scalar_of(const ElementType& type);
inline DType to_dtype(nb::handle dtype) { return scalar_of(to_element_type(dtype)); }

bool same_type(const ElementType& a, const ElementType& b);
std::string name_of(const ElementType& type);

/// A dense shape from an integer or a sequence of them, or one with `strides` in elements.
Shape to_shape(nb::handle extents, nb::handle strides = nb::none());

Hinted<"tuple[int, ...]"> to_tuple(std::span<const std::size_t> numbers);

/// An integer or a real of Python or NumPy, and nothing for any other object.
using Number = std::variant<std::int64_t, std::uint64_t, double>;
std::optional<Number> as_number(nb::handle object);
Number to_number(nb::handle object);

/// Throws `InvalidArgument` unless the number is one that `T` holds, but for the rounding of reals.
template <class T>
T number_as(nb::handle object) {
  const auto convert = [&]<class From>(From value) {
    bool fits = false;
    if constexpr (std::is_floating_point_v<T>) {
      const double size = std::abs(static_cast<double>(value));
      fits = !std::isfinite(size) || size <= std::numeric_limits<T>::max();
    } else if constexpr (std::is_integral_v<From>) {
      fits = std::in_range<T>(value);
    }
    if (!fits) throw InvalidArgument("number: ", value, " does not fit ", name(dtype_of<T>()));
    return static_cast<T>(value);
  };
  return std::visit(convert, to_number(object));
}

/// Calls `use(T{})` for the `T` of an integer, float32 or float64.
template <class Use>
auto visit_number(DType dtype, const Use& use) {
  switch (dtype) {  // clang-format off
    case DType::Int8: return use(std::int8_t{});  // NOLINT(bugprone-branch-clone)
    case DType::Int16: return use(std::int16_t{});
    case DType::Int32: return use(std::int32_t{});
    case DType::Int64: return use(std::int64_t{});
    case DType::UInt8: return use(std::uint8_t{});
    case DType::UInt16: return use(std::uint16_t{});
    case DType::UInt32: return use(std::uint32_t{});
    case DType::UInt64: return use(std::uint64_t{});
    case DType::Float32: return use(float{});
    case DType::Float64: return use(double{});
    default: throw InvalidArgument("dtype: it is ", name(dtype), "; use an integer, float32 or float64");
  }  // clang-format on
}

/// The same for every dtype.
template <class Use>
auto visit_dtype(DType dtype, const Use& use) {
  switch (dtype) {  // clang-format off
    case DType::Float16: return use(Float16{});  // NOLINT(bugprone-branch-clone)
    case DType::BFloat16: return use(BFloat16{});
    case DType::Complex64: return use(Complex64{});
    case DType::Complex128: return use(Complex128{});
    default: return visit_number(dtype, use);
  }  // clang-format on
}

}  // namespace cistern::python

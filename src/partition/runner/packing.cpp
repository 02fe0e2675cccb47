#include "partition/runner/packing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cistern::detail {
namespace {

/// Floats round, and nothing else may change.
template <class To, class From>
To converted(From value) {
  constexpr auto kLowest = static_cast<long double>(std::numeric_limits<To>::lowest());
  constexpr auto kHighest = static_cast<long double>(std::numeric_limits<To>::max());
  bool fits = true;
  if constexpr (std::is_integral_v<To> && std::is_integral_v<From>) {
    fits = std::in_range<To>(value);
  } else if constexpr (std::is_integral_v<To>) {
    fits = value >= static_cast<From>(kLowest) && value < -static_cast<From>(kLowest) &&
           std::trunc(value) == value;
  } else if constexpr (std::is_integral_v<From>) {
    fits = static_cast<long double>(static_cast<To>(value)) == static_cast<long double>(value);
  } else if constexpr (sizeof(To) < sizeof(From)) {
    fits = std::abs(value) <= static_cast<From>(kHighest) || !std::isfinite(value);
  }
  if (!fits) throw InvalidArgument("the value ", value, " does not fit ", name(dtype_of<To>()));
  return static_cast<To>(value);
}

/// Calls `move(place in the shape, place on the device)` for each value. A band of columns at a
/// time keeps both sides in the cache.
template <class Move>
void for_each_value(const Shape& shape, Move move) {
  constexpr std::size_t kBand = 64;
  if (shape.transpose().dense()) {
    for (std::size_t at = 0, size = shape.size(); at < size; ++at) move(at, at);
    return;
  }
  const bool is_matrix = shape.rank() == 2;
  const std::size_t rows = is_matrix ? shape.extent(0) : 1;
  const std::size_t row_stride = shape.stride(0);
  const std::size_t columns = shape.extents().back();
  const std::size_t column_stride = shape.strides().back();
  for (std::size_t first = 0; first < columns; first += kBand) {
    const std::size_t last = std::min(first + kBand, columns);
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = first; j < last; ++j)
        move(i * row_stride + j * column_stride, j * rows + i);
    }
  }
}

template <class Use>
void with_both_types(const AnyView& host, DType device, Use use) {
  with_element_type(*host.type().dtype(), [&](auto on_host) {
    const auto values = writable(host.bytes()).reinterpret<decltype(on_host)>();
    with_element_type(device, [&](auto on_device) { use(values.data(), on_device); });
  });
}

}  // namespace

void pack(const AnyView& from, DType dtype, std::byte* to) {
  with_both_types(from, dtype, [&]<class Host, class Packed>(const Host* host, Packed) {
    auto* packed = reinterpret_cast<Packed*>(to);
    for_each_value(from.shape(), [=](std::size_t at, std::size_t place) {
      packed[place] = converted<Packed>(host[at]);
    });
  });
}

void unpack(const std::byte* from, DType dtype, const AnyView& to) {
  with_both_types(to, dtype, [&]<class Host, class Packed>(Host* host, Packed) {
    const auto* packed = reinterpret_cast<const Packed*>(from);
    for_each_value(to.shape(), [=](std::size_t at, std::size_t place) {
      host[at] = converted<Host>(packed[place]);
    });
  });
}

}  // namespace cistern::detail

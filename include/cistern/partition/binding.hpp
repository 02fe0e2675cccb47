#pragma once

#include <cstdint>
#include <functional>
#include <ranges>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "cistern/memory/buffer.hpp"

// What `Param::bind` makes of its argument.

namespace cistern::detail {

/// One partition's values, or a whole array: a list, or a matrix with a column for each element.
struct Piece {
  AnyView values;
  bool writable = false;
  bool is_view = false;  ///< Of a Cistern type, and so a candidate for use in place.
};

struct Binding {
  std::function<std::vector<Piece>()> pieces;  ///< As they are now. Null if nothing is bound.
  bool per_partition = false;
};

using ScalarValue = std::variant<std::int64_t, double>;

template <class T>
concept Number = std::is_arithmetic_v<T> && Scalar<T>;

template <Number T>
ScalarValue scalar_value(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<double>(value);
  } else {
    if (std::is_unsigned_v<T> && static_cast<std::int64_t>(value) < 0) {
      throw InvalidArgument("scalar: ", value, " does not fit int64");
    }
    return static_cast<std::int64_t>(value);
  }
}

/// Eigen's matrices, arrays, maps and blocks, known without its headers.
template <class T>
concept EigenDense = requires(T& matrix) {
  matrix.data();
  matrix.rowStride();
  matrix.colStride();
  typename T::PlainObject;
};

template <class T>
concept HostList =
    !EigenDense<T> && std::ranges::contiguous_range<T> && Number<std::ranges::range_value_t<T>>;

template <class T>
Piece piece_of(const StridedView<T>& view) {
  return {view, !std::is_const_v<T>, true};
}

template <class T>
Piece piece_of(const View<T>& view) {
  return piece_of(StridedView<T>(view, {view.size()}));
}

template <class T>
Piece piece_of(Buffer<T>& buffer) {
  return piece_of(buffer.strided());
}

template <class T>
Piece piece_of(const Buffer<T>& buffer) {
  return piece_of(buffer.strided());
}

inline Piece piece_of(const AnyView& view) { return {view, false, true}; }

template <HostList List>
Piece piece_of(List& list) {
  Piece piece = piece_of(host_view(list));
  piece.is_view = false;
  return piece;
}

template <EigenDense Matrix>
Piece piece_of(Matrix& matrix) {
  const auto count = [](auto index) { return static_cast<std::size_t>(index); };
  const Shape shape = Matrix::IsVectorAtCompileTime
                          ? Shape({count(matrix.size())}, {count(matrix.innerStride())})
                          : Shape({count(matrix.rows()), count(matrix.cols())},
                                  {count(matrix.rowStride()), count(matrix.colStride())});
  using Element = std::remove_pointer_t<decltype(matrix.data())>;
  return {StridedView<Element>({matrix.data(), shape.span(), Location::host()}, shape),
          !std::is_const_v<Element>};
}

template <class T>
concept OnePiece = requires(T& data) {
  piece_of(data);
};

/// Whether a copy of it refers to the same values.
template <class T>
constexpr bool borrows() {
  if constexpr (EigenDense<T>) {
    return !std::is_same_v<T, typename T::PlainObject>;
  } else if constexpr (HostList<T>) {
    return std::ranges::borrowed_range<T>;
  } else if constexpr (OnePiece<T>) {
    return std::is_copy_constructible_v<T>;
  } else if constexpr (std::is_array_v<T>) {
    return false;
  } else {
    return std::ranges::borrowed_range<T> || borrows<std::ranges::range_value_t<T>>();
  }
}

template <class Data>
std::vector<Piece> pieces_of(Data& data) {
  if constexpr (OnePiece<Data>) {
    return {piece_of(data)};
  } else {
    std::vector<Piece> pieces;
    pieces.reserve(static_cast<std::size_t>(std::ranges::distance(data)));
    for (auto& partition : data) pieces.push_back(piece_of(partition));
    return pieces;
  }
}

template <class Data>
Binding binding_of(Data&& data) {
  using Plain = std::remove_cvref_t<Data>;
  static_assert(OnePiece<Plain> || std::ranges::range<Plain>,
                "bind a list, a matrix or a view, or a list of those");
  constexpr bool kPerPartition = !OnePiece<Plain>;
  if constexpr (kPerPartition && std::ranges::borrowed_range<Plain>) {
    return {[data] { return pieces_of(data); }, true};
  } else if constexpr (std::is_lvalue_reference_v<Data> && (kPerPartition || !borrows<Plain>())) {
    return {[&data] { return pieces_of(data); }, kPerPartition};
  } else {
    static_assert(borrows<Plain>(), "a temporary would be gone before it is copied");
    return {[pieces = pieces_of(data)] { return pieces; }, kPerPartition};
  }
}

}  // namespace cistern::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <typeinfo>

#include "cistern/memory/appender.hpp"
#include "cistern/memory/buffer.hpp"

namespace cistern {

namespace detail {

struct Launch;

/// The type of a value, or of an array's elements.
struct ValueType {
  template <class T>
  static ValueType of() {
    return {ElementType::of<T>().dtype(), sizeof(T), alignof(T), &typeid(T)};
  }
  static ValueType of(DType dtype);

  std::optional<DType> dtype;  ///< Nothing for a record.
  std::size_t size_bytes = 0;
  std::size_t alignment_bytes = 1;
  const std::type_info* identity = nullptr;  ///< Null if a record is known by its size alone.
};

/// What a caller has for a parameter.
enum class Offer : std::uint8_t { Value, ReadOnlyArray, Array, Appender };

template <class T>
concept PlainValue = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> &&
                     !std::is_null_pointer_v<T> && !std::is_array_v<T>;

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace detail

/// One argument of a launch: a view or buffer for a pointer or `Span`, an `Appender`, or a value.
/// For memory of your own, pass a `View` of it.
class Argument {
 public:
  template <class T>
  Argument(View<T> array)
      : offer_(std::is_const_v<T> ? detail::Offer::ReadOnlyArray : detail::Offer::Array),
        type_(detail::ValueType::of<T>()),
        array_(array.bytes()) {}

  template <class T>
  Argument(Buffer<T>& array) : Argument(array.strided().memory()) {}

  template <class T>
  Argument(const Buffer<T>& array) : Argument(array.strided().memory()) {}

  template <class T>
  Argument(Appender<T> appender)
      : offer_(detail::Offer::Appender),
        type_(detail::ValueType::of<T>()),
        value_(detail::bytes_of(appender)) {}

  /// A number converts to the parameter's type if it fits.
  template <detail::PlainValue T>
  Argument(T value) : type_(detail::ValueType::of<T>()), value_(detail::bytes_of(value)) {}

 private:
  friend struct detail::Launch;

  detail::Offer offer_ = detail::Offer::Value;
  detail::ValueType type_;
  View<const std::byte> array_;
  std::string value_;
};

}  // namespace cistern

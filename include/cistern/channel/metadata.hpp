#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace cistern {

/// A struct of plain values that travels with a frame. Its `kName`, such as "imu/2", and its size
/// tell it from other structs; change the name when you change the fields.
template <class T>
concept MetadataStruct =
    std::is_trivially_copyable_v<T> && std::default_initializable<T> && requires {
  std::string_view(T::kName);
};

using MetadataValue = std::variant<std::int64_t, double, std::string, std::vector<std::byte>>;

/// Metadata that needs no shared declaration. Unlike a struct, it takes heap memory to read.
using MetadataMap = std::map<std::string, MetadataValue, std::less<>>;

}  // namespace cistern

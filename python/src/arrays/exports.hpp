#pragma once

#include <map>
#include <optional>
#include <span>

#include "arrays/array.hpp"

namespace cistern::python {

/// An array that another library holds. While it lives, host memory that comes back as an array of
/// that library is known for Cistern's own, with its history. Any thread may destroy it.
class Exported {
 public:
  explicit Exported(const Array& array);
  Exported(const Exported&) = delete;
  Exported& operator=(const Exported&) = delete;
  ~Exported();

  /// The whole allocation that holds these bytes, if it is such an array's.
  static std::optional<Array> find(std::span<const std::byte> bytes);

  using Registry = std::multimap<const std::byte*, const Array*>;

 private:
  Array array_;
  std::optional<Registry::iterator> entry_;
};

}  // namespace cistern::python

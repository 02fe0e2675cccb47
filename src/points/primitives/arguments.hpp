#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "cistern/core/stream.hpp"
#include "cistern/memory/view.hpp"

namespace cistern::detail {

/// A list that a primitive reads or writes, under the name that its caller knows.
struct Argument {
  template <class T>
  Argument(const char* field, View<T> list) : name(field), bytes(list.bytes()), size(list.size()) {}

  const char* name;
  View<const std::byte> bytes;
  std::size_t size;
};

/// Checks the arguments of one primitive, and throws `InvalidArgument` in its name.
class ArgumentCheck {
 public:
  explicit constexpr ArgumentCheck(const char* operation) : operation_(operation) {}

  /// Positions in a list are 32 bits wide.
  void length(std::size_t count) const;

  void same_size(const Argument& list, const char* other, std::size_t other_size) const;
  void one_element(const Argument& count) const;

  /// The number of segments that `starts` has room for.
  std::size_t segment_room(View<const std::uint32_t> starts) const;

  void scratch(View<std::byte> given, std::size_t needed_bytes, Device device) const;

  /// The last check: `stream` reaches every list, and no output overlaps another list. It then
  /// notes their use, and counts as transfers those that a GPU reads or writes in host memory.
  void use(std::initializer_list<Argument> inputs, std::initializer_list<Argument> outputs,
           StreamRef stream) const;

 private:
  void apart(const Argument& output, std::initializer_list<Argument> others) const;

  const char* operation_;
};

}  // namespace cistern::detail

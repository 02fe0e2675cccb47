#pragma once

#include <cstring>
#include <span>
#include <string_view>

#include "cistern/core/error.hpp"

// Values one after another, with no padding, in this machine's byte order. A text or a run of bytes
// comes behind its length.

namespace cistern::detail {

/// Counts on past the end of its room, and writes nothing there.
class Packer {
 public:
  explicit Packer(std::span<std::byte> room = {}) : room_(room) {}

  template <class T>
  void put(const T& value) {
    append(&value, sizeof value);
  }

  void put_bytes(std::span<const std::byte> bytes) {
    put(static_cast<std::uint32_t>(bytes.size()));
    append(bytes.data(), bytes.size());
  }

  void put_text(std::string_view text) { put_bytes(std::as_bytes(std::span(text))); }

  std::size_t size_bytes() const { return size_bytes_; }

 private:
  void append(const void* data, std::size_t size_bytes) {
    if (size_bytes != 0 && size_bytes_ < room_.size() && size_bytes <= room_.size() - size_bytes_) {
      std::memcpy(room_.data() + size_bytes_, data, size_bytes);
    }
    size_bytes_ += size_bytes;
  }

  std::span<std::byte> room_;
  std::size_t size_bytes_ = 0;
};

/// Throws `FormatError` instead of reading past the end.
class Unpacker {
 public:
  explicit Unpacker(std::span<const std::byte> bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }

  template <class T>
  T get() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  std::span<const std::byte> get_bytes() { return take(get<std::uint32_t>()); }

  std::string_view get_text() {
    const std::span<const std::byte> bytes = get_bytes();
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  std::span<const std::byte> rest() const { return rest_; }

 private:
  std::span<const std::byte> take(std::size_t size_bytes) {
    if (size_bytes > rest_.size()) throw FormatError("a frame's description is cut short");
    const std::span<const std::byte> taken = rest_.first(size_bytes);
    rest_ = rest_.subspan(size_bytes);
    return taken;
  }

  std::span<const std::byte> rest_;
};

}  // namespace cistern::detail

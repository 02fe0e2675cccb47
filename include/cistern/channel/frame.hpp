#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "cistern/channel/frame_layout.hpp"
#include "cistern/channel/metadata.hpp"
#include "cistern/memory/buffer.hpp"

namespace cistern {
namespace detail {
class HeldFrame;
}

/// A received frame, which is read-only and stays whole whatever becomes of its sender or its
/// receiver. It is released as a pooled buffer is: when its last holder lets go, on any thread, and
/// after the work queued by then on the streams that used it. A view's `allocation()` is a holder.
class Frame {
  struct Key {
    explicit Key() = default;
  };

 public:
  /// For a receiver alone, which makes it in its place in the result.
  Frame(Key /*key*/, Allocation memory, std::size_t size_bytes)
      : holder_(std::move(memory), size_bytes) {}

  Frame(Frame&&) noexcept = default;
  Frame& operator=(Frame&&) noexcept = default;

  /// Counts from 0 for each sender. A gap is frames that were dropped.
  std::uint64_t sequence() const;

  /// As the sender gave it, or else `publish_ns`.
  std::int64_t capture_ns() const;

  /// When `publish` was called, since 1970 by the system clock of the sender's host.
  std::int64_t publish_ns() const;

  std::size_t array_count() const;
  std::string_view array_name(std::size_t index) const;
  bool has_array(std::string_view name) const;

  /// Throws `InvalidArgument`, with the names that there are, if the frame has no such array.
  AnyView array(std::string_view name) const;

  /// Likewise, and if its elements are not of `T`. A record is known by its size alone.
  template <class T>
  StridedView<const T> array(std::string_view name) const {
    const AnyView found = array(name);
    detail::require_element(name, found.type(), ElementType::of<T>());
    return {found.bytes().reinterpret<const T>(), found.shape()};
  }

  /// The frame's only array as a list. Throws `InvalidArgument` unless it is one, dense and of `T`.
  template <class T>
  View<const T> view() const {
    const View<const std::byte> list =
        is_list_of(detail::element_code<T>()) ? bytes() : list_of(ElementType::of<T>());
    return list.reinterpret<const T>();
  }

  /// The whole frame, with the gaps between its arrays.
  View<const std::byte> bytes() const {
    if (!holder_.allocation()) throw_released();
    return holder_;
  }

  Location location() const { return bytes().location(); }

  /// The `kName` of the struct that it carries. Empty for a map, or no metadata.
  std::string_view metadata_name() const;

  /// Throws `InvalidArgument` unless the frame carries a struct of that name and size.
  template <MetadataStruct T>
  T metadata() const {
    T value{};
    read_struct(T::kName, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  /// Empty if it carries no metadata. Throws `InvalidArgument` if it carries a struct.
  MetadataMap metadata_map() const;

  /// Lets go now, as the destructor would. Later calls throw `InvalidState`.
  void release() noexcept { holder_.release(); }

 private:
  friend class detail::HeldFrame;

  [[noreturn]] static void throw_released();
  bool is_list_of(std::uint64_t element) const;
  View<const std::byte> list_of(const ElementType& wanted) const;
  void read_struct(std::string_view name, std::span<std::byte> bytes) const;

  Buffer<std::byte> holder_;
};

}  // namespace cistern

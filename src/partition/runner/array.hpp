#pragma once

#include "cistern/jit/argument.hpp"
#include "cistern/memory/pool.hpp"
#include "partition/runner/layout.hpp"

namespace cistern::detail {

/// One of a runner's arrays: in one allocation of its pool, or in the caller's views.
class DeviceArray {
 public:
  /// Blocking. Zeros, in a layout that has its offsets.
  DeviceArray(Layout layout, PartitionAlignment alignment, Pool& pool, StreamRef stream);

  /// In place. `layout` is that of `views`, with no offsets yet.
  DeviceArray(Layout layout, std::span<const Piece> views);

  /// Whether `pieces` can serve a kernel on `device` as they are.
  static bool usable_in_place(std::span<const Piece> pieces, Device device);

  /// Blocking. Puts the offsets of so many partitions on the device, as `int_type`.
  void upload_offsets(std::size_t partitions, DType int_type, Pool& pool, StreamRef stream);

  /// Takes the memory of `other`, which has the same layout.
  void move_to(DeviceArray other);

  const Layout& layout() const { return layout_; }
  bool in_place() const { return !storage_.allocation(); }
  bool writable() const { return writable_; }
  std::span<const std::int64_t> offsets() const { return offsets_; }
  View<std::byte> part(std::size_t index) const;

  /// The memory that it really covers.
  std::span<const View<const std::byte>> ranges() const { return ranges_; }

  /// The argument for a kernel. The caller also calls `used_on`.
  Argument values(bool written) const;
  Argument offsets_argument() const;
  void used_on(StreamRef stream, bool written) const;

  /// Blocking. `pieces` has been measured: it has one for each part, or one for them all.
  void copy_to(std::span<const Piece> pieces, std::optional<std::size_t> only, const Pool& pool,
               StreamRef stream);
  void copy_back(std::span<const Piece> pieces, std::optional<std::size_t> only, const Pool& pool,
                 StreamRef stream) const;

  /// Whether anything may have given values to that part, or to all.
  bool filled(std::optional<std::size_t> only = std::nullopt) const {
    return unfilled_.empty() || (only && !unfilled_[*only]);
  }
  void note_filled(std::optional<std::size_t> only = std::nullopt);

 private:
  AnyView host_part(std::span<const Piece> pieces, std::size_t index,
                    std::size_t values_before) const;

  template <class Move>
  void for_each_part(std::span<const Piece> pieces, std::optional<std::size_t> only,
                     Move move) const;
  View<std::byte> copied_range(std::optional<std::size_t> only) const;

  Layout layout_;
  Buffer<std::byte> storage_;
  View<const std::byte> whole_;
  std::vector<View<const std::byte>> ranges_;
  bool writable_ = true;
  std::vector<bool> unfilled_;  // By part. Empty once none is.
  std::size_t unfilled_count_ = 0;
  std::vector<std::int64_t> offsets_;
  DType int_type_ = DType::Int64;
  Buffer<std::byte> device_offsets_;
};

/// Blocking. A list of integers on the pool's device, as `int_type`.
Buffer<std::byte> upload_integers(std::span<const std::int64_t> values, DType int_type, Pool& pool,
                                  StreamRef stream);

Argument array_argument(View<const std::byte> bytes, DType dtype, bool written);

}  // namespace cistern::detail

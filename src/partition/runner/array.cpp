#include "partition/runner/array.hpp"

#include <algorithm>
#include <cstring>

#include "cistern/memory/transfer.hpp"
#include "core/checked_math.hpp"
#include "partition/runner/packing.hpp"

namespace cistern::detail {

DeviceArray::DeviceArray(Layout layout, PartitionAlignment alignment, Pool& pool, StreamRef stream)
    : layout_(std::move(layout)) {
  constexpr std::size_t kPoolAlignment = 256;
  const auto unit = static_cast<std::size_t>(alignment);
  const std::size_t total_bytes = layout_.offsets.back() * size_bytes(layout_.dtype);
  storage_ = pool.allocate<std::byte>(std::max<std::size_t>(total_bytes, 1) +
                                      (unit > kPoolAlignment ? unit - kPoolAlignment : 0));
  const auto address = reinterpret_cast<std::uintptr_t>(storage_.data());
  whole_ = storage_.view().slice(round_up(address, unit) - address, total_bytes);
  ranges_ = {whole_};
  for (const std::size_t size : layout_.sizes) unfilled_.push_back(size != 0);
  unfilled_count_ = std::ranges::count(unfilled_, true);
  if (unfilled_count_ == 0) note_filled();
  fill(detail::writable(whole_), std::byte{0}, stream);
  stream.wait();
}

DeviceArray::DeviceArray(Layout layout, std::span<const Piece> views)
    : layout_(std::move(layout)), writable_(std::ranges::all_of(views, &Piece::writable)) {
  for (const Piece& view : views) ranges_.push_back(view.values.bytes());
  whole_ = ranges_[0];
  place_parts(layout_, PartitionAlignment::None);
  if (views.size() == 1) return;
  // The kernel sees one array, from the lowest of them to the highest.
  std::uintptr_t low = UINTPTR_MAX;
  std::uintptr_t high = 0;
  const auto address = [](const View<const std::byte>& view) {
    return reinterpret_cast<std::uintptr_t>(view.data());
  };
  for (const View<const std::byte>& range : ranges_) {
    if (range.empty()) continue;
    if (address(range) < low) whole_ = range;
    low = std::min(low, address(range));
    high = std::max(high, address(range) + range.size());
  }
  if (high == 0) return;
  whole_ = {whole_.data(), high - low, whole_.location()};
  const auto offset = [&](std::uintptr_t place) {
    return static_cast<std::int64_t>((place - low) / size_bytes(layout_.dtype));
  };
  for (std::size_t p = 0; p < views.size(); ++p)
    layout_.offsets[p] = ranges_[p].empty() ? 0 : offset(address(ranges_[p]));
  layout_.offsets.back() = offset(high);
}

bool DeviceArray::usable_in_place(std::span<const Piece> pieces, Device device) {
  return std::ranges::all_of(pieces, [&](const Piece& piece) {
    return piece.is_view &&
           (piece.values.bytes().empty() ||
            (in_device_order(piece) && piece.values.location().reachable_from(device)));
  });
}

void DeviceArray::upload_offsets(std::size_t partitions, DType int_type, Pool& pool,
                                 StreamRef stream) {
  offsets_ = layout_.offsets;
  offsets_.insert(offsets_.begin(), partitions + 1 - offsets_.size(), 0);
  if (int_type == DType::Int32 && offsets_.back() > INT32_MAX) {
    throw InvalidArgument("it spans ", offsets_.back(),
                          " values, too many for an int_type of int32; use int64");
  }
  int_type_ = int_type;
  if (layout_.kind != Layout::Kind::Matrix)
    device_offsets_ = upload_integers(offsets_, int_type, pool, stream);
}

void DeviceArray::note_filled(std::optional<std::size_t> only) {
  if (only && filled(only)) return;
  if (only) unfilled_[*only] = false;
  if (!only || --unfilled_count_ == 0) unfilled_.clear();
}

void DeviceArray::move_to(DeviceArray other) {
  whole_ = other.whole_;
  ranges_ = std::move(other.ranges_);
  writable_ = other.writable_;
}

View<std::byte> DeviceArray::part(std::size_t index) const {
  if (ranges_.size() > 1) return detail::writable(ranges_[index]);
  const std::size_t value_bytes = size_bytes(layout_.dtype);
  return detail::writable(whole_).slice(layout_.offsets[index] * value_bytes,
                                        layout_.sizes[index] * value_bytes);
}

Argument DeviceArray::values(bool written) const {
  return array_argument(whole_, layout_.dtype, written && writable_);
}

Argument DeviceArray::offsets_argument() const {
  return array_argument(device_offsets_, int_type_, false);
}

void DeviceArray::used_on(StreamRef stream, bool written) const {
  if (ranges_.size() == 1) return;  // The launch has that one.
  for (const View<const std::byte>& range : ranges_)
    written ? detail::writable(range).used_on(stream) : range.used_on(stream);
}

AnyView DeviceArray::host_part(std::span<const Piece> pieces, std::size_t index,
                               std::size_t values_before) const {
  if (pieces.size() == layout_.sizes.size()) return pieces[index].values;
  const AnyView& all = pieces[0].values;
  const Shape& shape = all.shape();
  const std::size_t rows = shape.rank() == 2 ? shape.extent(0) : 1;
  const Shape part =
      slice_shape(shape, shape.rank() - 1, values_before / rows, layout_.sizes[index] / rows, 1);
  const std::size_t skipped_bytes =
      values_before / rows * shape.strides().back() * all.type().size_bytes();
  return {all.bytes().slice(skipped_bytes, all.bytes().size() - skipped_bytes), all.type(), part};
}

/// Calls `move(the host's part, its place in the copied range)`.
template <class Move>
void DeviceArray::for_each_part(std::span<const Piece> pieces, std::optional<std::size_t> only,
                                Move move) const {
  std::size_t values_before = 0;
  for (std::size_t p = 0; p < layout_.sizes.size(); values_before += layout_.sizes[p++]) {
    if (layout_.sizes[p] == 0 || only.value_or(p) != p) continue;
    move(host_part(pieces, p, values_before),
         only ? 0 : layout_.offsets[p] * size_bytes(layout_.dtype));
  }
}

View<std::byte> DeviceArray::copied_range(std::optional<std::size_t> only) const {
  return only ? part(*only) : detail::writable(whole_);
}

void DeviceArray::copy_to(std::span<const Piece> pieces, std::optional<std::size_t> only,
                          const Pool& pool, StreamRef stream) {
  const View<std::byte> range = copied_range(only);
  Buffer<std::byte> staged;
  // The host's values may be what earlier work on the stream produces.
  stream.wait();
  if (!stream.device().is_cpu() && !range.empty()) {
    staged = pool.staging().allocate<std::byte>(range.size());
    if (!only && layout_.values() * size_bytes(layout_.dtype) != range.size())
      std::memset(staged.data(), 0, range.size());
  }
  std::byte* const packed = staged.empty() ? range.data() : staged.data();
  for_each_part(pieces, only, [&](const AnyView& host, std::size_t at) {
    pack(host, layout_.dtype, packed + at);
  });
  if (!staged.empty()) copy(staged.view(), range, stream);
  note_filled(only);
}

void DeviceArray::copy_back(std::span<const Piece> pieces, std::optional<std::size_t> only,
                            const Pool& pool, StreamRef stream) const {
  const View<std::byte> range = copied_range(only);
  Buffer<std::byte> staged;
  if (!stream.device().is_cpu() && !range.empty()) {
    staged = pool.staging().allocate<std::byte>(range.size());
    copy(range, staged.view(), stream);
  }
  stream.wait();
  const std::byte* const packed = staged.empty() ? range.data() : staged.data();
  for_each_part(pieces, only, [&](const AnyView& host, std::size_t at) {
    unpack(packed + at, layout_.dtype, host);
  });
}

Buffer<std::byte> upload_integers(std::span<const std::int64_t> values, DType int_type, Pool& pool,
                                  StreamRef stream) {
  std::vector<std::byte> packed(values.size() * size_bytes(int_type));
  pack(AnyView(host_view(values), {values.size()}), int_type, packed.data());
  Buffer<std::byte> uploaded = pool.allocate<std::byte>(packed.size());
  upload(packed, uploaded, stream);
  return uploaded;
}

Argument array_argument(View<const std::byte> bytes, DType dtype, bool written) {
  return with_element_type(dtype, [&]<class T>(T) {
    return written ? Argument(writable(bytes).reinterpret<T>())
                   : Argument(bytes.reinterpret<const T>());
  });
}

}  // namespace cistern::detail

#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "cistern/channel/frame_layout.hpp"
#include "cistern/channel/metadata.hpp"
#include "cistern/memory/strided_view.hpp"

namespace cistern {
namespace detail {

struct Slot;

/// What a loan reads of its slot without a call.
struct SlotFront {
  View<std::byte> frame;
};

}  // namespace detail

/// A slot to fill in place and publish. It starts with whatever an earlier frame left there. If it
/// ends unpublished, the slot goes back once the streams that used it have passed.
class AnyLoan {
 public:
  AnyLoan(AnyLoan&& other) noexcept : slot_(std::exchange(other.slot_, nullptr)) {}
  AnyLoan& operator=(AnyLoan&& other) noexcept;
  ~AnyLoan() {
    if (slot_ != nullptr) abandon();
  }

  /// The whole frame.
  View<std::byte> bytes() const {
    if (slot_ == nullptr) throw_spent();
    return slot_->frame;
  }

  /// One array of its layout. Throws `InvalidArgument` if there is none of that name and type.
  template <class T>
  StridedView<T> array(std::string_view name) const {
    const ArrayLayout& found = find(name, ElementType::of<T>());
    return {bytes().slice(found.offset_bytes, found.shape.span() * sizeof(T)).reinterpret<T>(),
            found.shape};
  }

  /// Gives the frame other arrays, such as fewer points once their number is known, and moves no
  /// byte. Throws `InvalidArgument` if they do not fit the slot.
  void describe(const FrameLayout& layout);

  /// When the data was measured, by a clock of your choice. By default, when it is published.
  void set_capture_ns(std::int64_t capture_ns);

  /// Each replaces the frame's metadata. Throws `InvalidArgument` past the limit on its size.
  template <MetadataStruct T>
  void set_metadata(const T& value) {
    set_struct(T::kName, std::as_bytes(std::span(&value, 1)));
  }
  void set_metadata(const MetadataMap& map);

  /// The slot's number: for a sender of your own buffers, its place among them.
  std::size_t slot() const;

 protected:
  void resize_list(std::size_t count);

 private:
  friend class Sender;

  explicit AnyLoan(detail::SlotFront* slot) : slot_(slot) {}

  [[noreturn]] static void throw_spent();
  detail::Slot& held() const;
  const ArrayLayout& find(std::string_view name, const ElementType& wanted) const;
  void set_struct(std::string_view name, std::span<const std::byte> bytes);
  void abandon() noexcept;

  detail::SlotFront* slot_;
};

/// The loan of a frame that is one list of `T`, named `kDefaultArray`.
template <class T>
class Loan : public AnyLoan {
 public:
  View<T> view() const { return bytes().template reinterpret<T>(); }

  /// The elements, for the host to write. Throws if it cannot reach them.
  std::span<T> span() const { return view().span(); }

  /// Changes their number, and moves none. Throws `InvalidArgument` if they do not fit the slot.
  void resize(std::size_t count) { resize_list(count); }

 private:
  friend class Sender;

  explicit Loan(AnyLoan&& loan) : AnyLoan(std::move(loan)) {}
};

}  // namespace cistern

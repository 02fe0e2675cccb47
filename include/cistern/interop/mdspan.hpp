#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <version>

#ifdef __cpp_lib_mdspan
#include <mdspan>
#endif

#include "cistern/interop/mdspan_layout.hpp"
#include "cistern/memory/operand.hpp"

namespace cistern {

namespace detail {

template <class T>
inline constexpr bool kIsBuffer = false;
template <class T>
inline constexpr bool kIsBuffer<Buffer<T>> = true;

/// The type of a forwarded argument, unless it is a temporary buffer, which an mdspan would
/// outlive.
template <class Source>
concept Lasting = !kIsBuffer<std::remove_const_t<Source>>;

/// An mdspan, of any library, that a shape and a pointer describe.
template <class Mdspan>
concept PlainMdspan = Mdspan::rank()
>= 1 && Mdspan::rank() <= Shape::kMaxRank&& Mdspan::is_always_strided() &&
    std::is_same_v<typename Mdspan::reference, typename Mdspan::element_type&>&& std::is_same_v<
        typename Mdspan::data_handle_type, typename Mdspan::element_type*>;

}  // namespace detail

/// Borrows the elements of a `View`, `StridedView` or `Buffer` as an mdspan of that type, from any
/// library. Throws `InvalidArgument` if its rank, static extents, layout or index type does not
/// fit, or the memory has no address. The mdspan does not know who can reach the elements.
template <detail::PlainMdspan Mdspan, detail::Lasting Source>
Mdspan as_mdspan(Source&& source) {
  static_assert(std::is_same_v<detail::ValueOf<Source>, typename Mdspan::value_type>,
                "the mdspan has another type of element");
  const StridedView<typename Mdspan::element_type> view = detail::operand(source);
  const auto mapping = detail::mapping_of<typename Mdspan::mapping_type>(view.shape());
  const auto memory = view.memory();
  if (memory.data() == nullptr && !memory.empty()) {
    throw InvalidArgument("mdspan: ", view.location(), " has no address; allocate it with host ",
                          "access, or copy it");
  }
  // A writable `span` tells the buffer that the host may write to it.
  const bool on_host = view.location().reachable_from(Device::cpu());
  return Mdspan(on_host ? memory.span().data() : memory.data(), mapping);
}

#ifdef __cpp_lib_mdspan
/// The same as a `std::mdspan` with dynamic extents and any strides.
template <std::size_t Rank, detail::Lasting Source>
auto to_mdspan(Source&& source) {
  using Element = detail::ElementOf<Source>;
  return as_mdspan<std::mdspan<Element, std::dextents<std::size_t, Rank>, std::layout_stride>>(
      source);
}
#endif

/// Borrows an mdspan of memory that you manage, and that must outlive the work queued on it.
template <detail::PlainMdspan Mdspan>
StridedView<typename Mdspan::element_type> from_mdspan(const Mdspan& elements,
                                                       const Location& location) {
  const Shape shape = detail::shape_of(elements);
  return {{elements.data_handle(), shape.span(), location}, shape};
}

/// Borrows an mdspan that lies within `memory`, whose buffer then learns of the streams that use
/// the result. Throws `InvalidArgument` if it lies elsewhere.
template <detail::PlainMdspan Mdspan>
StridedView<typename Mdspan::element_type> from_mdspan(const Mdspan& elements,
                                                       View<typename Mdspan::element_type> memory) {
  constexpr std::size_t kElementBytes = sizeof(typename Mdspan::element_type);
  const Shape shape = detail::shape_of(elements);
  if (shape.size() == 0) return {memory, shape};
  // An address before the memory wraps around to a huge offset.
  const std::size_t offset_bytes = reinterpret_cast<std::uintptr_t>(elements.data_handle()) -
                                   reinterpret_cast<std::uintptr_t>(memory.data());
  if (offset_bytes >= memory.size_bytes() || offset_bytes % kElementBytes != 0) {
    throw InvalidArgument("from_mdspan: the mdspan does not begin at one of the view's ",
                          memory.size(), " elements; pass the view that it was made from");
  }
  const std::size_t offset = offset_bytes / kElementBytes;
  return {memory.slice(offset, memory.size() - offset), shape};
}

}  // namespace cistern

#include "cistern/channel/frame.hpp"

#include <algorithm>

#include "channel/metadata_codec.hpp"
#include "channel/receiver/held_frame.hpp"
#include "channel/remote.hpp"

namespace cistern {
namespace {

using detail::HeldFrame;

std::string array_names(const Frame& frame) {
  std::string names;
  for (std::size_t i = 0; i < frame.array_count(); ++i) {
    names.append(i == 0 ? "'" : ", '").append(frame.array_name(i)).append("'");
  }
  return names.empty() ? "none" : names;
}

detail::EncodedMetadata metadata_of(const Frame& frame) {
  return detail::split_metadata(HeldFrame::of(frame).metadata());
}

}  // namespace

std::uint64_t Frame::sequence() const { return HeldFrame::of(*this).header().sequence; }

std::int64_t Frame::capture_ns() const { return HeldFrame::of(*this).header().capture_ns; }

std::int64_t Frame::publish_ns() const { return HeldFrame::of(*this).header().publish_ns; }

void Frame::throw_released() { throw InvalidState("frame: it has been released or moved from"); }

bool Frame::is_list_of(std::uint64_t element) const {
  return HeldFrame::of(*this).header().element == element;
}

std::size_t Frame::array_count() const {
  const FrameLayout* layout = HeldFrame::of(*this).layout();
  return layout != nullptr ? layout->arrays().size() : 1;
}

std::string_view Frame::array_name(std::size_t index) const {
  if (index >= array_count()) {
    throw InvalidArgument("frame: it has ", array_count(), " arrays, and none at index ", index);
  }
  const FrameLayout* layout = HeldFrame::of(*this).layout();
  return layout != nullptr ? layout->arrays()[index].name : kDefaultArray;
}

bool Frame::has_array(std::string_view name) const {
  const FrameLayout* layout = HeldFrame::of(*this).layout();
  return layout != nullptr ? layout->find(name) != nullptr : name == kDefaultArray;
}

AnyView Frame::array(std::string_view name) const {
  if (!has_array(name)) {
    throw InvalidArgument("frame: it has no array '", name, "'; it has ", array_names(*this));
  }
  const HeldFrame& held = HeldFrame::of(*this);
  const View<const std::byte> all = bytes();
  if (held.layout() == nullptr) return {all, detail::element_of(held.header().element)};
  const ArrayLayout& array = *held.layout()->find(name);
  return {all.slice(array.offset_bytes, all.size() - array.offset_bytes), array.type, array.shape};
}

View<const std::byte> Frame::list_of(const ElementType& wanted) const {
  if (array_count() != 1) {
    throw InvalidArgument("frame: view needs one array, and it has ", array_names(*this),
                          "; ask for one by name");
  }
  const AnyView only = array(array_name(0));
  detail::require_element(array_name(0), only.type(), wanted);
  if (!only.shape().dense()) {
    throw InvalidArgument("frame: array '", array_name(0), "' is ", only.shape(),
                          ", which is no list; ask for it by name");
  }
  return only.bytes();
}

std::string_view Frame::metadata_name() const { return metadata_of(*this).struct_name; }

void Frame::read_struct(std::string_view name, std::span<std::byte> bytes) const {
  const auto [found, content] = metadata_of(*this);
  if (found.empty()) {
    throw InvalidArgument("frame: it carries ", content.empty() ? "no metadata" : "a map",
                          ", not the struct '", name, "'");
  }
  if (found != name || content.size() != bytes.size()) {
    throw InvalidArgument("frame: it carries the struct '", found, "' of ", content.size(),
                          " bytes, not '", name, "' of ", bytes.size());
  }
  std::ranges::copy(content, bytes.begin());
}

MetadataMap Frame::metadata_map() const {
  const auto [found, content] = metadata_of(*this);
  if (!found.empty())
    throw InvalidArgument("frame: it carries the struct '", found, "', not a map");
  return detail::decode_map(content);
}

detail::Envelope detail::envelope_of(const Frame& frame) {
  const HeldFrame& held = HeldFrame::of(frame);
  return {held.header(), held.notes()};
}

}  // namespace cistern

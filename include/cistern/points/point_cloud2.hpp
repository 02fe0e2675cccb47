#pragma once

#include <algorithm>
#include <iterator>

#include "cistern/points/point_view.hpp"

// For `sensor_msgs::PointCloud2` of ROS 1 or 2, or any type with its members. No ROS is needed.

namespace cistern {

/// The layout of `message`, with the points in `data`, such as a copy of its own on a GPU. Throws
/// `InvalidArgument` if the message lacks x, y or z, or contradicts itself.
template <class Message>
PointView view_point_cloud2(const Message& message, View<const std::byte> data) {
  // By `PointField::datatype`, which counts from 1.
  constexpr std::array kTypes = {DType::Int8,  DType::UInt8,  DType::Int16,   DType::UInt16,
                                 DType::Int32, DType::UInt32, DType::Float32, DType::Float64};
  constexpr std::array kNames = {"x", "y", "z"};
  RowLayout layout = {.width = message.width,
                      .height = message.height,
                      .point_step_bytes = message.point_step,
                      .row_step_bytes = message.row_step,
                      .order = message.is_bigendian ? std::endian::big : std::endian::little};
  if (layout.width == 0 || layout.height == 0) return PointView::rows(data, {});
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto is_named = [&](const auto& field) { return field.name == kNames[axis]; };
    const auto found =
        std::count_if(std::begin(message.fields), std::end(message.fields), is_named);
    if (found != 1) {
      throw InvalidArgument("PointCloud2: ", found, " fields are named '", kNames[axis],
                            "'; exactly one must be");
    }
    const auto& field =
        *std::find_if(std::begin(message.fields), std::end(message.fields), is_named);
    const std::size_t datatype = field.datatype;
    if (datatype < 1 || datatype > kTypes.size() || field.count > 1) {
      throw InvalidArgument("PointCloud2: field '", kNames[axis], "' has datatype ", datatype,
                            " and count ", field.count, "; it must be one value of type 1 to 8");
    }
    layout.offset_bytes[axis] = field.offset;
    layout.dtypes[axis] = kTypes[datatype - 1];
  }
  return PointView::rows(data, layout);
}

/// The points in `message.data`, in place.
template <class Message>
PointView view_point_cloud2(const Message& message) {
  return view_point_cloud2(message, host_view(message.data).bytes());
}

template <class Message>
PointView view_point_cloud2(const Message&& message) = delete;

}  // namespace cistern

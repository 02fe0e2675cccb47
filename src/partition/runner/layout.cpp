#include "partition/runner/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/checked_math.hpp"

namespace cistern::detail {
namespace {

DType dtype_in(std::span<const Piece> pieces) {
  const auto name_of = [](const Piece& piece) {
    return piece.values.type().dtype() ? name(*piece.values.type().dtype()) : "records";
  };
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    if (name_of(pieces[p]) != name_of(pieces[0])) {
      throw InvalidArgument("type mismatch in partition ", p, ": expected ", name_of(pieces[0]),
                            ", got ", name_of(pieces[p]));
    }
    if (pieces[p].values.shape().rank() - 1 > 1) {
      throw InvalidArgument("it has ", pieces[p].values.shape().rank(),
                            " axes; bind a list or a matrix");
    }
  }
  require_element_type(pieces[0].values.type().dtype().value_or(DType::UInt8));
  return *pieces[0].values.type().dtype();
}

/// What most partitions have, so that the message blames the odd one.
std::size_t values_per_element(std::span<const Piece> pieces,
                               std::span<const std::size_t> elements) {
  std::map<std::size_t, std::size_t> votes;
  std::optional<std::size_t> best;
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    const Shape& shape = pieces[p].values.shape();
    if (elements[p] == 0 || shape.size() == 0 ||
        (shape.rank() == 1 && shape.size() % elements[p] != 0))
      continue;
    const std::size_t each = shape.rank() == 2 ? shape.extent(0) : shape.size() / elements[p];
    if (++votes[each] > (best ? votes[*best] : 0) || !best) best = each;
  }
  return best.value_or(1);
}

void check_partition(const Shape& shape, std::size_t p, std::size_t elements, std::size_t each) {
  if (shape.rank() == 2 && shape.size() != 0 && shape.extent(1) != elements) {
    throw InvalidArgument("partition ", p, " size mismatch: expected ", elements,
                          " columns, one for each element, got ", shape.extent(1));
  }
  if (shape.rank() == 2 && shape.size() != 0 && shape.extent(0) != each) {
    throw InvalidArgument("matrix dimension mismatch in partition ", p, ": expected ", each,
                          " rows, got ", shape.extent(0));
  }
  if (shape.size() != elements * each) {
    throw InvalidArgument("partition ", p, " size mismatch: expected ", elements * each, ", got ",
                          shape.size());
  }
}

}  // namespace

std::size_t Layout::values() const { return std::reduce(sizes.begin(), sizes.end()); }

std::string Layout::text() const {
  if (kind == Kind::Matrix)
    return fmt::format("a {} x {} matrix of {}", rows, values() / rows, name(dtype));
  return fmt::format("{} {} values of {}", values(),
                     kind == Kind::Global ? "global" : "partitioned", name(dtype));
}

void require_element_type(DType dtype) {
  using enum DType;
  if (dtype == Float32 || dtype == Float64 || dtype == Int32 || dtype == Int64) return;
  throw InvalidArgument("its values must be float32, float64, int32 or int64");
}

Layout measure(std::span<const Piece> pieces, bool per_partition, Layout::Kind kind,
               std::span<const std::size_t> elements) {
  if (per_partition && kind == Layout::Kind::Matrix) {
    throw InvalidArgument(
        "cannot use to_matrix() with partitioned matrices; bind one matrix for all partitions");
  }
  if (per_partition && kind == Layout::Kind::Global)
    throw InvalidArgument("cannot use global() with partitioned data");
  const bool holds_all = !per_partition && pieces[0].is_view;
  if (kind == Layout::Kind::Partitioned && pieces.size() != elements.size() && !holds_all) {
    throw InvalidArgument(
        "partition count mismatch: expected ", elements.size(), ", got ", pieces.size(),
        per_partition ? ""
                      : "; bind a list of partitions or one view of them all, or add global()");
  }
  Layout layout = {kind, dtype_in(pieces)};
  const Shape& first = pieces[0].values.shape();
  if (kind == Layout::Kind::Matrix) {
    if (first.rank() != 2 || first.size() == 0)
      throw InvalidArgument("to_matrix() needs a matrix with rows and columns, not ", first);
    layout.rows = first.extent(0);
  }
  if (kind != Layout::Kind::Partitioned || (elements.size() == 1 && first.rank() == 1)) {
    if (kind == Layout::Kind::Partitioned && first.size() == 0)
      check_partition(first, 0, elements[0], 1);
    layout.sizes = {first.size()};
  } else if (pieces.size() == elements.size()) {
    const std::size_t each = values_per_element(pieces, elements);
    for (std::size_t p = 0; p < pieces.size(); ++p) {
      check_partition(pieces[p].values.shape(), p, elements[p], each);
      layout.sizes.push_back(elements[p] * each);
    }
  } else {
    const std::size_t total = std::reduce(elements.begin(), elements.end());
    const std::size_t each =
        first.rank() == 2 ? first.extent(0) : first.size() / std::max<std::size_t>(total, 1);
    if (first.size() != total * each || (first.size() == 0 && total != 0)) {
      throw InvalidArgument(
          "size mismatch: one view of all partitions needs as many values for each of ", total,
          " elements, and has ", first);
    }
    for (const std::size_t count : elements) layout.sizes.push_back(count * each);
  }
  return layout;
}

void place_parts(Layout& layout, PartitionAlignment alignment) {
  const std::size_t value_bytes = size_bytes(layout.dtype);
  const std::size_t unit = std::max(static_cast<std::size_t>(alignment), value_bytes);
  layout.offsets = {0};
  std::size_t end_bytes = 0;
  for (const std::size_t size : layout.sizes) {
    end_bytes =
        round_up(checked_bytes(multiply_add(size, value_bytes, end_bytes, "an array"), 1), unit);
    layout.offsets.push_back(static_cast<std::int64_t>(end_bytes / value_bytes));
  }
}

bool in_device_order(const Piece& piece) { return piece.values.shape().transpose().dense(); }

}  // namespace cistern::detail

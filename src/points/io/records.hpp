#pragma once

#include <algorithm>
#include <bit>

#include "points/io/byte_reader.hpp"
#include "points/io/decoder.hpp"
#include "points/io/table.hpp"

// Binary rows that all have one size, so that any of them can be found by seeking.
namespace cistern::io {

/// Throws `FormatError` if the rows cannot fit in what lies ahead, or in any file.
void require_rows(const ByteReader& bytes, const Table& table);

/// Moves from the first row to the first of `part`, after `require_rows`.
Share seek_share(ByteReader& bytes, const Table& table, FilePart part);

/// Takes a record for each point of `to`, and calls `unpack(records, points)` with as many at a
/// time as stay in the cache.
template <class Unpack>
void unpack_records(ByteReader& bytes, std::size_t record_bytes, Coordinates to, Unpack unpack) {
  const std::size_t batch = std::max<std::size_t>(ByteReader::kChunkBytes / record_bytes, 1);
  for (std::size_t first = 0; first < to.size(); first += batch) {
    const Coordinates points = to.slice(first, batch);
    unpack(bytes.take(points.size() * record_bytes).data(), points);
  }
}

/// Fills `to` from the marked columns of the next rows.
void read_records(ByteReader& bytes, const Table& table, std::endian order, Coordinates to);

}  // namespace cistern::io

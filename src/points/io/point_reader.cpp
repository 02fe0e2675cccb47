#include "cistern/points/io/point_reader.hpp"

#include "points/io/point_file.hpp"

namespace cistern {

PointReader::PointReader(const std::filesystem::path& path, FilePart part) {
  if (part.index >= part.count) {
    throw InvalidArgument("PointReader: there is no part ", part.index, " of ", part.count,
                          "; parts count from 0");
  }
  file_ = std::make_unique<io::PointFile>(path, part);
}

PointReader::PointReader(PointReader&& other) noexcept = default;
PointReader& PointReader::operator=(PointReader&& other) noexcept = default;
PointReader::~PointReader() = default;

DType PointReader::dtype() const { return file_->dtype(); }

double PointReader::progress() const { return file_->progress(); }

AnyView PointReader::read(View<std::byte> to) {
  if (!to.location().on_host()) {
    throw InvalidArgument("PointReader::read: cannot read into ", to.location(),
                          "; read into pinned host memory and copy from there");
  }
  const std::size_t value_bytes = size_bytes(dtype());
  const io::Coordinates room(to.span(), dtype());
  if (room.size() == 0 || reinterpret_cast<std::uintptr_t>(to.data()) % value_bytes != 0) {
    throw InvalidArgument("PointReader::read: the ", to.size(), " bytes given must be at least ",
                          room.point_bytes(), ", and aligned to ", value_bytes);
  }
  const std::size_t count = file_->read(room);
  return {to.slice(0, count * room.point_bytes()), dtype(), {count, 3}};
}

}  // namespace cistern

#include <cmath>

#include "points/io/las.hpp"
#include "points/io/laszip.hpp"
#include "points/io/laz_record.hpp"
#include "points/io/laz_stream.hpp"
#include "points/io/text.hpp"

namespace cistern::io {
namespace {

/// Expands the wanted points of one run.
class LazRunReader {
 public:
  LazRunReader(const ByteReader& file, const LasHeader& header, const LazRun& run)
      : file_(file),
        header_(header),
        run_(run),
        buffer_(file, header, run),
        handle_(create(), close) {
    constexpr std::uint32_t kHeightsAndFlags = 0x1 | 0x4;  // The layer of x and y is always read.
    int compressed = 0;
    check(api_.decompress_selective(handle_.get(), kHeightsAndFlags));
    check(api_.open_reader_stream(handle_.get(), stream_, &compressed));
    check(api_.get_point_pointer(handle_.get(), &point_));
    if (run_.wanted.first > 0) {
      check(api_.seek_point(handle_.get(), static_cast<std::int64_t>(run_.wanted.first)));
    }
  }

  /// Null after the last point, once its chunk is seen to end where it should. Nearly any damage
  /// changes how many bytes a chunk takes.
  const LaszipPoint* next() {
    if (done_ == run_.wanted.size && run_.wanted.last) {
      if (buffer_.file_position() != run_.end_position)
        throw_damaged_laz("its last chunk does not end where it should");
      return nullptr;
    }
    if (done_ % run_.chunk_points == 0) require_laz_chunk(file_, header_, buffer_.file_position());
    check(api_.read_point(handle_.get()));  // Entering a chunk checks the end of the one before.
    return done_++ < run_.wanted.size ? point_ : nullptr;
  }

 private:
  static void* create() {
    void* handle = nullptr;
    if (laszip().create(&handle) != 0) throw std::bad_alloc();
    return handle;
  }

  static void close(void* handle) {
    laszip().close_reader(handle);
    laszip().destroy(handle);
  }

  void check(int status) const {
    if (status == 0) return;
    char* message = nullptr;
    api_.get_error(handle_.get(), &message);
    throw_damaged_laz("LASzip says " + quote(message != nullptr ? message : ""));
  }

  const Laszip& api_ = laszip();
  const ByteReader& file_;
  const LasHeader& header_;
  const LazRun& run_;
  LazStream buffer_;
  std::istream stream_{&buffer_};
  std::unique_ptr<void, void (*)(void*)> handle_;
  LaszipPoint* point_ = nullptr;
  std::uint64_t done_ = 0;
};

class LazDecoder : public Decoder {
 public:
  LazDecoder(ByteReader& bytes, LasHeader header, std::vector<LazRun> runs)
      : bytes_(bytes), header_(std::move(header)), runs_(std::move(runs)) {}

  std::size_t decode(Coordinates to) override {
    std::size_t count = 0;
    while (count < to.size() && run_ < runs_.size()) {
      if (!reader_) reader_.emplace(bytes_, header_, runs_[run_]);
      if (const LaszipPoint* packed = reader_->next()) {
        double* point = to.values<double>() + 3 * count++;
        header_.scaling.unpack(packed->bytes, header_.withheld_mask != 0 && packed->withheld(),
                               point);
        require_bounded(point);
      } else {
        reader_.reset();
        ++run_;
      }
    }
    return count;
  }

  void require_end() override { skip_las_evlrs(bytes_, header_); }

 private:
  /// LAZ has no checksum, but what follows damage soon strays. Writers may round their bounds.
  void require_bounded(const double* point) const {
    if (header_.min == header_.max && header_.min == std::array<double, 3>{}) return;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double min = header_.min[axis], max = header_.max[axis];
      const double slack = 0.01 * (max - min) + 2 * std::abs(header_.scaling.scale[axis]);
      if (point[axis] < min - slack || point[axis] > max + slack) {
        throw FormatError("a point has ", "xyz"[axis], " = ", point[axis],
                          ", outside the header's bounds of ", min, " to ", max,
                          "; the compressed data is damaged, or the bounds need repair");
      }
    }
  }

  ByteReader& bytes_;
  LasHeader header_;
  std::vector<LazRun> runs_;
  std::size_t run_ = 0;
  std::optional<LazRunReader> reader_;
};

}  // namespace

Body open_laz(ByteReader& bytes, const LasHeader& header, FilePart part) {
  laszip();  // Its absence is told at once.
  bytes.make_seekable();
  std::vector<LazRun> runs = find_laz_runs(bytes, header, part);
  std::uint64_t size = 0;
  for (const LazRun& run : runs) size += run.wanted.size;
  return {.size = size,
          .decoder = std::make_unique<LazDecoder>(bytes, header, std::move(runs)),
          .size_bounded = false};
}

}  // namespace cistern::io

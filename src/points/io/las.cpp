#include "points/io/las.hpp"

#include "points/io/binary_table.hpp"
#include "points/io/records.hpp"

namespace cistern::io {
namespace {

class LasDecoder : public Decoder {
 public:
  LasDecoder(ByteReader& bytes, LasHeader header, Share share)
      : bytes_(bytes), header_(std::move(header)), share_(share) {}

  std::size_t decode(Coordinates to) override {
    to = to.slice(0, share_.size - done_);
    unpack_records(bytes_, header_.record_bytes, to,
                   [&](const char* records, Coordinates points) { unpack(records, points); });
    done_ += to.size();
    return to.size();
  }

  /// A writer that was interrupted leaves a count of zero, so no record may be left over.
  void require_end() override {
    if (!share_.last) return;
    std::optional<std::uint64_t> next = header_.waveform_position;
    if (header_.evlr_count > 0) next = std::min(next.value_or(UINT64_MAX), header_.evlr_position);
    if (!next) return require_binary_end(bytes_);
    if (*next < bytes_.position() || *next - bytes_.position() >= header_.record_bytes) {
      throw FormatError("the header claims ", header_.points, " points, which end at byte ",
                        bytes_.position(), ", but that what follows them starts at ", *next);
    }
    skip_las_evlrs(bytes_, header_);
  }

 private:
  void unpack(const char* record, Coordinates to) const {
    // Copies, which the compiler knows that the stores cannot change.
    const LasScaling scaling = header_.scaling;
    const std::size_t record_bytes = header_.record_bytes;
    const std::uint8_t withheld_mask = header_.withheld_mask;
    for (std::size_t i = 0; i < to.size(); ++i, record += record_bytes) {
      scaling.unpack(record, (record[15] & withheld_mask) != 0, to.values<double>() + 3 * i);
    }
  }

  ByteReader& bytes_;
  LasHeader header_;
  Share share_;
  std::uint64_t done_ = 0;
};

}  // namespace

Body open_las(ByteReader& bytes, FilePart part) {
  const LasHeader header = read_las_header(bytes);
  if (header.compression) return open_laz(bytes, header, part);
  const Column record{"record", DType::UInt8, header.record_bytes};
  const Share share = seek_share(bytes, {"points", header.points, {record}}, part);
  return {DType::Float64, share.size, std::make_unique<LasDecoder>(bytes, header, share)};
}

}  // namespace cistern::io

#include "channel/metadata_codec.hpp"

#include "channel/packing.hpp"

// A struct is its name and then its bytes. A map is an empty name and then, for each entry, its
// key, the index of its type in `MetadataValue`, and its value.

namespace cistern::detail {
namespace {

template <class Pack>
std::size_t pack_metadata(std::span<std::byte> room, const Pack& pack) {
  Packer measure;
  pack(measure);
  if (measure.size_bytes() > room.size()) {
    throw InvalidArgument("metadata: it takes ", measure.size_bytes(), " bytes, and the limit is ",
                          room.size(), "; send large values as arrays");
  }
  Packer out(room);
  pack(out);
  return out.size_bytes();
}

struct PackValue {
  Packer& out;

  void operator()(std::int64_t number) const { out.put(number); }
  void operator()(double number) const { out.put(number); }
  void operator()(const std::string& text) const { out.put_text(text); }
  void operator()(const std::vector<std::byte>& bytes) const { out.put_bytes(bytes); }
};

MetadataValue unpack_value(Unpacker& in) {
  switch (const int type = in.get<std::uint8_t>()) {
    case 0: return in.get<std::int64_t>();
    case 1: return in.get<double>();
    case 2: return std::string(in.get_text());
    case 3: {
      const std::span<const std::byte> bytes = in.get_bytes();
      return std::vector(bytes.begin(), bytes.end());
    }
    default: throw FormatError("metadata: no type of value has the number ", type);
  }
}

}  // namespace

std::size_t encode_struct(std::string_view name, std::span<const std::byte> value,
                          std::span<std::byte> room) {
  if (name.empty()) throw InvalidArgument("metadata: the struct's kName is empty");
  return pack_metadata(room, [&](Packer& out) {
    out.put_text(name);
    out.put_bytes(value);
  });
}

std::size_t encode_map(const MetadataMap& map, std::span<std::byte> room) {
  return pack_metadata(room, [&](Packer& out) {
    out.put_text({});
    for (const auto& [key, value] : map) {
      out.put_text(key);
      out.put(static_cast<std::uint8_t>(value.index()));
      std::visit(PackValue{out}, value);
    }
  });
}

EncodedMetadata split_metadata(std::span<const std::byte> bytes) {
  if (bytes.empty()) return {};
  Unpacker in(bytes);
  const std::string_view name = in.get_text();
  return {name, name.empty() ? in.rest() : in.get_bytes()};
}

MetadataMap decode_map(std::span<const std::byte> content) {
  MetadataMap map;
  for (Unpacker in(content); !in.done();) {
    const std::string_view key = in.get_text();
    map.emplace(key, unpack_value(in));
  }
  return map;
}

}  // namespace cistern::detail

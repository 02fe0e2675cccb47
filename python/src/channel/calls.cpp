#include "channel/calls.hpp"

#include <cmath>

#include "core/dtypes.hpp"
#include "core/errors.hpp"

namespace cistern::python {
namespace {

MetadataValue to_metadata_value(const std::string& key, nb::handle value) {
  if (nb::isinstance<nb::str>(value)) return nb::cast<std::string>(value);
  if (nb::isinstance<nb::bytes>(value) || nb::isinstance<nb::bytearray>(value)) {
    const nb::bytes bytes(value);
    const auto* first = static_cast<const std::byte*>(bytes.data());
    return std::vector(first, first + bytes.size());
  }
  const std::optional<Number> number = as_number(value);
  if (!number)
    throw_wrong_type(text_of("an int, float, str or bytes for '", key, "'").c_str(), value);
  if (std::holds_alternative<std::uint64_t>(*number)) {
    throw InvalidArgument("metadata: '", key, "' does not fit int64");
  }
  if (const auto* real = std::get_if<double>(&*number)) return *real;
  return std::get<std::int64_t>(*number);
}

}  // namespace

ChannelStatus call_in_slices(Timeout timeout,
                             const std::function<ChannelStatus(ChannelTimeout)>& call) {
  using Clock = std::chrono::steady_clock;
  if (timeout && std::isnan(*timeout)) throw InvalidArgument("timeout: it is not a number");
  const ChannelTimeout limit = timeout ? ChannelTimeout(*timeout) : ChannelTimeout::max();
  const Clock::time_point start = timeout ? Clock::now() : Clock::time_point();
  for (ChannelTimeout left = limit;;) {
    const ChannelStatus status =
        without_gil([&] { return call(std::min<ChannelTimeout>(left, kSignalPeriod)); });
    if (status != ChannelStatus::Timeout) return status;
    check_signals();
    if (timeout) left = limit - (Clock::now() - start);
    if (left.count() <= 0) return status;
  }
}

void require_ok(ChannelStatus status, const char* operation) {
  switch (status) {
    case ChannelStatus::Ok: return;
    case ChannelStatus::Timeout: raise_error("Timeout", text_of(operation, ": the time is up"));
    case ChannelStatus::Cancelled:
      raise_error("Cancelled", text_of(operation, ": it was cancelled"));
    case ChannelStatus::Ended:
      raise_error("Ended",
                  text_of(operation, ": the sender has ended; call again to wait for a new one"));
    case ChannelStatus::SenderLost:
      raise_error("SenderLost",
                  text_of(operation, ": the sender has died; call again to wait for a new one"));
  }
}

MetadataMap to_metadata(nb::handle mapping) {
  MetadataMap map;
  for (const auto [key, value] : to_dict(mapping)) {
    if (!nb::isinstance<nb::str>(key)) throw_wrong_type("a str as a key of metadata", key);
    const auto name = nb::cast<std::string>(key);
    map.emplace(name, to_metadata_value(name, value));
  }
  return map;
}

Metadata from_metadata(const MetadataMap& map) {
  const auto text = [](const std::string& bytes) {
    return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "surrogateescape"));
  };
  const auto convert = [&]<class T>(const T& value) -> nb::object {
    if constexpr (std::is_same_v<T, std::string>) {
      return text(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
      return nb::cast(value);
    } else {
      return nb::bytes(value.data(), value.size());
    }
  };
  nb::dict result;
  for (const auto& [key, value] : map) result[text(key)] = std::visit(convert, value);
  return nb::object(result);
}

}  // namespace cistern::python

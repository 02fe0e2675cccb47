#include "channel/json.hpp"

#include <nlohmann/json.hpp>

namespace cistern::cli::channel {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchemaVersion = 1;

std::string line_of(const Json& json) {
  // Another process wrote some of the text, which may not be UTF-8.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string as_json(const std::vector<ChannelInfo>& channels) {
  Json list = Json::array();
  for (const ChannelInfo& info : channels) {
    list.push_back({{"name", info.name},
                    {"has_sender", info.has_sender},
                    {"receivers", info.receivers},
                    {"device", info.has_sender ? Json(info.device) : Json()},
                    {"max_frame_bytes", info.max_frame_bytes},
                    {"published", info.published},
                    {"dropped", info.dropped},
                    {"frames_per_second", info.frames_per_second},
                    {"bytes_per_second", info.bytes_per_second}});
  }
  return line_of({{"schema_version", kSchemaVersion}, {"channels", list}});
}

std::string as_json(Device device, const demo::Summary& summary) {
  const auto measured = [&](double value) { return summary.frames > 0 ? Json(value) : Json(); };
  return line_of({{"schema_version", kSchemaVersion},
                  {"device", device.name()},
                  {"frames", summary.frames},
                  {"frames_per_second", summary.frames > 1 ? Json(summary.rate_hz) : Json()},
                  {"points", measured(summary.points)},
                  {"voxels", measured(summary.voxels)},
                  {"nearest_m", measured(summary.nearest_m)},
                  {"scan_latency_ms", measured(summary.scan_latency_ms)},
                  {"build_ms", measured(summary.build_ms)},
                  {"grid_latency_ms", measured(summary.grid_latency_ms)},
                  {"latency_ms", measured(summary.latency_ms)},
                  {"bytes_passed", summary.bytes.passed},
                  {"bytes_copied", summary.bytes.copied},
                  {"scan_bytes_filled", summary.bytes.scan_filled},
                  {"grid_bytes_filled", summary.bytes.grid_filled}});
}

}  // namespace cistern::cli::channel

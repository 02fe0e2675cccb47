#include "demo/summary.hpp"

#include <fmt/core.h>

#include <functional>

#include "figures.hpp"

namespace cistern::cli::demo {
namespace {

template <class... Cells>
std::string row_of(const Cells&... cells) {
  return fmt::format("{:>5} {:>9} {:>7} {:>7} {:>9} {:>11} {:>9} {:>7}\n", cells...);
}

std::string in_bytes(std::uint64_t count) { return describe_bytes(static_cast<double>(count)); }

}  // namespace

Summary summarize(std::span<const Sample> samples, std::size_t first) {
  const std::span<const Sample> chosen = samples.subspan(first);
  if (chosen.empty()) return {};
  const auto median_of = [&](auto property) {
    std::vector<double> values;
    for (const Sample& sample : chosen) {
      values.push_back(static_cast<double>(std::invoke(property, sample)));
    }
    return median(std::move(values));
  };
  const auto median_ms = [&](auto from, auto to) {
    return median_of([&](const Sample& sample) { return sample.*to - sample.*from; }) / 1e6;
  };
  Summary summary{
      .frames = chosen.size(),
      .points = median_of(&Sample::points),
      .voxels = median_of(&Sample::voxels),
      .nearest_m = median_of(&Sample::nearest_m),
      .scan_latency_ms = median_ms(&Sample::scan_published_ns, &Sample::scan_received_ns),
      .build_ms = median_ms(&Sample::scan_received_ns, &Sample::grid_published_ns),
      .grid_latency_ms = median_ms(&Sample::grid_published_ns, &Sample::grid_received_ns),
      .latency_ms = median_ms(&Sample::scan_published_ns, &Sample::grid_received_ns)};

  const std::span<const Sample> timed = samples.subspan(first > 0 ? first - 1 : 0);
  if (const auto ns = timed.back().grid_received_ns - timed.front().grid_received_ns; ns > 0) {
    summary.rate_hz = static_cast<double>(timed.size() - 1) * 1e9 / static_cast<double>(ns);
  }
  for (const Sample& sample : chosen) {
    summary.bytes.passed += sample.bytes.passed;
    summary.bytes.copied += sample.bytes.copied;
    summary.bytes.scan_filled += sample.bytes.scan_filled;
    summary.bytes.grid_filled += sample.bytes.grid_filled;
  }
  return summary;
}

std::string table_heading() {
  return row_of("time", "frames/s", "points", "voxels", "nearest", "latency", "passed", "copied");
}

std::string table_row(double time_s, const Summary& summary) {
  const std::string time = fmt::format("{:.0f} s", time_s);
  if (summary.frames == 0) return row_of(time, "0.0", "-", "-", "-", "-", "0 B", "0 B");
  return row_of(time, fmt::format("{:.1f}", summary.rate_hz), fmt::format("{:.0f}", summary.points),
                fmt::format("{:.0f}", summary.voxels), fmt::format("{:.1f} m", summary.nearest_m),
                fmt::format("{:.3f} ms", summary.latency_ms), in_bytes(summary.bytes.passed),
                in_bytes(summary.bytes.copied));
}

std::string as_text(Device device, const Summary& summary) {
  if (summary.frames == 0) return "frames   0\n";
  const ByteCounts& bytes = summary.bytes;
  const std::string rate =
      summary.frames > 1 ? fmt::format(", at {:.1f} a second", summary.rate_hz) : "";
  return fmt::format(
      "frames   {}{}\n"
      "latency  {:.3f} ms from scan to consumer: {:.3f} to the builder, {:.3f} to build, {:.3f} "
      "onward (medians)\n"
      "copied   {} of the {} that passed between processes\n"
      "slots    {}, and {} of voxels {} from the builder's grid\n",
      summary.frames, rate, summary.latency_ms, summary.scan_latency_ms, summary.build_ms,
      summary.grid_latency_ms, in_bytes(bytes.copied), in_bytes(bytes.passed),
      device.is_cpu() ? "scans written in place"
                      : in_bytes(bytes.scan_filled) + " of scans uploaded",
      in_bytes(bytes.grid_filled), device.is_cpu() ? "copied" : "downloaded");
}

}  // namespace cistern::cli::demo

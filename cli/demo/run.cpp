#include "demo/run.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <random>

#include "channel/json.hpp"
#include "console.hpp"
#include "demo/member.hpp"
#include "demo/roles.hpp"
#include "demo/summary.hpp"
#include "devices.hpp"
#include "interrupt.hpp"

namespace cistern::cli::demo {
namespace {

using namespace std::chrono_literals;

class Pipeline {
 public:
  explicit Pipeline(const Request& request)
      : members_{{{"simulator", request}, {"builder", request}, {"consumer", request}}} {
    print_message(fmt::format("simulator  process {}, sends {} on {}", members_[0].process().id(),
                              scans_channel(request.prefix), request.device));
    print_message(fmt::format("builder    process {}, sends {}", members_[1].process().id(),
                              grids_channel(request.prefix)));
    print_message(fmt::format("consumer   process {}", members_[2].process().id()));
  }

  /// They get the chance to leave their channels before they are killed.
  ~Pipeline() {
    for (Member& member : members_) member.process().interrupt();
    for (Member& member : members_) member.process().reap();
  }

  /// Waits a moment for a sample. Throws if a process has ended.
  std::optional<Sample> next() try {
    members_[0].hear(0ms);
    members_[1].hear(0ms);
    return members_[2].hear(kInterruptCheck);
  } catch (const Error&) {
    if (interrupted()) return std::nullopt;  // Ctrl-C reaches them too.
    throw;
  }

 private:
  std::array<Member, 3> members_;
};

/// Collects samples until the time is up, with a row each second unless the report is JSON.
std::vector<Sample> watch(const Request& request) {
  Pipeline pipeline(request);
  std::vector<Sample> samples;
  while (samples.empty() && !interrupted()) {
    if (const std::optional<Sample> sample = pipeline.next()) samples.push_back(*sample);
  }
  const Clock::time_point start = Clock::now();
  std::size_t shown = 0;
  double row_due_s = 1;
  while (!interrupted()) {
    if (const std::optional<Sample> sample = pipeline.next()) samples.push_back(*sample);
    const double time_s = std::chrono::duration<double>(Clock::now() - start).count();
    if (time_s >= row_due_s && !request.json) {
      print_result((shown == 0 ? table_heading() : "") +
                   table_row(time_s, summarize(samples, shown)));
      shown = samples.size();
      row_due_s = std::floor(time_s) + 1;
    }
    if (request.seconds > 0 && time_s >= request.seconds) break;
  }
  return samples;
}

}  // namespace

void run(const Request& request) {
  require_standard_output();
  fill_standard_streams();
  const Device device = parse_compute_device(request.device);
  Request settled = request;
  settled.device = device.name();
  // Not the process's id, which demos in two containers with one runtime folder may share.
  settled.prefix = fmt::format("demo-{:06x}", std::random_device()() & 0xFF'FFFF);
  catch_interrupts();
  const Summary summary = summarize(watch(settled));
  print_result(request.json ? channel::as_json(device, summary) : as_text(device, summary));
}

}  // namespace cistern::cli::demo

#include "demo/member.hpp"

#include <fmt/core.h>

#include <cstring>

#include "demo/roles.hpp"
#include "devices.hpp"
#include "interrupt.hpp"

namespace cistern::cli::demo {
namespace {

// The first character of what a member tells.
constexpr char kSample = '+';
constexpr char kFault = '-';

void play_role(const Request& request, Parent& parent) {
  if (request.role == "simulator") {
    simulate(request.prefix, parse_compute_device(request.device), request.rate_hz);
  } else if (request.role == "builder") {
    build_grids(request.prefix, parse_compute_device(request.device));
  } else if (request.role == "consumer") {
    consume(request.prefix, [&](const Sample& sample) {
      parent.tell(kSample + std::string(reinterpret_cast<const char*>(&sample), sizeof(sample)));
    });
  } else {
    throw UsageError("--role has no '", request.role, "'");
  }
}

}  // namespace

Member::Member(std::string role, const Request& request)
    : role_(std::move(role)),
      child_({"demo", "--role", role_, "--prefix", request.prefix, "--device", request.device,
              "--rate", fmt::format("{}", request.rate_hz)}) {}

std::optional<Sample> Member::hear(std::chrono::milliseconds patience) try {
  const std::optional<std::string> text = child_.try_hear(patience);
  if (!text) return std::nullopt;
  if (text->front() != kSample || text->size() != 1 + sizeof(Sample)) {
    throw Error("demo: the ", role_, " failed: ", text->substr(1));
  }
  Sample sample;
  std::memcpy(&sample, text->data() + 1, sizeof(sample));
  return sample;
} catch (const ChildLost& loss) {
  throw Error("demo: the ", role_, " ", loss.what(), ", so the others were stopped");
}

void play(const Request& request) {
  Parent parent;
  catch_interrupts();
  try {
    play_role(request, parent);
  } catch (const std::exception& error) {
    parent.tell(kFault + std::string(error.what()));
  }
}

}  // namespace cistern::cli::demo

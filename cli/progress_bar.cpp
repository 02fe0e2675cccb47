#include "progress_bar.hpp"

#include <fmt/core.h>

#include <cmath>
#include <iostream>

#include "console.hpp"

namespace cistern::cli {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

std::string draw_bar(const MapProgress& progress, double seconds) {
  constexpr std::size_t kWidth = 24;
  const double done = progress.fraction;
  std::string points =
      fmt::format("{:.1f} million points", static_cast<double>(progress.points) / 1e6);
  if (done == 0) return points;
  return fmt::format("[{:<{}}] {:3.0f}%  {}, {:.0f} s left",
                     std::string(static_cast<std::size_t>(done * kWidth), '#'), kWidth,
                     std::floor(100 * done), points, seconds * (1 - done) / done);
}

}  // namespace

ProgressBar::~ProgressBar() {
  if (drawn_) std::cerr << kEraseLine << std::flush;
}

void ProgressBar::show(const MapProgress& progress) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (terminal_ && (asked_ || seconds > 0.3)) {
    std::cerr << kEraseLine + draw_bar(progress, seconds) << std::flush;
    drawn_ = true;
  } else if (asked_ && (progress.fraction == 1 || seconds >= printed_s_ + 1)) {
    print_message(draw_bar(progress, seconds));
    printed_s_ = seconds;
  }
}

}  // namespace cistern::cli

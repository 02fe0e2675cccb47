#include "align/report.hpp"

#include <fmt/core.h>

#include <charconv>
#include <nlohmann/json.hpp>
#include <numbers>

#include "console.hpp"
#include "figures.hpp"

namespace cistern::cli::align {
namespace {

using Json = nlohmann::ordered_json;

template <std::size_t Size>
Json rows_of(const std::array<double, Size * Size>& matrix) {
  Json rows = Json::array();
  for (auto row = matrix.begin(); row != matrix.end(); row += Size) {
    rows.push_back(std::vector<double>(row, row + Size));
  }
  return rows;
}

std::string describe_pose(const Pose& pose) {
  constexpr double kDegrees = 180 / std::numbers::pi;
  const auto [x, y, z] = pose.translation();
  const auto [roll, pitch, yaw] = pose.rpy();
  return fmt::format("{:.4f},{:.4f},{:.4f},{:.6f}deg,{:.6f}deg,{:.6f}deg", x, y, z, roll * kDegrees,
                     pitch * kDegrees, yaw * kDegrees);
}

}  // namespace

std::string as_json(const Fix& fix) {
  const Alignment& result = fix.alignment;
  double time_s = 0;
  std::from_chars(fix.time_s.data(), fix.time_s.data() + fix.time_s.size(), time_s);
  const Json line = {{"schema_version", 1},
                     {"scan", fix.scan},
                     {"time_s", time_s},
                     {"converged", result.converged},
                     {"status", name(result.status)},
                     {"reason", result.converged ? Json() : Json(explain(result.status))},
                     {"pose", rows_of<4>(result.pose.matrix)},
                     {"score", result.score},
                     {"iterations", result.iterations},
                     {"hessian", rows_of<6>(result.hessian)},
                     {"points", result.points},
                     {"overlap", result.overlap},
                     {"fit", result.fit},
                     {"support", result.support},
                     {"leaf", fix.leaf},
                     {"device", fix.device.name()},
                     {"align_ms", fix.align_ms}};
  return line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string as_tum(const Fix& fix) {
  const Alignment& result = fix.alignment;
  if (!result.converged)
    return fmt::format("# {} not converged: {}\n", fix.time_s, name(result.status));
  const auto [x, y, z] = result.pose.translation();
  const auto [qx, qy, qz, qw] = result.pose.quaternion();
  return fmt::format("{} {:.6f} {:.6f} {:.6f} {:.9f} {:.9f} {:.9f} {:.9f}\n", fix.time_s, x, y, z,
                     qx, qy, qz, qw);
}

std::string as_matrix(const Pose& pose) {
  std::string text;
  for (std::size_t row = 0; row < 4; ++row) {
    const double* m = &pose.matrix[4 * row];
    text += fmt::format("{:12.9f} {:12.9f} {:12.9f} {:15.6f}\n", m[0], m[1], m[2], m[3]);
  }
  return text;
}

void describe(const Fix& fix, bool alone) {
  const Alignment& result = fix.alignment;
  if (!alone) {
    if (!result.converged)
      print_message(fmt::format("{} has not converged: {}.", fix.scan, explain(result.status)));
    return;
  }
  const auto line = [](const char* label, const std::string& text) {
    print_message(fmt::format("{:<11}{}", label, text));
  };
  line("converged", result.converged ? "yes" : fmt::format("no: {}", explain(result.status)));
  if (result.converged) line("pose", describe_pose(result.pose));
  line("score", fmt::format("{:.4g} over {}, at leaf {}", result.score,
                            counted(result.points, "point"), fix.leaf));
  line("checks", fmt::format("overlap {:.2f}, fit {:.2f}, support {:.3f}", result.overlap,
                             result.fit, result.support));
  line("time", fmt::format("{:.3f} ms for {} on {}", fix.align_ms,
                           counted(result.iterations, "iteration"), fix.device.name()));
}

}  // namespace cistern::cli::align

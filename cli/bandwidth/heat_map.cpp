#include "bandwidth/heat_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cistern::cli::bandwidth {
namespace {

/// A wider matrix has no room for figures.
constexpr std::size_t kMostFiguredColumns = 18;

/// From pale yellow at nothing to dark blue at the best. Lightness alone tells the order.
constexpr std::array<std::array<double, 3>, 5> kRamp = {
    {{255, 250, 205}, {190, 228, 170}, {90, 185, 190}, {40, 120, 180}, {25, 50, 120}}};

std::string colour_at(double share) {
  const double place = std::clamp(share, 0.0, 1.0) * (kRamp.size() - 1);
  const std::size_t low = std::min(static_cast<std::size_t>(place), kRamp.size() - 2);
  std::string colour = "#";
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const double value =
        std::lerp(kRamp[low][channel], kRamp[low + 1][channel], place - static_cast<double>(low));
    colour += fmt::format("{:02x}", static_cast<int>(value));
  }
  return colour;
}

class HeatMap {
 public:
  explicit HeatMap(const Outcome& outcome)
      : outcome_(outcome), best_(std::ranges::max(outcome.results, {}, &Result::rate).rate()) {}

  std::string matrix(const Axes& axes) const {
    const bool figured = axes.columns.size() <= kMostFiguredColumns;
    std::map<std::pair<std::string, std::string>, std::string> cells;
    for (const Waiver& waiver : outcome_.waivers) {
      cells[{waiver.source, waiver.destination}] = fmt::format(
          R"(<td class="waived" title="{}">{})", escaped(waiver.reason), figured ? "waived" : "");
    }
    for (const Result& result : outcome_.results) {
      cells[{result.source, result.destination}] = fmt::format(
          "<td {}>{}", attributes(result), figured ? outcome_.figure(result.rate()) : "");
    }
    const bool upright = axes.columns.size() <= 8;
    std::string html = fmt::format(R"(<div class="wide"><table class="map{}{}"><tr><th>from \ to)",
                                   figured ? "" : " fine", upright ? "" : " turned");
    for (const std::string& column : axes.columns)
      html += "<th><span>" + escaped(column) + "</span>";
    for (const std::string& row : axes.rows) {
      html += "\n<tr><th>" + escaped(row);
      for (const std::string& column : axes.columns) {
        const auto cell = cells.find({row, column});
        html += cell != cells.end() ? cell->second : "<td>";
      }
    }
    return html + "</table></div>\n";
  }

  std::string tiles() const {
    std::string html = R"(<div class="tiles">)";
    for (const Result& result : outcome_.results) {
      const auto share = result.share_of_peak();
      html +=
          fmt::format("<div {}><b>{} {}</b>{}<br>{} &rarr; {}<br>spread {:.1f}%{}</div>\n",
                      attributes(result), outcome_.figure(result.rate()), outcome_.unit(),
                      result.name.empty() ? "" : " " + escaped(result.name), escaped(result.source),
                      escaped(result.destination), 100 * result.spread(),
                      share ? fmt::format(", {:.0f}% of peak", 100 * *share) : "");
    }
    return html + "</div>\n";
  }

  std::string scale() const {
    if (outcome_.results.size() < 2) return {};
    std::string ramp = "linear-gradient(90deg";
    for (int stop = 0; stop <= 4; ++stop) ramp += ',' + colour_at(stop / 4.0);
    return fmt::format(R"(<p class="scale">{} <i style="background:{}"></i> {} {})"
                       R"(<i class="bad"></i> unhealthy <i class="waived"></i> waived</p>)",
                       outcome_.test->latency ? "slow" : "0", ramp + ')', outcome_.figure(best_),
                       outcome_.unit());
  }

 private:
  std::string attributes(const Result& result) const {
    const double share = result.rate() / best_;
    std::string tip =
        fmt::format("{}: {} {}, spread {:.1f}%", result.title(), outcome_.figure(result.rate()),
                    outcome_.unit(), 100 * result.spread());
    if (result.healthy()) {
      return fmt::format(R"({}style="background:{}" title="{}")",
                         share > 0.6 ? R"(class="dark" )" : "", colour_at(share), escaped(tip));
    }
    return fmt::format(R"(class="bad" title="{}; {}")", escaped(tip),
                       escaped(result.fault.empty() ? result.shortfall : result.fault));
  }

  const Outcome& outcome_;
  double best_;
};

}  // namespace

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : text) {
    const std::size_t special = std::string_view("&<>\"'").find(c);
    html += special == std::string_view::npos
                ? std::string(1, c)
                : std::array{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"}[special];
  }
  return html;
}

std::string heat_map(const Outcome& outcome) {
  const HeatMap map(outcome);
  const std::optional<Axes> axes = axes_of(outcome);
  return (axes ? map.matrix(*axes) : map.tiles()) + map.scale();
}

}  // namespace cistern::cli::bandwidth

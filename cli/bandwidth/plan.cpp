#include "bandwidth/plan.hpp"

#include <algorithm>
#include <map>

namespace cistern::cli::bandwidth {
namespace {

Link link_between(const std::string& runner, const std::string& other, const Method& method) {
  return method.direction == Direction::Write ? Link{runner, other} : Link{other, runner};
}

/// By their labels. With no rack map, all sites are in one.
std::map<std::string, Sites> racks_of(const Sites& sites) {
  std::map<std::string, Sites> racks;
  for (const Site& site : sites)
    racks[site.rack.empty() ? "all" : "rack " + site.rack].push_back(site);
  return racks;
}

Plan stars(const Sites& sites, const Method& method, bool centre_runs) {
  Plan plan;
  for (const Site& centre : sites) {
    Link total = centre_runs ? link_between(label(centre.place), "all", method)
                             : link_between("all", label(centre.place), method);
    for (const Site& other : sites) {
      if (&other == &centre) continue;
      total.copies.push_back(centre_runs ? copy_by(centre.place, other.place, method)
                                         : copy_by(other.place, centre.place, method));
    }
    if (!total.copies.empty()) plan.push_back({{total}});
  }
  return plan;
}

}  // namespace

PlannedCopy copy_by(const Place& runner, const Place& other, const Method& method) {
  if (method.direction == Direction::Write) return {other, runner, method};
  return {runner, other, method};
}

Link link_of(const PlannedCopy& copy) {
  return {label(copy.source), label(copy.destination), {copy}};
}

Plan pairwise(const Sites& sites, const Method& method) {
  Plan plan;
  for (const Site& from : sites) {
    for (const Site& to : sites) {
      if (&to != &from) plan.push_back({{link_of({to.place, from.place, method})}});
    }
  }
  return plan;
}

Plan both_ways(const Sites& sites, const Method& method) {
  Plan plan;
  for (auto one = sites.begin(); one != sites.end(); ++one) {
    for (auto other = one + 1; other != sites.end(); ++other) {
      plan.push_back({{link_of({other->place, one->place, method}),
                       link_of({one->place, other->place, method})}});
    }
  }
  return plan;
}

Plan bisect(const Sites& sites, const Method& method) {
  if (sites.size() < 2) return {};
  Round round;
  for (std::size_t index = 0; index < sites.size(); ++index) {
    const Site& opposite = sites[(index + sites.size() / 2) % sites.size()];
    round.links.push_back(link_of(copy_by(sites[index].place, opposite.place, method)));
  }
  return {round};
}

Plan all_to_one(const Sites& sites, const Method& method) { return stars(sites, method, false); }
Plan one_to_all(const Sites& sites, const Method& method) { return stars(sites, method, true); }

Plan site_to_rack(const Sites& sites, const Method& method) {
  Plan plan;
  const std::map<std::string, Sites> racks = racks_of(sites);
  for (std::size_t index = 0; index < sites.size(); ++index) {
    const Place& place = sites[index].place;
    for (auto [rack, peers] : racks) {
      std::erase_if(peers, [&](const Site& peer) { return peer.place == place; });
      const auto at_home = [&](const Site& peer) { return peer.node == sites[index].node; };
      if (!std::ranges::all_of(peers, at_home)) std::erase_if(peers, at_home);
      const std::size_t count = std::min(kPeersInRack, peers.size());
      for (std::size_t pick = 0; pick < count; ++pick) {
        // Spread over the rack, and shifted for each site, so that all its members get a turn.
        const Site& peer = peers[(index + pick * peers.size() / count) % peers.size()];
        Link link = link_between(label(place), rack, method);
        link.copies = {copy_by(place, peer.place, method)};
        plan.push_back({{link}});
      }
    }
  }
  return plan;
}

Plan rack_to_rack(const Sites& sites, const Method& method) {
  Plan plan;
  const std::map<std::string, Sites> racks = racks_of(sites);
  for (const auto& [from, sources] : racks) {
    for (const auto& [to, destinations] : racks) {
      if (from == to) continue;
      Link total = {from, to};
      for (std::size_t index = 0; index < std::min(sources.size(), destinations.size()); ++index) {
        total.copies.push_back({destinations[index].place, sources[index].place, method});
      }
      plan.push_back({{total}});
    }
  }
  return plan;
}

}  // namespace cistern::cli::bandwidth

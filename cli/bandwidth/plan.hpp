#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "bandwidth/places.hpp"

// What a test measures, as plain data that needs no machine.
namespace cistern::cli::bandwidth {

struct Method {
  Direction direction = Direction::Write;
  CopyType type = CopyType::Engine;
  bool through_mpi = false;
};

struct PlannedCopy {
  Place destination;
  Place source;
  Method method;
};

/// What gets one figure: the sum of its copies. If several rounds have it, the middle one counts.
struct Link {
  std::string source;
  std::string destination;
  std::vector<PlannedCopy> copies;
  std::string name;  ///< Tells apart the copies of a user's file.
};

/// A source, a destination and a name.
using LinkKey = std::tuple<std::string, std::string, std::string>;

template <class AnyLink>
LinkKey key_of(const AnyLink& link) {
  return {link.source, link.destination, link.name};
}

/// Copies that run at the same instant.
struct Round {
  std::vector<Link> links;
  std::vector<PlannedCopy> background;  ///< These load the machine, and are only verified.
};

using Plan = std::vector<Round>;

/// A memory whose device can run copies.
struct Site {
  Place place;
  std::string rack;
  int node = 0;  ///< As in `Endpoint`.
};

using Sites = std::vector<Site>;

/// `runner` writes to `other` or reads from it.
PlannedCopy copy_by(const Place& runner, const Place& other, const Method& method);
Link link_of(const PlannedCopy& copy);

// These give an empty plan if the sites are too few.

/// Every ordered pair, one at a time.
Plan pairwise(const Sites& sites, const Method& method);

/// Every pair, both ways at once.
Plan both_ways(const Sites& sites, const Method& method);

/// All at once, each with the site that is half of the list away.
Plan bisect(const Sites& sites, const Method& method);

/// For each site, all others run a copy with it at once.
Plan all_to_one(const Sites& sites, const Method& method);

/// Each site in turn runs a copy with all others at once.
Plan one_to_all(const Sites& sites, const Method& method);

/// Each site with up to `kPeersInRack` of each rack, one at a time, and on other hosts if there
/// are any. The middle one hides a slow peer, so this finds a slow site in linear time.
inline constexpr std::size_t kPeersInRack = 3;
Plan site_to_rack(const Sites& sites, const Method& method);

/// For every ordered pair of racks, each site of one with its own partner in the other, at once.
Plan rack_to_rack(const Sites& sites, const Method& method);

}  // namespace cistern::cli::bandwidth

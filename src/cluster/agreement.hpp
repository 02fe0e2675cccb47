#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cistern/cluster/cluster.hpp"

// Collective calls that leave every rank knowing the same.

namespace cistern::detail {

void broadcast_text(const Cluster& cluster, std::string& text, int root);

struct Complaint {
  int rank = 0;
  int weight = 0;
  std::string text;
};

/// The lowest rank's of those with the greatest weight. A rank that has none gives weight 0.
std::optional<Complaint> gravest_complaint(const Cluster& cluster, int weight, std::string text);

/// Runs `step`, which must not be collective. If it throws in any rank, all throw one kind of
/// error with that rank's message, and so take the same way afterwards.
void together(const Cluster& cluster, const std::function<void()>& step);

/// Gives each rank of the owner's host a copy of what `make` returns in the owner.
std::optional<ExportedMemory> share_exported(const Cluster& cluster, int owner,
                                             const std::function<ExportedMemory()>& make);

}  // namespace cistern::detail

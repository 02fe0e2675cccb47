#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "graph/signal.hpp"

namespace cistern::detail::graph {

/// A port, by its block's id.
struct Endpoint {
  std::uint64_t block = 0;
  std::size_t port = 0;

  friend auto operator<=>(const Endpoint&, const Endpoint&) = default;
};

/// Which output feeds which input.
class ConnectionGraph {
 public:
  void connect(Endpoint from, Endpoint to) {
    if (readers_.contains({from, to})) return;
    disconnect(to);
    sources_.emplace(to, from);
    readers_.emplace(from, to);
    structure_changed.raise();
  }

  void disconnect(Endpoint to) {
    const auto found = sources_.find(to);
    if (found == sources_.end()) return;
    readers_.erase({found->second, to});
    sources_.erase(found);
    structure_changed.raise();
  }

  void disconnect_block(std::uint64_t block) {
    const Endpoint first = {block, 0};
    for (auto in = sources_.lower_bound(first); in != sources_.end() && in->first.block == block;) {
      disconnect((in++)->first);
    }
    for (auto out = readers_.lower_bound({first, {}});
         out != readers_.end() && out->first.block == block;) {
      disconnect((out++)->second);
    }
  }

  /// By input.
  const std::map<Endpoint, Endpoint>& sources() const { return sources_; }

  Signal<> structure_changed;

 private:
  std::map<Endpoint, Endpoint> sources_;
  std::set<std::pair<Endpoint, Endpoint>> readers_;
};

}  // namespace cistern::detail::graph

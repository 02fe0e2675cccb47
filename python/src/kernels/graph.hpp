#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "arrays/work.hpp"
#include "cistern/graph/graph_context.hpp"

namespace cistern::python {

/// A `GraphContext`, and the arrays that its frames use.
class Graph {
 public:
  /// A block's name and a port's.
  using PortName = std::pair<std::string, std::string>;

  explicit Graph(GraphContext made) : context_(share_blocking(std::move(made))) {}

  GraphContext& context() const { return *context_; }
  Turn& turn() { return turn_; }

  /// That of the context's own arrays.
  const std::shared_ptr<History>& history() const { return history_; }

  /// Notes what a port is bound to from now on, which may be nothing.
  void rebind(const PortName& port, std::vector<Use> uses);

  /// Likewise for all the ports of blocks that have gone.
  void forget_removed_blocks();

  /// `update`, or else `compile`.
  UpdateReport apply_edits(nb::handle stream, bool with_frame);

 private:
  std::shared_ptr<History> history_ = std::make_shared<History>();
  std::map<PortName, std::vector<Use>> bound_;
  std::vector<Use> unbound_;   // Until the edit is in effect, the last good graph runs on them.
  std::vector<Use> recorded_;  // By call blocks.
  std::shared_ptr<GraphContext> context_;
  Turn turn_;
};

}  // namespace cistern::python

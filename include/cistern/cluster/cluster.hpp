#pragma once

#include <memory>

namespace cistern {
namespace detail {
class ClusterState;
}

/// The processes of one MPI job. Copies name the same cluster.
class Cluster {
 private:
  std::shared_ptr<detail::ClusterState> state_;
};

}  // namespace cistern

#include <cistern/cluster/cluster.hpp>
#include <iostream>

int main() {
  const cistern::Cluster world = cistern::Cluster::world();
  if (world.rank() == 0) std::cout << world.size() << " ranks\n";
}

#pragma once

#include <string>
#include <vector>

#include "cistern/core/device.hpp"

namespace cistern::bandwidth {

/// A rank's CPU or one of its GPUs, as that rank sees it. What the system does not tell is zero or
/// empty.
struct Endpoint {
  int rank = 0;
  std::string host;  ///< The host's name, or the value of `CISTERN_HOST_ID`.
  int node = 0;      ///< The lowest rank of that host, which tells hosts of one name apart.
  std::string rack;

  DeviceKind kind = DeviceKind::Cpu;
  int index = 0;  ///< The device's number in its rank.
  std::string model;
  Uuid uuid;
  std::string pci_address;
  std::vector<int> numa_nodes;  ///< Of a CPU, all that have memory; of a GPU, the nearest.

  int pcie_generation = 0;  ///< The newest that both the GPU and its slot have.
  int link_width = 0;       ///< The PCIe lanes in use.
  int max_link_width = 0;   ///< Those that both the GPU and its slot have, which give the peak.
  int nvlinks = 0;          ///< Those that are up.

  double host_link_bytes_per_second = 0;  ///< The peak of its way to host memory, each way.
  double memory_bytes_per_second = 0;     ///< The peak of its memory, for reads and writes in all.
};

}  // namespace cistern::bandwidth

// Makes examples/data/street.pcd: one turn of a LiDAR on a car's roof, in a simulated street.

#include <bit>
#include <fstream>
#include <iostream>

#include "lidar.hpp"

namespace {

void write_pcd(const std::vector<simulator::Return>& returns, std::ostream& out) {
  static_assert(std::endian::native == std::endian::little && sizeof(returns[0]) == 16);
  out << "# A simulated street, from examples/lidar_simulator\n"
      << "VERSION 0.7\nFIELDS x y z intensity\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1\n"
      << "WIDTH " << returns.size() << "\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\n"
      << "POINTS " << returns.size() << "\nDATA binary\n";
  out.write(reinterpret_cast<const char*>(returns.data()),
            static_cast<std::streamsize>(returns.size() * sizeof(returns[0])));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 || argv[1][0] == '-') {
    std::cerr << "usage: simulate_street OUT.pcd\n";
    return 2;
  }
  constexpr simulator::Vector kSensor = {0, -1.5, 1.8};
  std::vector<simulator::Return> returns(simulator::kMaxReturns);
  returns.resize(simulator::scan(simulator::street(), kSensor, returns));
  std::ofstream out(argv[1], std::ios::binary);
  write_pcd(returns, out);
  if (!out.flush()) {
    std::cerr << "simulate_street: cannot write " << argv[1] << "\n";
    return 1;
  }
  return 0;
}

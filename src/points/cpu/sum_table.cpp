#include "points/map/sum_table.hpp"

#include <deque>

#include "points/cpu/summer.hpp"
#include "points/grid_storage.hpp"

namespace cistern::detail {
namespace cpu {
namespace {

class CpuTable final : public SumTable {
 public:
  CpuTable(const GridRules& rules, std::size_t room, Team team)
      : rules_(rules),
        team_(team),
        locals_(Location::host(), team.size()),
        cells_(Location::host(),
               SharedTable::cell_room(
                   room + kPointsInFlight + 2 * team.size() * LocalTable::kCapacity, team.size())),
        slots_(Location::host(), SharedTable::slot_room(cells_.size())),
        refs_(Location::host(), cells_.size()),
        shared_({cells_.span(), slots_.data(), refs_.data()}, room, team.size(), 1, rules) {
    for (LocalTable& local : locals_.span()) {
      summers_.emplace_back(kernels_, rules_, local, shared_, summers_.size());
    }
  }

  void add(const PointSource& points, std::size_t worker, bool /*on_host*/) override {
    summers_[worker].add(points);
  }

  std::size_t voxels() const override { return shared_.cells_taken(); }

  Run drain(std::span<Buffer<std::byte>> /*spare*/) override {
    Tally total;
    for (Summer& summer : summers_) total.add(summer.finish());
    if (shared_.saturated()) throw CapacityExceeded(BuildFaults{}.too_far);
    if (shared_.overflowed()) throw InvalidState("map: a table was filled past its room");
    slots_ = {};
    return {total.summary(), sort_cells(cells_.data(), shared_.dense(), team_)};
  }

 private:
  Kernels kernels_ = choose_kernels();
  GridRules rules_;
  Team team_;
  Buffer<LocalTable> locals_;
  Buffer<Cell> cells_;
  Buffer<Slot> slots_;
  Buffer<CellRef> refs_;
  SharedTable shared_;
  std::deque<Summer> summers_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<SumTable> make_cpu_table(const GridRules& rules, std::size_t room, cpu::Team team) {
  return std::make_unique<cpu::CpuTable>(rules, room, team);
}

}  // namespace cistern::detail

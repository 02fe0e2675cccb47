// Stands in for the CUDA grid in a build without CUDA, where no GPU `Device` can exist.

#include "points/align/cuda_search.hpp"
#include "points/build_engine.hpp"
#include "points/columns.hpp"
#include "points/lookup_job.hpp"
#include "points/map/sum_table.hpp"

namespace cistern::detail {

std::unique_ptr<BuildEngine> make_cuda_engine(const Pool& /*pool*/,
                                              const VoxelGridOptions& /*options*/) {
  throw Unavailable("build: this build has no CUDA backend");
}

HostGrid download_cuda_grid(const GridStorage& /*grid*/, StreamRef /*stream*/) {
  throw Unavailable("download: this build has no CUDA backend");
}

VoxelColumns columns_on_cuda(const GridStorage& /*grid*/, StreamRef /*stream*/) {
  throw Unavailable("to_columns: this build has no CUDA backend");
}

std::unique_ptr<SumTable> make_cuda_table(Device /*device*/, const GridRules& /*rules*/,
                                          std::size_t /*room*/, cpu::Team /*team*/) {
  throw Unavailable("map: this build has no CUDA backend");
}

void index_on_cuda(const IndexJob& /*job*/, StreamRef /*stream*/) {
  throw Unavailable("lookup: this build has no CUDA backend");
}

void look_up_on_cuda(const LookupJob& /*job*/, StreamRef /*stream*/) {
  throw Unavailable("lookup: this build has no CUDA backend");
}

void align::search_on_cuda(const Job& /*job*/, Sums* /*parts*/, Outcome* /*outcome*/,
                           StreamRef /*stream*/) {
  throw Unavailable("align: this build has no CUDA backend");
}

}  // namespace cistern::detail

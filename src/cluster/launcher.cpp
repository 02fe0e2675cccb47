#include "cluster/launcher.hpp"

#include <cstdlib>
#include <string_view>

#include "os/environment.hpp"

namespace cistern::detail {
namespace {

constexpr const char* kRankTaken = "CISTERN_RANK_TAKEN";

}  // namespace

bool launched_with_others() {
  if (std::getenv(kRankTaken) != nullptr) return false;
  // Open MPI, MPICH's family and Slurm. An `mpirun` within a Slurm step goes before that.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* size = std::getenv(name)) return std::string_view(size) != "1";
  }
  return std::getenv("PMIX_RANK") != nullptr;
}

void claim_rank() { os::set_environment(kRankTaken, "1"); }

}  // namespace cistern::detail

#include "partition/workload.hpp"

void cistern::bench::print_gpu_tables() {
  throw Unavailable("this build has no CUDA backend; install the toolkit and build again");
}

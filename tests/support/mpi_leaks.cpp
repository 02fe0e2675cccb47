// Open MPI leaks in modules that it unloads before the leak check, so no suppression can name them.
// Whole stack traces would name their callers, but make every allocation slow. So MPI's profiling
// interface wraps its start: what that allocates is ignored, and the modules stay loaded.

#include <dlfcn.h>
#include <link.h>
#include <mpi.h>
#include <sanitizer/lsan_interface.h>

#include <string>
#include <vector>

namespace {

void keep_libraries_loaded() {
  std::vector<std::string> files;
  const auto note = [](dl_phdr_info* library, std::size_t, void* list) {
    static_cast<decltype(files)*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &files);
  for (const std::string& file : files) dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
}

}  // namespace

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  const __lsan::ScopedDisabler ignored;
  const int code = PMPI_Init_thread(argc, argv, required, provided);
  keep_libraries_loaded();
  return code;
}

int MPI_Init(int* argc, char*** argv) {
  int provided = 0;
  return MPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, &provided);
}

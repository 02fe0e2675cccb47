#include "cluster/mpi_library.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "cistern/core/error.hpp"
#include "os/library.hpp"

namespace cistern::detail {
namespace {

constexpr const char* kPluginName = "cistern_mpi";

std::string plugin_file() { return fmt::format("lib{}.so.{}", kPluginName, kMpiApiVersion); }

/// The plug-in that came with this code goes before any other. Empty leaves it to the loader.
std::filesystem::path plugin_folder() {
  const std::filesystem::path here = os::Library::own_file().parent_path();
  if (here.empty()) return {};
  for (const char* way : {".", "../lib", CISTERN_BIN_TO_LIB}) {
    std::error_code ignored;
    if (std::filesystem::exists(here / way / plugin_file(), ignored)) return here / way;
  }
  return {};
}

const MpiApi& load_plugin() {
  try {
    const os::Library plugin(kPluginName, kMpiApiVersion, plugin_folder());
    const auto entry = plugin.find<MpiEntry>(kMpiEntryName);
    if (entry == nullptr) throw std::runtime_error("it is not Cistern's");
    return *entry();
  } catch (const std::runtime_error& error) {
    throw Unavailable("cluster: the MPI plug-in cannot be loaded (", error.what(),
                      "); install MPI, build Cistern with -DCISTERN_MPI=ON, and put ",
                      plugin_file(), " in ../lib from the program or on LD_LIBRARY_PATH");
  }
}

}  // namespace

const MpiApi& mpi() {
  static const MpiApi& api = load_plugin();
  return api;
}

void check_mpi(int code, const char* operation) {
  if (code == 0) return;
  std::array<char, 256> text{};
  mpi().describe(code, text.data(), text.size());
  throw IoError(operation, ": MPI failed with '", text.data(),
                "'; check that every rank is alive and makes the same calls");
}

}  // namespace cistern::detail

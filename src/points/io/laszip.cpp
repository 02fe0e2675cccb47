#include "points/io/laszip.hpp"

#include "cistern/core/error.hpp"
#include "os/environment.hpp"

namespace cistern::io {
namespace {

Laszip bind_laszip(const os::Library& library) {
  const auto bind = [&]<class Function>(Function& function, const char* name) {
    function = library.find<Function>(name);
    if (function == nullptr) throw Error(library.file().string(), " has no ", name);
  };
  Laszip api{};
  bind(api.create, "laszip_create");
  bind(api.destroy, "laszip_destroy");
  bind(api.get_error, "laszip_get_error");
  bind(api.decompress_selective, "laszip_decompress_selective");
  bind(api.open_reader_stream, "_Z25laszip_open_reader_streamPvRSiPi");  // It has C++ linkage.
  bind(api.get_point_pointer, "laszip_get_point_pointer");
  bind(api.seek_point, "laszip_seek_point");
  bind(api.read_point, "laszip_read_point");
  bind(api.close_reader, "laszip_close_reader");
  return api;
}

}  // namespace

os::Library load_laszip() {
  constexpr int kVersion = 8;
  if (const auto chosen = os::environment_path("CISTERN_LASZIP"); !chosen.empty())
    return os::Library(chosen);
  try {
    return {"laszip", kVersion};
  } catch (const std::runtime_error&) {
    const std::filesystem::path conda = os::environment_path("CONDA_PREFIX");
    if (conda.empty()) throw;
    return {"laszip", kVersion, conda / "lib"};
  }
}

const Laszip& laszip() try {
  static const Laszip api = bind_laszip(load_laszip());
  return api;
} catch (const std::runtime_error& error) {
  throw Unavailable("LAZ needs LASzip, which cannot be loaded (", error.what(),
                    "); on Linux, run 'conda install -c conda-forge laszip'; else set ",
                    "CISTERN_LASZIP to the path of its library, or convert the file to LAS");
}

}  // namespace cistern::io

#pragma once

#include <string>

#include "points/io/files.hpp"
#include "support/backends.hpp"

namespace cistern::test {

struct Result {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a shell command in `folder`. `cistern` there is the one beside this test program, and
/// `$SAMPLE` is the street scan.
Result shell(const TempFolder& folder, const std::string& command);

/// Whether the command gave this status, nothing on standard output and one line with `cause`.
testing::AssertionResult fails(const Result& result, int status, const std::string& cause);

/// Runs `cistern voxelize` on each backend, in a folder of its own.
class VoxelizeCommand : public EveryBackend {
 protected:
  std::string command() const { return "cistern voxelize --device " + device().name() + " "; }
  Result voxelize(const std::string& arguments) const {
    return shell(folder, command() + arguments);
  }

  const TempFolder folder;
};

}  // namespace cistern::test

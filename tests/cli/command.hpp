#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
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

/// Whether `condition` comes true before any test would have given up.
bool eventually(const std::function<bool()>& condition);

/// One program that runs as under `shell`, beside the test and in a process group of its own. The
/// group is killed at the end of this object.
class Job {
 public:
  Job(const TempFolder& folder, const std::string& command);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  pid_t id() const { return id_; }
  void signal(int number) const;

  /// What it has printed so far.
  std::string out() const { return content_of(streams_ / "out"); }
  std::string err() const { return content_of(streams_ / "err"); }

  /// Waits until it has printed `text`, on either stream.
  testing::AssertionResult says(const std::string& text) const;

  /// Waits for its end. The status is -1 if a signal ended it, or nothing did.
  Result finish();

 private:
  TempFolder streams_;
  pid_t id_ = 0;
  bool ended_ = false;
};

/// A runtime folder for the channels of one test, and of the commands that it runs.
class OwnChannels {
 public:
  OwnChannels();
  ~OwnChannels();

 private:
  TempFolder folder_;
};

/// Whether the command gave this status, nothing on standard output and one line with `cause`.
testing::AssertionResult fails(const Result& result, int status, const std::string& cause);

/// Likewise with status 1, after any other messages and whatever the output.
testing::AssertionResult ends_in_failure(const Result& result, const std::string& cause);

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

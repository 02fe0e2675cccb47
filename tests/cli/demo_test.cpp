#include <csignal>
#include <fstream>

#include "channel_command.hpp"
#include "cistern/channel/directory.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

constexpr std::array kDemoRoles = {"simulator", "builder", "consumer"};

pid_t process_of(const std::string& messages, const std::string& role) {
  const std::string word = "process ";
  return std::stoi(messages.substr(messages.find(word, messages.find(role)) + word.size()));
}

/// An orphan stays a zombie where nothing reaps it.
bool runs(pid_t id) {
  std::string status;
  std::getline(std::ifstream("/proc/" + std::to_string(id) + "/stat"), status);
  return !status.empty() && status.find(") Z ") == std::string::npos;
}

bool none_runs(const std::string& messages) {
  return std::ranges::none_of(kDemoRoles,
                              [&](const char* role) { return runs(process_of(messages, role)); });
}

class Demo : public ChannelCommand {
 protected:
  std::string demo(const std::string& arguments) const {
    return "cistern demo --device " + device().name() + " " + arguments;
  }

  /// Waits until frames have passed through both channels.
  static bool flows() {
    return eventually([] {
      const auto busy = [](const ChannelInfo& info) { return info.published > 1; };
      return std::ranges::count_if(list_channels(), busy) == 2;
    });
  }
};

CISTERN_ON_EVERY_BACKEND(Demo);

TEST_P(Demo, EndsByItselfAndCopiesNothingBetweenProcesses) {
  const Result result = shell(folder, demo("--seconds 0.1 --rate 0 --json"));
  ASSERT_EQ(result.status, 0) << result.err;
  const auto summary = nlohmann::json::parse(result.out);
  EXPECT_EQ(summary["schema_version"], 1);
  EXPECT_EQ(summary["device"], device().name());
  EXPECT_GE(summary["frames"], 1);
  EXPECT_GT(summary["points"], 10'000);
  EXPECT_GT(summary["voxels"], 500);
  EXPECT_GT(summary["nearest_m"], 1);
  EXPECT_LT(summary["nearest_m"], 10);
  EXPECT_TRUE(summary["latency_ms"].is_number());
  EXPECT_GT(summary["bytes_passed"], 160'000 * summary["frames"].get<int>());
  EXPECT_EQ(summary["bytes_copied"], 0);
  EXPECT_EQ(summary["scan_bytes_filled"] > 0, on_gpu());
  EXPECT_TRUE(none_runs(result.err));
  EXPECT_THAT(list_channels(), testing::IsEmpty());
}

TEST_P(Demo, ShowsRowsUntilCtrlCAndThenASummary) {
  Job job(folder, demo("--seconds 0"));
  ASSERT_TRUE(job.says(" ms "));
  kill(-job.id(), SIGINT);  // To the whole group, as a terminal sends it.
  const Result result = job.finish();
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, testing::ContainsRegex("frames/s .* latency +passed +copied\n"));
  EXPECT_THAT(result.out, HasSubstr("copied   0 B of the "));
  EXPECT_TRUE(none_runs(result.err));
}

TEST_P(Demo, DeathOfAnyProcessIsNamedAndStopsTheOthers) {
  for (const std::string role : kDemoRoles) {
    Job job(folder, demo("--seconds 0 --rate 0"));
    ASSERT_TRUE(job.says("consumer") && flows()) << job.err();
    kill(process_of(job.err(), role), SIGKILL);
    const Result result = job.finish();
    EXPECT_TRUE(ends_in_failure(result, "the " + role + " died of signal 9"));
    EXPECT_TRUE(none_runs(result.err));
  }
}

TEST_P(Demo, NoProcessOutlivesTheCommand) {
  for (const int signal : {SIGTERM, SIGKILL}) {
    Job job(folder, demo("--seconds 0 --rate 0"));
    ASSERT_TRUE(job.says("consumer") && flows()) << job.err();
    job.signal(signal);
    const Result result = job.finish();
    EXPECT_EQ(result.status, signal == SIGTERM ? 0 : -1);
    EXPECT_TRUE(eventually([&] { return none_runs(result.err); }));
  }
}

TEST_P(Demo, FaultOfAProcessIsPassedOn) {
  folder.write("file", "");
  const Result result = shell(folder, "CISTERN_RUNTIME_DIR=$PWD/file/folder " + demo(""));
  EXPECT_TRUE(ends_in_failure(result, "file/folder"));
  EXPECT_TRUE(none_runs(result.err));
}

}  // namespace
}  // namespace cistern::test

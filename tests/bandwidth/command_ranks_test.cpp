#include <filesystem>
#include <nlohmann/json.hpp>

#include "bandwidth/fixture.hpp"
#include "cluster/job.hpp"
#include "support/temp_folder.hpp"

// `cistern bandwidth`, in jobs and with real faults.

namespace cistern::test {
namespace {

using nlohmann::json;

struct Survey {
  int status = 0;
  std::string output;
  json report;

  explicit Survey(const Outcome& outcome) : status(outcome.status), output(outcome.output) {
    if (const std::size_t start = output.find("{\"schema_version"); start != std::string::npos)
      report = json::parse(output.substr(start, output.find('\n', start) - start));
  }

  json test(const std::string& name) const {
    for (const json& entry : report.at("tests")) {
      if (entry["name"] == name) return entry;
    }
    throw std::runtime_error("no test " + name + " in " + output);
  }
};

/// What follows `env`. Each test gives a wide tolerance, which keeps a busy machine healthy.
std::string command(const std::string& arguments, const std::string& fault = "") {
  const std::filesystem::path bin = std::filesystem::path(own_program()).parent_path();
  const std::string preload = "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='" +
                              (bin / "../lib/libfaulty_memcpy.so").string() + "' " + fault;
  return (fault.empty() ? "" : preload) + " '" + (bin / "cistern").string() +
         "' bandwidth --json --samples 2 --sample-ms 1 " + arguments +
         (arguments.starts_with("--size") ? "" : " --size 100003");
}

Survey alone(const std::string& arguments, const std::string& fault = "") {
  return Survey(run_shell("env " + command(arguments, fault)));
}

Survey in_ranks(const std::string& hosts, const std::string& arguments,
                const std::string& fault = "", Wire wire = Wire::SharedMemory) {
  return Survey(run_job({hosts, "", wire, "env", command(arguments, fault)}));
}

TEST(FaultyCopy, WithOneWrongByteIsUnhealthy) {
  const Survey survey = alone("-t host_memcpy", "FAULT=flip");
  EXPECT_EQ(survey.status, 3);
  const json test = survey.test("host_memcpy");
  EXPECT_EQ(test["status"], "failed");
  EXPECT_EQ(test["results"][0]["verified"], false);
  EXPECT_THAT(test.value("reason", ""),
              AllOf(HasSubstr("1 of 100003 bytes"), HasSubstr("offset 100002")));
}

TEST(FaultyCopy, ThatWorksOnlyInTheWarmUpIsUnhealthy) {
  const Survey survey = alone("-t host_memcpy", "FAULT=once");
  EXPECT_EQ(survey.status, 3);
  EXPECT_THAT(survey.output, HasSubstr("100003 of 100003 bytes arrived wrong"));
}

TEST(FaultyCopy, ThatIsThrottledMissesItsBaselineAndItsLimit) {
  const TempFolder folder;
  const Survey before = alone("-t host_memcpy");
  ASSERT_EQ(before.status, 0) << before.output;
  const std::string baseline =
      "--tolerance 99 --baseline " + folder.write("old.json", before.report.dump()).string();
  const std::string limits =
      "--limits " + folder.write("limits.json", R"({"host_memcpy": 0.001})").string();
  for (const auto& [option, words] :
       {std::pair{baseline, "of its baseline"}, {limits, "the limit is 0.001"}}) {
    EXPECT_EQ(alone("-t host_memcpy " + option).status, 0);
    const Survey slow = alone("-t host_memcpy " + option, "FAULT=slow");
    EXPECT_EQ(slow.status, 3);
    EXPECT_THAT(slow.output, HasSubstr(words));
    EXPECT_EQ(slow.test("host_memcpy")["results"][0]["verified"], true);
  }
}

using ProcessesSurvey = WithMpi;

TEST_F(ProcessesSurvey, FourRanksRunEveryPatternOverSharedMemoryAndTcp) {
  const TempFolder folder;
  const std::string racks = folder.write("racks.json", R"({"left": ["a"], "right": ["2-3"]})");
  for (const Wire wire : {Wire::SharedMemory, Wire::Tcp}) {
    const Survey survey =
        in_ranks("aabb", "--suite mpi --require mpi --device cpu --tolerance 100 --racks " + racks,
                 "", wire);
    ASSERT_EQ(survey.status, 0) << survey.output;
    std::map<std::string, std::size_t> links;
    for (const json& test : survey.report["tests"]) {
      EXPECT_EQ(test["status"], "passed") << test;
      links[test["name"]] = test["results"].size();
      for (const json& result : test["results"])
        EXPECT_TRUE(result["verified"] && result["gbps"] > 0) << result;
    }
    EXPECT_EQ(links, (decltype(links){{"rank_to_rank_read", 12},
                                      {"rank_to_rank_write", 12},
                                      {"rank_to_rank_mpi", 12},
                                      {"rank_bisect", 4},
                                      {"rank_all_to_one", 4},
                                      {"rank_one_to_all", 4},
                                      {"rank_to_rack_read", 8},
                                      {"rank_to_rack_write", 8},
                                      {"rank_rack_to_rack", 2}}));
    const json pairs = survey.test("rank_to_rank_write")["results"];
    EXPECT_EQ(pairs[0]["route"], "handle");
    EXPECT_EQ(pairs[1]["route"], "mpi");
  }
}

TEST_F(ProcessesSurvey, ThrottledRankIsNamedAmongItsPeers) {
  const Survey survey = in_ranks("aaaa", "-t rank_to_rank_write --device cpu --tolerance 99",
                                 "FAULT=slow FAULT_RANK=2");
  EXPECT_EQ(survey.status, 3) << survey.output;
  EXPECT_THAT(survey.report.at("findings").at(0).get<std::string>(),
              HasSubstr("3 of the 3 links from rank2/host are slow"));
  EXPECT_THAT(survey.output, Not(HasSubstr("MPI_ABORT")));
}

TEST_F(ProcessesSurvey, OneRanksFailureEndsAllWithItsMessage) {
  const TempFolder folder;
  const std::string copies =
      folder.write("c.json", R"({"source": "rank1/host", "destination": "host"})");
  const Survey survey = in_ranks("aa", "--size 1TiB --device cpu --copies " + copies);
  EXPECT_EQ(survey.status, 1);
  EXPECT_EQ(survey.report.at("verdict"), "incomplete");
  EXPECT_THAT(survey.output,
              AllOf(HasSubstr("cistern: listed_copies: rank "), HasSubstr("smaller --size")));
  const Survey unread = in_ranks("aa", "--limits absent.json");
  EXPECT_EQ(unread.status, 1);
  EXPECT_EQ(unread.output.find("cistern: absent.json"), unread.output.rfind("cistern: "));
}

using ProcessesOnAGpu = WithMpiOnEveryBackend;
INSTANTIATE_TEST_SUITE_P(, ProcessesOnAGpu, testing::Values(DeviceKind::Cuda), backend_name);

TEST_P(ProcessesOnAGpu, OfHostsWithNoFabricAreMeasuredWithinEachHost) {
  const Survey survey =
      in_ranks("aabb", "--device cuda:0 --tolerance 100 -t multinode_bisect_write_ce");
  ASSERT_EQ(survey.status, 0) << survey.output;
  const json test = survey.test("multinode_bisect_write_ce");
  ASSERT_EQ(test["results"].size(), 4u);
  EXPECT_EQ(test["results"][0]["destination"],
            test["waived"].empty() ? "rank2/cuda:0" : "rank1/cuda:0");
}

TEST_P(ProcessesOnAGpu, MeasureEachOthersMemory) {
  const Survey survey = in_ranks("aa",
                                 "--device cuda:0 --tolerance 100 --expect-gpus 1 --require "
                                 "pairwise bisect all-to-one one-to-all egm latency "
                                 "gpu-to-rack host-device device-local");
  ASSERT_EQ(survey.status, 0) << survey.output;
  const json results = survey.test("device_to_device_memcpy_read_sm")["results"];
  ASSERT_EQ(results.size(), 2u);
  EXPECT_EQ(results[0]["source"], "rank0/cuda:0");
  EXPECT_EQ(results[0]["runner"], "rank1/cuda:0");
  EXPECT_EQ(results[0]["route"], "handle");
  EXPECT_EQ(survey.test("multinode_device_to_device_broadcast_one_to_all_sm")["status"], "waived");
}

}  // namespace
}  // namespace cistern::test

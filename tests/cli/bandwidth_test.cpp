#include <csignal>
#include <nlohmann/json.hpp>

#include "command.hpp"

namespace cistern::test {
namespace {

class BandwidthCommand : public EveryBackend {
 protected:
  Result bandwidth(const std::string& arguments) const {
    return shell(folder, "cistern bandwidth --size 300007 --samples 3 --sample-ms 1 --device " +
                             device().name() + ' ' + arguments);
  }

  const TempFolder folder;
};
CISTERN_ON_EVERY_BACKEND(BandwidthCommand);

TEST_P(BandwidthCommand, RunsWhatItCanAndWaivesTheRestWithReasons) {
  const Result result = bandwidth("--json --csv out.csv --html out.html");
  ASSERT_EQ(result.status, 0) << result.err;
  const auto report = nlohmann::json::parse(result.out);
  EXPECT_EQ(report["verdict"], "healthy");
  std::map<std::string, nlohmann::json> endpoints;
  for (const auto& endpoint : report["endpoints"]) endpoints[endpoint["name"]] = endpoint;
  std::map<std::string, std::string> statuses;
  for (const auto& test : report["tests"]) {
    statuses[test["name"]] = test["status"];
    EXPECT_EQ(test["status"] == "waived", test["results"].empty()) << test;
    EXPECT_EQ(test["status"] == "passed", test.value("reason", "").empty()) << test;
    for (const auto& link : test["results"]) {
      EXPECT_TRUE(link["verified"] && link["gbps"] > 0 && link["min"] <= link["median"] &&
                  link["median"] <= link["max"])
          << link;
      EXPECT_EQ(link["samples"].size(), 3u);
      const auto& endpoint = endpoints.at(link["destination"]);
      EXPECT_EQ(endpoint["uuid"].is_string(), !endpoint.value("device", "").ends_with("cpu"));
    }
  }
  EXPECT_EQ(statuses["host_memcpy"], "passed");
  EXPECT_EQ(statuses["host_latency"], "passed");
  EXPECT_EQ(statuses["rank_bisect"], "waived");
  for (const char* name : {"host_to_device_memcpy_ce", "device_to_host_bidirectional_memcpy_sm",
                           "device_local_copy", "host_device_latency_sm"}) {
    EXPECT_EQ(statuses[name], on_gpu() ? "passed" : "waived") << name;
  }
  EXPECT_THAT(content_of(folder / "out.csv"),
              testing::HasSubstr("\nhost_memcpy,passed,,rank0/host,rank0/host,,"));
  EXPECT_THAT(content_of(folder / "out.html"), testing::HasSubstr("<h2 id=\"host_memcpy\">"));
}

TEST_P(BandwidthCommand, AbsenceIsUnhealthyOnlyIfItWasRuledOut) {
  const std::string gpus = on_gpu() ? "1" : "0";
  const Result waived = bandwidth("-s multicast --expect-gpus " + gpus);
  EXPECT_EQ(waived.status, 0);
  EXPECT_THAT(waived.out, AllOf(testing::HasSubstr("Waived: needs two CUDA GPUs"),
                                testing::HasSubstr("Verdict: unmeasured")));
  EXPECT_EQ(bandwidth("-t host_memcpy --require device-local").status, on_gpu() ? 0 : 3);
  folder.write("limits.json", R"({"rank_bisect": 1})");
  for (const char* option : {"--expect-gpus 8", "--require multicast", "--limits limits.json"}) {
    const Result result = bandwidth(std::string("-s bisect ") + option);
    EXPECT_EQ(result.status, 3) << option;
    EXPECT_THAT(result.err, testing::StartsWith("cistern: unhealthy: "));
  }
}

TEST_P(BandwidthCommand, RunsTheCopiesOfAFile) {
  folder.write(
      "my copies.json",
      R"([[{"source": "host", "destination": "host"}, {"source": "host", "destination": "host"}],
                                     {"source": "pinned", "destination": "cuda", "name": "up"}])");
  const Result result = bandwidth("--json --copies 'my copies.json'");
  ASSERT_EQ(result.status, 0) << result.err;
  const auto tests = nlohmann::json::parse(result.out)["tests"];
  ASSERT_EQ(tests.size(), 1u);
  EXPECT_EQ(tests[0]["results"][1]["name"], "copy 2");
  EXPECT_EQ(tests[0][on_gpu() ? "results" : "waived"].back()["name"], "up");
}

TEST(BandwidthUsage, ListsItsTestsAndNamesWhatIsWrong) {
  const TempFolder folder;
  const auto bandwidth = [&](const std::string& arguments) {
    return shell(folder, "cistern bandwidth " + arguments);
  };
  EXPECT_THAT(bandwidth("--list").out,
              testing::HasSubstr("\nhost-device\n  host_to_device_memcpy_ce "));
  EXPECT_EQ(nlohmann::json::parse(bandwidth("--list --json -s device-local").out)["tests"].size(),
            2u);
  EXPECT_TRUE(fails(bandwidth("-t memcpy"), 2, "'memcpy' is no test or suite"));
  EXPECT_TRUE(fails(bandwidth("--size 12x"), 2, "--size is '12x'"));
  EXPECT_TRUE(fails(bandwidth("--samples 0"), 2, "between 1 and 10000"));
  EXPECT_TRUE(fails(bandwidth("--device vulkan"), 2, "use auto, cpu, cuda"));
  EXPECT_TRUE(fails(bandwidth("--device cuda:99"), 1, "cuda:99"));
  EXPECT_TRUE(fails(bandwidth("--csv a --html ./a"), 2, "name one file"));
  EXPECT_TRUE(fails(bandwidth("--csv a --baseline a"), 2, "is also an input"));
  EXPECT_TRUE(fails(bandwidth("--html none/a"), 1, "none/a: cannot write"));
  EXPECT_TRUE(fails(bandwidth("--baseline absent"), 1, "absent: cannot read"));
  folder.write("limits.json", R"({"rank_bisect": 1})");
  EXPECT_TRUE(
      fails(bandwidth("-s host --limits limits.json"), 1, "limits.json: it has figures for none"));
}

TEST(BandwidthUsage, LongRunShowsProgressAndAnInterruptKeepsWhatWasMeasured) {
  const TempFolder folder;
  Job job(folder, "cistern bandwidth --device cpu -s host --size 1K --samples 10000 --csv out.csv");
  ASSERT_TRUE(job.says("test 1 of 4, host_memcpy: round 1 of 1"));
  job.signal(SIGINT);
  EXPECT_TRUE(ends_in_failure(job.finish(), "host_memcpy: interrupted"));
  EXPECT_THAT(content_of(folder / "out.csv"),
              testing::HasSubstr("host_memcpy,failed,,,,interrupted"));
}

}  // namespace
}  // namespace cistern::test

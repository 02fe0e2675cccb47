#include <gmock/gmock.h>

#include "bandwidth/trial.hpp"
#include "bandwidth_fleet.hpp"

namespace cistern::test::fleet {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kPairs = "device_to_device_memcpy_write_ce";
constexpr const char* kUpload = "host_to_device_memcpy_ce";

std::vector<std::string> findings_of(Outcome outcome, const Criteria& criteria = {}) {
  judge(outcome, criteria);
  return outcome.findings;
}

Outcome uploads(std::vector<double> gbps) {
  return outcome_of(kUpload, machine_of(static_cast<int>(gbps.size()), 99),
                    [&](const PlannedCopy& copy) { return gbps[copy.source.rank]; });
}

TEST(Health, NamesOneBadGpuAndOneBadLinkAmong72) {
  const Outcome outcome = outcome_of(kPairs, machine_of(72, 18), [](const PlannedCopy& copy) {
    const int from = copy.source.rank, to = copy.destination.rank;
    return from == 41 || to == 41 || (from == 3 && to == 60) ? 400 : 760 + (from * 7 + to) % 30;
  });
  EXPECT_THAT(findings_of(outcome),
              ElementsAre(HasSubstr("71 of the 71 links from rank41/cuda:1 are slow"),
                          HasSubstr("71 of the 71 links to rank41/cuda:1 are slow"),
                          HasSubstr("rank3/cuda:3 -> rank60/cuda:0 has 400.0 GB/s")));
}

TEST(Health, GpuToRackBlamesABadGpuAndNotThoseThatMeetIt) {
  Outcome outcome =
      outcome_of("gpu_to_rack_write_ce", machine_of(72, 18), [](const PlannedCopy& copy) {
        return copy.source.rank == 41 || copy.destination.rank == 41 ? 400 : 760;
      });
  outcome.results[0].fault = "a wrong byte";
  outcome.results = middle_results({outcome.results});
  EXPECT_THAT(findings_of(outcome), ElementsAre("rank0/cuda:0 -> rack A: a wrong byte",
                                                HasSubstr("4 of the 4 links from rank41/cuda:1")));
}

TEST(Health, ComparesTwoLinksButOnlyThoseThatAreAlike) {
  Outcome outcome = uploads({54, 27});
  EXPECT_THAT(
      findings_of(outcome),
      ElementsAre(HasSubstr("rank1/cuda:1 has 27.0 GB/s, which is 50% of the speed of its peers")));
  EXPECT_THAT(findings_of(outcome, {.tolerance = 0.6}), IsEmpty());
  EXPECT_THAT(findings_of(uploads({54, 50})), IsEmpty());
  EXPECT_THAT(findings_of(uploads({54, 50}), {.tolerance = 0.05}), testing::SizeIs(1));
  outcome.results[1].likeness = "another model";
  EXPECT_THAT(findings_of(outcome), IsEmpty());
}

TEST(Health, CompetingLinksMayDifferButNotTenfold) {
  const auto bisect_with = [](double gbps) {
    return outcome_of("rank_bisect", machine_of(8, 8),
                      [=](const PlannedCopy& copy) { return copy.source.rank == 5 ? gbps : 10; });
  };
  EXPECT_THAT(findings_of(bisect_with(3)), IsEmpty());
  EXPECT_THAT(findings_of(bisect_with(0.03)), ElementsAre(HasSubstr("which is 0.3% of the speed")));
}

TEST(Health, SlowMajorityGetsANote) {
  Outcome outcome = uploads({54, 13, 13});
  judge(outcome, {});
  EXPECT_THAT(outcome.notes,
              ElementsAre("most links have 13.0 GB/s or worse, but one like them has 54.0 GB/s."));
}

TEST(Health, OneFastSampleClearsACpuButNoGpu) {
  Outcome outcome = uploads({54, 20});
  outcome.results[1].rates.back() = 50e9;
  EXPECT_THAT(findings_of(outcome), testing::SizeIs(1));
  outcome.results[1].on_cpu = true;
  EXPECT_THAT(findings_of(outcome), IsEmpty());
}

TEST(Health, UniformSlownessTakesALimitOrABaseline) {
  Outcome outcome = uploads({25, 25});
  EXPECT_THAT(findings_of(outcome), IsEmpty());
  EXPECT_THAT(findings_of(outcome, {.limits = {{kUpload, {25}}}}), IsEmpty());
  EXPECT_THAT(findings_of(outcome, {.limits = {{kUpload, {50}}}}),
              AllOf(testing::SizeIs(2), Each(HasSubstr("the limit is 50"))));
  outcome.results[0].peak = 63e9;
  EXPECT_THAT(findings_of(outcome, {.limits = {{kUpload, {0.8, true}}}}),
              ElementsAre(HasSubstr("40% of its peak"), HasSubstr("peak is not known")));
  Criteria criteria;
  criteria.baseline[kUpload] = {
      {key_of(outcome.results[0]), 54e9}, {key_of(outcome.results[1]), 26e9}, {{"a", "b", ""}, 1}};
  EXPECT_THAT(findings_of(outcome, criteria),
              ElementsAre(HasSubstr("46% of the speed of its baseline"),
                          HasSubstr("lacks 1 link of the baseline, such as a -> b")));
}

TEST(Health, LatencysLimitIsItsLongest) {
  const Outcome outcome =
      outcome_of("host_latency", machine_of(1, 1), [](const PlannedCopy&) { return 0.08; });
  EXPECT_THAT(findings_of(outcome, {.limits = {{"host_latency", {101}}}}), IsEmpty());
  EXPECT_THAT(findings_of(outcome, {.limits = {{"host_latency", {99}}}}),
              ElementsAre(HasSubstr("100.0 ns")));
}

TEST(Health, RequiredSuiteNeedsARunAndNoRefusal) {
  Report report = {
      .machine = machine_of(2, 2),
      .outcomes = {{.test = &test_named("rank_to_rank_mpi"), .unplanned = "needs ranks"}}};
  const Criteria criteria = {.gpus = 2, .required = {"pairwise"}};
  EXPECT_THAT(find_absences(report, criteria),
              ElementsAre("pairwise is required, but it needs ranks"));
  report.outcomes.push_back(
      outcome_of(kPairs, report.machine, [](const PlannedCopy&) { return 1; }));
  EXPECT_THAT(find_absences(report, criteria), IsEmpty());
  report.outcomes.back().waivers.push_back({.reason = "no peer access"});
  report.machine.endpoints[3].uuid = report.machine.endpoints[1].uuid;
  EXPECT_THAT(find_absences(report, criteria),
              ElementsAre(HasSubstr("the run has 1 CUDA GPU"), HasSubstr("no peer access")));
}

TEST(Health, NotesTellOfNarrowAndMissingLinks) {
  Machine machine = machine_of(2, 2);
  machine.endpoints[1].model = machine.endpoints[3].model = "GPU";
  machine.endpoints[1].nvlinks = 18;
  machine.endpoints[3].nvlinks = 17;
  machine.endpoints[3].link_width = 8;
  machine.endpoints[3].max_link_width = 16;
  EXPECT_THAT(machine.notes(), ElementsAre(HasSubstr("rank1/cuda:1 on node0 uses 8 of its 16"),
                                           HasSubstr("has 17 NVLinks")));
}

}  // namespace
}  // namespace cistern::test::fleet

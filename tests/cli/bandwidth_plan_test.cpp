#include <gmock/gmock.h>

#include <set>

#include "bandwidth/fabric.hpp"
#include "bandwidth_fleet.hpp"

namespace cistern::test::fleet {
namespace {

using testing::AllOf;
using testing::Each;
using testing::SizeIs;

Plan plan_of_72(std::string_view name) { return test_named(name).plan(machine_of(72, 18)); }

int runner_of(const PlannedCopy& copy) {
  return (copy.method.direction == Direction::Write ? copy.source : copy.destination).rank;
}

TEST(PlansFor72Ranks, PairwiseHasEveryOrderedPairOnce) {
  for (const auto& [name, at_once] : {std::pair{"device_to_device_memcpy_read_sm", 1},
                                      {"device_to_device_bidirectional_memcpy_read_sm", 2}}) {
    const Plan plan = plan_of_72(name);
    std::set<std::pair<int, int>> pairs;
    for (const Round& round : plan) {
      ASSERT_EQ(std::ssize(round.links), at_once);
      for (const Link& link : round.links) {
        const PlannedCopy& copy = link.copies.at(0);
        ASSERT_TRUE(
            copy.source.rank != copy.destination.rank && runner_of(copy) == copy.destination.rank &&
            copy.method.type == CopyType::Kernel && copy.source.device == copy.source.rank % 4);
        pairs.emplace(copy.source.rank, copy.destination.rank);
      }
    }
    EXPECT_EQ(pairs.size(), 72u * 71);
    EXPECT_EQ(plan.size() * at_once, pairs.size());
  }
}

TEST(PlansFor72Ranks, BisectLoadsEveryRankOnceEachWayAcrossTheMiddle) {
  const Plan plan = plan_of_72("multinode_bisect_write_ce");
  ASSERT_THAT(plan, SizeIs(1));
  ASSERT_THAT(plan[0].links, SizeIs(72));
  for (int rank = 0; rank < 72; ++rank) {
    const PlannedCopy& copy = plan[0].links[rank].copies.at(0);
    EXPECT_EQ(copy.source.rank, rank);
    EXPECT_EQ(copy.destination.rank, (rank + 36) % 72);
  }
}

TEST(PlansFor72Ranks, StarsHaveTheRunnersThatNvbandwidthHas) {
  struct Star {
    const char *name, *source, *destination;
    std::size_t runners;
  };
  for (const Star star : {Star{"all_to_one_write_ce", "all", "rank5/cuda:1", 71},
                          Star{"all_to_one_read_ce", "rank5/cuda:1", "all", 71},
                          Star{"one_to_all_write_sm", "rank5/cuda:1", "all", 1},
                          Star{"one_to_all_read_sm", "all", "rank5/cuda:1", 1}}) {
    const Plan plan = plan_of_72(star.name);
    ASSERT_THAT(plan, SizeIs(72));
    const Link& link = plan[5].links.at(0);
    EXPECT_EQ(link.source + ' ' + link.destination,
              std::string(star.source) + ' ' + star.destination);
    std::set<int> runners;
    std::set<int> others;
    for (const PlannedCopy& copy : link.copies) {
      runners.insert(runner_of(copy));
      EXPECT_EQ((link.source == "all" ? copy.destination : copy.source).rank, 5);
      others.insert((link.source == "all" ? copy.source : copy.destination).rank);
    }
    EXPECT_EQ(runners.size(), star.runners);
    EXPECT_EQ(runners.contains(5), star.runners == 1);
    EXPECT_EQ(others.size(), 71u);
  }
}

TEST(PlansFor72Ranks, GpuToRackTakesThreePeersOfEachRackAndUsesAll) {
  const Plan plan = plan_of_72("gpu_to_rack_write_ce");
  EXPECT_EQ(plan.size(), 72u * 4 * 3);
  std::map<LinkKey, std::set<int>> peers;
  std::vector<int> turns(72);
  for (const Round& round : plan) {
    const Link& link = round.links.at(0);
    const int peer = link.copies.at(0).destination.rank;
    ASSERT_NE(peer / 4, link.copies[0].source.rank / 4);
    ASSERT_EQ(link.destination, std::string("rack ") + static_cast<char>('A' + peer / 18));
    peers[key_of(link)].insert(peer);
    ++turns[peer];
  }
  EXPECT_THAT(peers, AllOf(SizeIs(72 * 4), Each(testing::Pair(testing::_, SizeIs(3)))));
  EXPECT_THAT(turns, Each(AllOf(testing::Ge(6), testing::Le(18))));
}

TEST(PlansFor72Ranks, RackToRackGivesEachGpuAPartnerOfItsOwn) {
  const Plan plan = plan_of_72("rack_to_rack_read_sm");
  ASSERT_THAT(plan, SizeIs(12));
  for (const Round& round : plan) {
    const Link& link = round.links.at(0);
    std::set<int> ranks;
    for (const PlannedCopy& copy : link.copies) {
      EXPECT_EQ(link.source.back(), 'A' + copy.source.rank / 18);
      EXPECT_EQ(link.destination.back(), 'A' + copy.destination.rank / 18);
      ranks.insert({copy.source.rank, copy.destination.rank});
    }
    EXPECT_EQ(ranks.size(), 36u);
  }
}

TEST(PlansFor72Ranks, HostTestsRunOnceAHostAndBroadcastsOnceAGpu) {
  EXPECT_THAT(plan_of_72("host_memcpy"), SizeIs(18));
  EXPECT_THAT(plan_of_72("multinode_device_to_device_broadcast_one_to_all_sm"), SizeIs(72));
  EXPECT_THAT(plan_of_72("multinode_device_to_device_broadcast_all_to_all_sm").at(0).links,
              SizeIs(72));
  const Round all = plan_of_72("all_to_host_bidirectional_memcpy_ce").at(0);
  EXPECT_EQ(all.links.at(71).destination, "rank71/pinned:3");
  EXPECT_EQ(label(all.background.at(71).source), "rank71/pinned:3");
}

TEST(PlansFor72Ranks, StayWithinEachHostWhereThereIsNoFabric) {
  Machine machine = machine_of(72, 72);
  int probes = 0;
  find_domains(machine, [&](const Place&, const Place&) { return ++probes, "no IMEX"; });
  EXPECT_LE(probes, 4 * 18);
  EXPECT_EQ(machine.unjoined, "no IMEX");
  EXPECT_THAT(machine.cut_off_hosts(), SizeIs(0));
  for (const auto& [name, each] : {std::pair{"multinode_bisect_read_sm", 1},
                                   {"gpu_to_rack_read_ce", 3},
                                   {"all_to_one_read_ce", 3}}) {
    std::vector<int> runs(72);
    for (const Round& round : test_named(name).plan(machine)) {
      for (const Link& link : round.links) {
        for (const PlannedCopy& copy : link.copies) {
          EXPECT_EQ(copy.source.rank / 4, copy.destination.rank / 4);
          ++runs[runner_of(copy)];
        }
      }
    }
    EXPECT_THAT(runs, Each(each)) << name;
  }
}

TEST(PlansFor72Ranks, NameAHostThatHasLeftTheFabricAndGoOnWithoutIt) {
  for (const int lost : {0, 7}) {
    Machine machine = machine_of(72, 18);
    find_domains(machine, [&](const Place& from, const Place& to) {
      return from.rank / 4 == lost || to.rank / 4 == lost ? "no IMEX" : "";
    });
    EXPECT_THAT(find_absences({machine}, {}),
                testing::ElementsAre(
                    testing::StartsWith("the GPUs of node" + std::to_string(lost) + " reach no")));
    const Plan plan = test_named("multinode_bisect_write_sm").plan(machine);
    ASSERT_THAT(plan, SizeIs(2));
    EXPECT_THAT(plan[lost == 0 ? 1 : 0].links, SizeIs(68));
  }
}

TEST(Plans, SuitOddAndTinyJobs) {
  const Plan odd = test_named("rank_bisect").plan(machine_of(5, 3));
  std::set<std::string> destinations;
  for (const Link& link : odd.at(0).links) destinations.insert(link.destination);
  EXPECT_EQ(destinations.size(), 5u);
  EXPECT_THAT(test_named("rank_rack_to_rack").plan(machine_of(5, 3)).at(0).links.at(0).copies,
              SizeIs(2));
  std::set<std::string> names;
  for (const cli::bandwidth::Test& test : catalogue()) {
    EXPECT_TRUE(names.insert(test.name).second) << test.name;
    if (test.answers_to("mpi") || test.answers_to("pairwise") || test.answers_to("multicast")) {
      EXPECT_THAT(test.plan(machine_of(1, 1)), SizeIs(0)) << test.name;
    }
  }
  EXPECT_TRUE(test_named("device_to_device_memcpy_read_ce")
                  .answers_to("multinode_device_to_device_memcpy_read_ce"));
}

}  // namespace
}  // namespace cistern::test::fleet

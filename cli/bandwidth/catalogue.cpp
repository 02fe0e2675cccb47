#include "bandwidth/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bandwidth/local_tests.hpp"
#include "cistern/core/error.hpp"

namespace cistern::cli::bandwidth {
namespace {

using Pattern = Plan (*)(const Sites&, const Method&);

constexpr const char* kTwoRanks = "two ranks; start it with mpirun";

/// Tests of one pattern between GPUs. In `name`, the gaps take the direction and the type.
struct Family {
  const char* name;
  const char* suite;
  Pattern pattern;
  const char* description;
  bool quadratic;
  const char* needs = kTwoGpus;
};

void add_family(std::vector<Test>& tests, const Family& family) {
  for (const CopyType type : {CopyType::Engine, CopyType::Kernel}) {
    for (const Direction direction : {Direction::Read, Direction::Write}) {
      tests.push_back(
          {.name = fmt::format(fmt::runtime(family.name), name(direction), suffix_of(type)),
           .suites = {family.suite},
           .description =
               fmt::format("{}: {} by {}", family.description,
                           direction == Direction::Read ? "read" : "written", agent_of(type)),
           .needs = family.needs,
           .plan =
               [=](const Machine& machine) {
                 return machine.in_each_domain([&](const Sites& gpus) {
                   return family.pattern(gpus, {direction, type});
                 });
               },
           .between_gpus = true,
           .quadratic = family.quadratic});
    }
  }
}

/// The same pattern between the ranks' host memories.
void add_for_ranks(std::vector<Test>& tests, const Family& family, const Method& method = {}) {
  const bool one_at_a_time = family.pattern == pairwise || family.pattern == site_to_rack;
  tests.push_back({.name = family.name,
                   .suites = {family.suite, "mpi"},
                   .description = family.description,
                   .needs = family.needs,
                   .plan = [=](const Machine& m) { return family.pattern(m.ranks(), method); },
                   .peers = one_at_a_time ? Peers::Equal : Peers::Competing,
                   .quadratic = family.quadratic});
}

void add_pattern_tests(std::vector<Test>& tests) {
  add_family(tests,
             {"device_to_device_memcpy_{}_{}", "pairwise", pairwise, "Each pair of GPUs", true});
  add_family(tests, {"device_to_device_bidirectional_memcpy_{}_{}", "pairwise", both_ways,
                     "Each pair of GPUs, both ways at once", true});
  add_for_ranks(tests,
                {"rank_to_rank_read", "pairwise", pairwise, "Each pair of ranks' host memory: read",
                 true, kTwoRanks},
                {Direction::Read});
  add_for_ranks(tests, {"rank_to_rank_write", "pairwise", pairwise,
                        "Each pair of ranks' host memory: written", true, kTwoRanks});
  add_for_ranks(tests,
                {"rank_to_rank_mpi", "pairwise", pairwise,
                 "Each pair of ranks' host memory: through MPI, on one host too", true, kTwoRanks},
                {.through_mpi = true});

  add_family(tests, {"multinode_bisect_{}_{}", "bisect", bisect,
                     "Every GPU with its opposite, all at once", false});
  add_for_ranks(tests,
                {"rank_bisect", "bisect", bisect,
                 "Every rank writes to its opposite's host memory, all at once", false, kTwoRanks});

  add_family(tests, {"all_to_one_{}_{}", "all-to-one", all_to_one,
                     "The sum when all other GPUs use one's memory", true});
  add_for_ranks(tests,
                {"rank_all_to_one", "all-to-one", all_to_one,
                 "The sum when all other ranks write to one's host memory", true, kTwoRanks});

  add_family(tests, {"one_to_all_{}_{}", "one-to-all", one_to_all,
                     "The sum when one GPU uses the memory of all others", true});
  add_for_ranks(tests,
                {"rank_one_to_all", "one-to-all", one_to_all,
                 "The sum when one rank writes to the host memory of all others", true, kTwoRanks});

  add_family(tests, {"gpu_to_rack_{}_{}", "gpu-to-rack", site_to_rack,
                     "Each GPU with three of each rack, of which the middle counts", false});
  add_for_ranks(tests,
                {"rank_to_rack_read", "gpu-to-rack", site_to_rack,
                 "Each rank reads the host memory of three of each rack", false, kTwoRanks},
                {Direction::Read});
  add_for_ranks(tests,
                {"rank_to_rack_write", "gpu-to-rack", site_to_rack,
                 "Each rank writes to the host memory of three of each rack", false, kTwoRanks});

  add_family(tests, {"rack_to_rack_{}_{}", "rack-to-rack", rack_to_rack,
                     "The sum of all GPUs of one rack with those of another", false,
                     "GPUs in two racks; name those with --racks"});
  add_for_ranks(tests, {"rank_rack_to_rack", "rack-to-rack", rack_to_rack,
                        "The sum when the ranks of one rack write to another's host memory", false,
                        "ranks in two racks; name those with --racks"});
}

Plan broadcasts(const Sites& gpus, bool at_once) {
  Plan plan;
  for (const Site& gpu : gpus.size() > 1 ? gpus : Sites()) {
    if (plan.empty() || !at_once) plan.emplace_back();
    const PlannedCopy copy = {
        {gpus[0].place.rank, MemoryKind::Multicast}, gpu.place, {.type = CopyType::Kernel}};
    plan.back().links.push_back({label(gpu.place), "all", {copy}});
  }
  return plan;
}

/// Every GPU with the EGM of every GPU, its own too.
Plan with_egm(const Sites& gpus, const Method& method) {
  Plan plan;
  for (const Site& gpu : gpus) {
    for (Site other : gpus) {
      other.place.kind = MemoryKind::Egm;
      plan.push_back({{link_of(copy_by(gpu.place, other.place, method))}});
    }
  }
  return plan;
}

std::vector<Test> make_catalogue() {
  std::vector<Test> tests = local_tests();
  add_pattern_tests(tests);
  for (const bool at_once : {false, true}) {
    tests.push_back(
        {fmt::format("multinode_device_to_device_broadcast_{}_to_all_sm", at_once ? "all" : "one"),
         {"multicast"},
         fmt::format("{} to multicast memory; a byte counts once, however many GPUs get it",
                     at_once ? "All GPUs write at once" : "Each GPU in turn writes"),
         kTwoGpus,
         [=](const Machine& m) { return broadcasts(m.gpus(), at_once); }});
    tests.back().quadratic = at_once;
  }
  add_family(tests, {"device_egm_memcpy_{}_{}", "egm", with_egm,
                     "Each GPU with the host memory that each has mapped", true, kOneGpu});
  for (const Test& test : latency_tests()) tests.push_back(test);
  tests.push_back({.name = "listed_copies",
                   .suites = {"file"},
                   .description = "The copies of your file",
                   .needs = "a file; name it with --copies",
                   .plan = [](const Machine& m) { return m.listed; },
                   .peers = Peers::Unrelated});
  return tests;
}

}  // namespace

bool Test::answers_to(std::string_view word) const {
  if (word == "multinode_device_to_device_all_to_one_write_sm") word = "all_to_one_write_sm";
  if (word == "multinode_device_to_device_all_from_one_read_sm") word = "all_to_one_read_sm";
  return word == name || std::ranges::count(suites, word) > 0 ||
         (name.starts_with("device_to_device") && word == "multinode_" + name);
}

const std::vector<Test>& catalogue() {
  static const std::vector<Test> tests = make_catalogue();
  return tests;
}

std::vector<std::string> suite_names() {
  std::vector<std::string> names;
  for (const Test& test : catalogue()) {
    for (const std::string& suite : test.suites) {
      if (std::ranges::count(names, suite) == 0) names.push_back(suite);
    }
  }
  return names;
}

void require_known(const std::string& word, const std::string& where) {
  if (std::ranges::any_of(catalogue(), [&](const Test& test) { return test.answers_to(word); }))
    return;
  throw InvalidArgument(where, ": '", word, "' is no test or suite; --list shows the tests, and ",
                        "the suites are ", fmt::format("{}", fmt::join(suite_names(), ", ")));
}

}  // namespace cistern::cli::bandwidth

#include "bandwidth/setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>

#include "bandwidth/json_file.hpp"
#include "bandwidth/settings.hpp"
#include "cistern/points/io/require_writable.hpp"
#include "console.hpp"
#include "paths.hpp"

namespace cistern::cli::bandwidth {
namespace {

/// What `step` gives in `rank`, or its message as an error.
std::string from_rank(const Cluster& cluster, int rank, const std::function<std::string()>& step) {
  std::string text;
  bool failed = false;
  try {
    if (cluster.rank() == rank) text = step();
  } catch (const std::exception& error) {
    text = error.what();
    failed = true;
  }
  std::size_t length = text.size();
  cluster.broadcast(length, rank);
  cluster.broadcast(failed, rank);
  text.resize(length);
  cluster.broadcast(std::span(text), rank);
  if (failed) throw Error(text);
  return text;
}

/// Only rank 0 needs to have the file.
template <class Parse>
auto load(const Cluster& cluster, const std::string& path, Parse parse) {
  const std::string bytes = from_rank(cluster, 0, [&] { return read_settings(path); });
  try {
    return parse(bytes);
  } catch (const Error& error) {
    throw FormatError(path, ": ", error.what());
  }
}

std::vector<std::string> host_names(const Cluster& cluster) {
  std::vector<std::string> hosts;
  for (int rank = 0; rank < cluster.size(); ++rank) {
    const std::string identity = cluster.location(rank).host.data();
    hosts.push_back(identity.substr(0, identity.find('/')));
  }
  return hosts;
}

std::optional<Device> chosen_device(const Cluster& cluster, const std::string& text) {
  std::optional<Device> device;
  std::string failure;
  try {
    if (text != "auto") device = Device::parse(text);
  } catch (const Unavailable& error) {
    failure = error.what();
  }
  const std::vector<char> failed = cluster.all_gather<char>(failure.empty() ? 0 : 1);
  const int rank = static_cast<int>(std::ranges::find(failed, 1) - failed.begin());
  if (rank == cluster.size()) return text == "cuda" ? std::nullopt : device;
  throw Unavailable("rank ", rank, ": ", from_rank(cluster, rank, [&] { return failure; }));
}

}  // namespace

bool asks_for(const Request& request, const Test& test) {
  const auto names_it = [&](const std::string& word) { return test.answers_to(word); };
  return std::ranges::any_of(request.chosen, names_it) ||
         std::ranges::any_of(request.required, names_it) ||
         (request.copies && test.answers_to("file"));
}

std::vector<const Test*> select_tests(const Request& request) {
  const bool all = request.chosen.empty() && !request.copies;
  std::vector<const Test*> tests;
  for (const Test& test : catalogue()) {
    if (asks_for(request, test) || (all && (request.list || !test.answers_to("file"))))
      tests.push_back(&test);
  }
  return tests;
}

void require_outputs(const Cluster& cluster, const Request& request) {
  from_rank(cluster, 0, [&] {
    if (request.csv) require_writable(path_of(*request.csv));
    if (request.html) require_writable(path_of(*request.html));
    return std::string();
  });
}

Criteria read_criteria(const Cluster& cluster, const Request& request) {
  Criteria criteria = {
      .tolerance = request.tolerance, .gpus = request.gpus, .required = request.required};
  // A file that has nothing to say of this run would let any machine pass.
  const auto require_use = [&](auto by_test) {
    const auto has = [&](const Test* test) { return by_test.contains(test->name); };
    if (std::ranges::any_of(select_tests(request), has)) return by_test;
    throw FormatError("it has figures for none of the tests of this run; choose some of its tests");
  };
  if (request.limits) {
    criteria.limits = load(cluster, *request.limits, [&](const std::string& bytes) {
      return require_use(parse_limits(bytes));
    });
  }
  if (request.baseline) {
    criteria.baseline = load(cluster, *request.baseline, [&](const std::string& bytes) {
      return require_use(parse_baseline(bytes, request.size_bytes));
    });
  }
  return criteria;
}

Plan read_copies(const Cluster& cluster, const Request& request) {
  if (!request.copies) return {};
  return load(cluster, *request.copies,
              [&](const std::string& bytes) { return parse_copies(bytes, cluster.size()); });
}

BenchmarkOptions read_options(const Cluster& cluster, const Request& request) {
  BenchmarkOptions options = {.device = chosen_device(cluster, request.device)};
  if (request.racks) {
    const std::vector<std::string> hosts = host_names(cluster);
    options.racks = load(cluster, *request.racks,
                         [&](const std::string& bytes) { return parse_racks(bytes, hosts); });
  }
  return options;
}

std::vector<Place> find_vulkan_gpus(const Cluster& cluster,
                                    const std::vector<Endpoint>& endpoints) {
  std::bitset<64> mine;
  for (const Device gpu : Device::all(DeviceKind::Vulkan)) {
    const DeviceProperties properties = gpu.properties();
    const auto twin = std::ranges::find(endpoints, properties.uuid, &Endpoint::uuid);
    const bool left_out = std::ranges::any_of(Device::all(DeviceKind::Cuda), [&](Device other) {
      return other.properties().uuid == properties.uuid;
    });
    if (properties.emulated || gpu.index() >= 64) continue;
    mine[gpu.index()] = twin != endpoints.end() ? twin->rank == cluster.rank()
                                                : !left_out && cluster.local_rank() == 0;
  }
  const std::vector<std::bitset<64>> all = cluster.all_gather(mine);
  std::vector<Place> places;
  for (int rank = 0; rank < cluster.size(); ++rank) {
    for (int index = 0; index < 64; ++index) {
      if (all[rank][index]) places.push_back({rank, MemoryKind::Vulkan, index});
    }
  }
  return places;
}

std::vector<std::string> note_idle_gpus(const Cluster& cluster, const Machine& machine) {
  const std::vector<std::size_t> seen = cluster.all_gather(Device::all(DeviceKind::Cuda).size());
  std::vector<std::string> notes;
  for (const Endpoint& host : machine.hosts()) {
    Machine part = {machine.endpoints};
    std::erase_if(part.endpoints,
                  [&](const Endpoint& endpoint) { return endpoint.node != host.node; });
    if (part.distinct_gpus() >= seen[host.rank]) continue;
    notes.push_back(fmt::format("{} has {} CUDA GPUs, and {} were measured; start a rank for each.",
                                host.host, seen[host.rank], part.distinct_gpus()));
  }
  return notes;
}

}  // namespace cistern::cli::bandwidth

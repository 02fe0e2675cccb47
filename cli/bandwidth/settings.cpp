#include "bandwidth/settings.hpp"

#include <fmt/core.h>

#include <charconv>
#include <set>

#include "bandwidth/json_file.hpp"
#include "cistern/bandwidth/benchmark.hpp"

namespace cistern::cli::bandwidth {
namespace {

[[noreturn]] void refuse_value(const std::string& what, const Json& value, const char* wanted) {
  const std::string shown = value.dump(-1, ' ', true);
  throw FormatError(what, " is ", value.is_null() ? "missing" : shown.substr(0, 60),
                    shown.size() > 60 ? "..." : "", "; it must be ", wanted);
}

Json member_of(const Json& object, const char* key) {
  return object.is_object() ? object.value(key, Json()) : Json();
}

/// Takes a number off the front of `text`.
template <class Number>
bool take(std::string_view& text, Number& number) {
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(stop - text.data());
  return error == std::errc();
}

/// The ranks of a host, else of "7" or "0-17".
std::vector<int> ranks_named(const std::string& word, const std::vector<std::string>& hosts) {
  std::vector<int> ranks;
  for (int rank = 0; rank < std::ssize(hosts); ++rank) {
    const std::string host = lower_case(hosts[rank]) + '.';
    const std::string given = lower_case(word) + '.';
    if (host.starts_with(given) || given.starts_with(host)) ranks.push_back(rank);
  }
  std::string_view rest = word;
  int first = 0;
  if (!ranks.empty() || !take(rest, first)) return ranks;
  int last = first;
  if (rest.starts_with('-')) {
    rest.remove_prefix(1);
    if (!take(rest, last)) return {};
  }
  if (!rest.empty()) return {};
  if (first < 0 || last < first || last >= std::ssize(hosts)) {
    throw FormatError("there is no rank ", word, "; this job has 0 to ", hosts.size() - 1);
  }
  for (int rank = first; rank <= last; ++rank) ranks.push_back(rank);
  return ranks;
}

/// Which of `words` the member is. It is the first if the copy has no such member.
std::size_t choice_of(const Json& copy, const char* key, const std::vector<std::string>& words,
                      const std::string& where, const char* wanted) {
  const Json value = copy.value(key, Json(words[0]));
  const auto found =
      std::ranges::find(words, value.is_string() ? lower_case(value.get<std::string>()) : "");
  if (found == words.end()) refuse_value(fmt::format("the {} of {}", key, where), value, wanted);
  return found - words.begin();
}

Place place_in(const Json& copy, const char* key, const std::string& where, int ranks) {
  const Json value = member_of(copy, key);
  if (!value.is_string())
    refuse_value(fmt::format("the {} of {}", key, where), value, R"(such as "rank0/cuda")");
  const Place place = parse_place(value.get<std::string>());
  if (place.rank >= ranks) {
    throw FormatError(where, " names rank ", place.rank, ", and this job has 0 to ", ranks - 1);
  }
  return place;
}

Link link_in(const Json& copy, std::size_t number, int ranks) {
  const std::string where = fmt::format("copy {}", number);
  if (!copy.is_object()) refuse_value(where, copy, "an object with a source and a destination");
  const std::set<std::string> keys = {"source", "destination", "direction", "type", "mpi", "name"};
  for (const auto& [key, value] : copy.items()) {
    if (keys.contains(key)) continue;
    throw FormatError(where, " has the key '", key,
                      "'; use source, destination, direction, type, mpi or name");
  }
  const Json mpi = copy.value("mpi", Json(false));
  const Json name = copy.value("name", Json(where));
  if (!mpi.is_boolean()) refuse_value("mpi in " + where, mpi, "true or false");
  if (!name.is_string() || name.get<std::string>().empty())
    refuse_value("the name of " + where, name, "text");
  const std::size_t direction =
      choice_of(copy, "direction", {"write", "read"}, where, "write or read");
  const std::size_t type =
      choice_of(copy, "type", {"engine", "ce", "thread", "kernel", "sm", "threads"}, where,
                "engine or kernel");
  const PlannedCopy planned = {
      place_in(copy, "destination", where, ranks),
      place_in(copy, "source", where, ranks),
      {static_cast<Direction>(direction), static_cast<CopyType>(type / 3), mpi}};
  if (planned.method.through_mpi && planned.source.rank == planned.destination.rank)
    throw FormatError(where, " goes through MPI within one rank; name two");
  if (planned.source.kind == MemoryKind::Multicast ||
      (planned.destination.kind == MemoryKind::Multicast && (direction != 0 || mpi)))
    throw FormatError(
        where, " does not write to its multicast memory, which can be neither read nor sent");
  Link link = link_of(planned);
  link.name = name;
  return link;
}

Limit limit_in(const std::string& key, const Json& value) {
  Limit limit;
  if (value.is_number()) limit.value = value;
  if (value.is_string()) {
    std::string text = value;
    std::erase(text, ' ');
    std::string_view rest = text;
    const bool read = take(rest, limit.value);
    limit.of_peak = rest == "%";
    if (limit.of_peak) limit.value /= 100;
    if (!read || !(rest.empty() || limit.of_peak) || (limit.of_peak && limit.value > 1))
      limit.value = 0;
  }
  if (!std::isfinite(limit.value) || limit.value <= 0) {
    refuse_value("the limit of " + key, value,
                 R"(a positive number of GB/s or ns, or a share of the peak such as "80%")");
  }
  return limit;
}

}  // namespace

std::map<std::string, std::vector<int>> parse_racks(const std::string& bytes,
                                                    const std::vector<std::string>& hosts) {
  const Json file = parse_json(bytes);
  if (!file.is_object() || file.empty())
    refuse_value("its content", file, R"(such as {"a": ["node1", "node2"], "b": ["8-15"]})");
  std::map<std::string, std::vector<int>> racks;
  for (const auto& [rack, members] : file.items()) {
    std::vector<int>& ranks = racks[rack];
    for (const Json& member : members.is_array() ? members : Json::array({members})) {
      if (!member.is_string() && !member.is_number_integer())
        refuse_value("a member of rack " + rack, member,
                     R"(a host's name, a rank or such as "0-17")");
      for (const int rank :
           ranks_named(member.is_string() ? member.get<std::string>() : member.dump(), hosts)) {
        ranks.push_back(rank);
      }
    }
  }
  for (int rank = 0; rank < std::ssize(hosts); ++rank) {
    const auto homes = std::ranges::count_if(
        racks, [&](const auto& rack) { return std::ranges::count(rack.second, rank) > 0; });
    if (homes == 1) continue;
    throw FormatError("rank ", rank, ", on ", hosts[rank], ", is in ", homes,
                      " racks; put it in one");
  }
  return racks;
}

Plan parse_copies(const std::string& bytes, int ranks) {
  const Json file = parse_json(bytes);
  Plan plan;
  std::set<LinkKey> seen;
  for (const Json& item : file.is_array() ? file : Json::array({file})) {
    Round round;
    for (const Json& copy : item.is_array() ? item : Json::array({item})) {
      const Link& link = round.links.emplace_back(link_in(copy, seen.size() + 1, ranks));
      if (!seen.insert(key_of(link)).second)
        throw FormatError("two copies are called '", link.name, "'; rename one");
      if (seen.size() > Benchmark::kMaxCopies)
        throw FormatError("it has over ", Benchmark::kMaxCopies, " copies, which is the limit");
    }
    if (!round.links.empty()) plan.push_back(std::move(round));
  }
  if (plan.empty()) throw FormatError("it lists no copy");
  return plan;
}

std::map<std::string, Limit> parse_limits(const std::string& bytes) {
  const Json file = parse_json(bytes);
  if (!file.is_object() || file.empty())
    refuse_value("its content", file, R"(such as {"host_to_device_memcpy_ce": 50})");
  std::map<std::string, Limit> limits;
  for (const auto& [key, value] : file.items()) {
    const auto test = std::ranges::find_if(
        catalogue(), [&word = key](const Test& t) { return t.answers_to(word); });
    if (test == catalogue().end() || std::ranges::count(test->suites, key) > 0)
      throw FormatError("'", key, "' is no test; --list shows them");
    const Limit limit = limits[test->name] = limit_in(key, value);
    if (limit.of_peak && test->latency)
      refuse_value("the limit of " + key, value, "a number of ns");
  }
  return limits;
}

std::map<std::string, std::map<LinkKey, double>> parse_baseline(const std::string& bytes,
                                                                std::size_t size_bytes) {
  const Json file = parse_json(bytes);
  if (!file.is_object() || !file.contains("tests") || !file["tests"].is_array())
    throw FormatError("it has no list of tests; give what cistern bandwidth --json printed");
  if (const Json version = file.value("schema_version", Json(kReportVersion));
      version != kReportVersion)
    refuse_value("its schema_version", version, "1, or Cistern be updated");
  if (file.value("verdict", Json()) == "incomplete")
    throw FormatError("its run ended early, so it would check only some links; make it again");
  if (const Json size = file.value("size_bytes", Json(size_bytes)); size != size_bytes) {
    throw FormatError("its copies had ", size, " bytes, and these have ", size_bytes,
                      "; give --size ", size);
  }
  std::map<std::string, std::map<LinkKey, double>> baseline;
  for (const Json& test : file["tests"]) {
    const Json name = member_of(test, "name");
    const Json results = member_of(test, "results");
    if (!name.is_string()) refuse_value("the name of a test", name, "text");
    const std::string where = " in " + name.get<std::string>();
    if (!results.is_array()) refuse_value("results" + where, results, "a list");
    for (const Json& result : results) {
      const auto text = [&](const char* key, bool needed) {
        const Json value = member_of(result, key);
        if (!value.is_string() && (needed || !value.is_null()))
          refuse_value(key + where, value, "text");
        return value.is_string() ? value.get<std::string>() : "";
      };
      const Json gbps = member_of(result, "gbps");
      if (!gbps.is_number() || gbps <= 0) refuse_value("gbps" + where, gbps, "a positive number");
      baseline[name][{text("source", true), text("destination", true), text("name", false)}] =
          gbps.get<double>() * 1e9;
    }
  }
  return baseline;
}

}  // namespace cistern::cli::bandwidth

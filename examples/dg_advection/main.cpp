// Solves linear advection with the discontinuous Galerkin spectral element method, and prints the
// error against the exact solution. It runs alone or under mpirun.

#include <charconv>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <string_view>

#include "solver.hpp"

namespace {

constexpr const char* kUsage =
    "usage: dg_advection --velocity A[,B[,C]] --elements K --cfl C [--order 3] [--partitions 1] "
    "[--device auto]\n";

struct Request {
  dg::Problem problem;
  int partitions = 1;
  std::string device = "auto";
};

template <class T>
T number(std::string_view option, std::string_view text, T least, T most) {
  T value{};
  const std::size_t skipped = std::min(text.find_first_not_of(" +"), text.size());
  const auto [end, error] =
      std::from_chars(text.data() + skipped, text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && value >= least && value <= most)
    return value;
  throw cistern::InvalidArgument("", option, " is '", text, "'; give ",
                                 std::is_integral_v<T> ? "an integer" : "a number", " from ", least,
                                 " to ", most);
}

void read_option(Request& request, std::string_view option, std::string_view text) {
  dg::Problem& problem = request.problem;
  if (option == "--velocity") {
    problem.velocity.clear();
    for (std::size_t from = 0, to = 0; to != std::string_view::npos; from = to + 1) {
      to = text.find(',', from);
      problem.velocity.push_back(number(option, text.substr(from, to - from), -1e6, 1e6));
    }
  } else if (option == "--elements") {
    problem.side = number(option, text, 1, 100'000'000);
  } else if (option == "--cfl") {
    problem.cfl = number(option, text, 1e-6, 100.0);
  } else if (option == "--order") {
    problem.order = number(option, text, 1, 31);
  } else if (option == "--partitions") {
    request.partitions = number(option, text, 1, 1'000'000);
  } else if (option == "--device") {
    request.device = text;
  } else {
    throw cistern::InvalidArgument("there is no option ", option);
  }
}

Request parse(std::span<char*> words, const cistern::Cluster& world) {
  Request request;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos && at + 1 == words.size())
      throw cistern::InvalidArgument("", word, " needs a value");
    read_option(request, word.substr(0, equals),
                equals != std::string_view::npos ? word.substr(equals + 1) : words[++at]);
  }
  dg::Problem& problem = request.problem;
  if (problem.velocity.empty() || problem.side == 0 || problem.cfl == 0)
    throw cistern::InvalidArgument("--velocity, --elements and --cfl are required");
  if (problem.dimensions() > 3)
    throw cistern::InvalidArgument("--velocity has ", problem.dimensions(),
                                   " components; give 1 to 3");
  if (world.size() > problem.side)
    throw cistern::InvalidArgument(
        "each of ", world.size(), " ranks needs a layer of elements, and there are ", problem.side);
  const auto edge = [&](std::int64_t rank) {
    return static_cast<int>(problem.side * rank / world.size());
  };
  problem.first_layer = edge(world.rank());
  problem.layers = edge(world.rank() + 1) - problem.first_layer;
  const double nodes = std::pow(problem.side * (problem.order + 1.0), problem.dimensions()) *
                       problem.layers / problem.side;
  if (nodes > INT32_MAX)
    throw cistern::InvalidArgument("a rank holds at most ", INT32_MAX, " nodes, not ", nodes,
                                   "; use fewer elements or more ranks");
  return request;
}

void run(const Request& request, const cistern::Cluster& world) {
  const dg::Problem& problem = request.problem;
  const cistern::Device device =
      request.device == "auto" ? world.device() : cistern::Device::parse(request.device);
  const std::vector<double> parts = world.all_gather(
      problem.squared_error(dg::solve(problem, request.partitions, device, world)));
  const double error = std::sqrt(std::accumulate(parts.begin(), parts.end(), 0.0));
  if (!std::isfinite(error)) throw cistern::Error("the solution has blown up; lower --cfl");
  if (world.rank() != 0) return;
  std::printf("%d^%d elements of order %d on %s; ranks: %d; partitions in each: %d\nL2 %.10e\n",
              problem.side, problem.dimensions(), problem.order, device.name().c_str(),
              world.size(), request.partitions, error);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 2 && (std::string_view(argv[1]) == "--help" || std::string_view(argv[1]) == "-h"))
    return std::fputs(kUsage, stdout) < 0;
  bool parsing = false;
  try {
    const cistern::Cluster world = cistern::Cluster::world();
    parsing = true;
    const Request request = parse({argv + 1, argv + argc}, world);
    parsing = false;
    run(request, world);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "dg_advection: %s\n%s", error.what(), parsing ? kUsage : "");
    return parsing ? 2 : 1;
  }
}

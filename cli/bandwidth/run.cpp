#include "bandwidth/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bandwidth/fabric.hpp"
#include "bandwidth/setup.hpp"
#include "bandwidth/trial.hpp"
#include "cistern/points/io/write_text.hpp"
#include "console.hpp"
#include "figures.hpp"
#include "interrupt.hpp"
#include "paths.hpp"
#include "usage_error.hpp"

namespace cistern::cli::bandwidth {
namespace {

/// With more ranks or GPUs than this, a test of all pairs runs only if it is asked for.
constexpr std::size_t kMostUnasked = 16;

constexpr std::chrono::seconds kProgressPeriod(3);

/// All the tests of a request. Every rank does the same, and comes to the same report.
class Survey {
 public:
  Survey(const Cluster& cluster, const Request& request)
      : cluster_(cluster),
        request_(request),
        tests_(select_tests(request)),
        criteria_(read_criteria(cluster, request)),
        report_{.machine = {.listed = read_copies(cluster, request)},
                .size_bytes = request.size_bytes,
                .samples = request.options.samples},
        benchmark_(cluster, read_options(cluster, request)) {
    Machine& machine = report_.machine;
    machine.endpoints = benchmark_.endpoints();
    const auto in_vulkan = [](const Test* test) { return test->answers_to("vulkan"); };
    if (request.device != "cpu" && std::ranges::any_of(tests_, in_vulkan))
      machine.vulkan = find_vulkan_gpus(cluster, machine.endpoints);
    if (std::ranges::any_of(tests_, &Test::between_gpus))
      find_domains(machine, probe_with(benchmark_));
    if (request.device == "auto" || request.device == "cuda")
      report_.notes = note_idle_gpus(cluster, machine);
    std::ranges::move(machine.notes(), std::back_inserter(report_.notes));
  }

  Report run() {
    RunOptions options = request_.options;
    options.on_sample = [this](int /*sample*/) { note_sample(); };
    Meter meter(benchmark_, options, report_.places);
    show(machine_as_text(report_));
    for (const Test* test : tests_) {
      Outcome& outcome = report_.outcomes.emplace_back(Outcome{test, size_for(*test)});
      const Plan plan = plan_for(outcome);
      run_trial(meter, plan, criteria_, outcome, [&](std::size_t round) {
        progress_ = fmt::format("test {} of {}, {}: round {} of {}", report_.outcomes.size(),
                                tests_.size(), test->name, round + 1, plan.size());
      });
      show(as_text(outcome));
      for (const std::string& note : outcome.notes)
        report_.notes.push_back(test->name + ": " + note);
      if (outcome.error.empty()) continue;
      report_.error = test->name + ": " + outcome.error;
      break;
    }
    report_.absences = find_absences(report_, criteria_);
    report_.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    return std::move(report_);
  }

 private:
  std::size_t size_for(const Test& test) const {
    return std::clamp<std::size_t>(request_.size_bytes, test.latency ? 256 : 1, test.most_bytes);
  }

  Plan plan_for(Outcome& outcome) const {
    const Test& test = *outcome.test;
    Plan plan = test.plan(report_.machine);
    outcome.unplanned = plan.empty() ? "needs " + test.needs : reason_to_leave_out(test);
    if (const std::string& why = report_.machine.unjoined;
        test.between_gpus && !why.empty() && (plan.empty() || outcome.unplanned.empty()))
      outcome.waivers.push_back({"all", kOtherHosts, "", why});
    return outcome.unplanned.empty() ? plan : Plan();
  }

  /// Of a run of all tests. Empty if there is none.
  std::string reason_to_leave_out(const Test& test) const {
    if (asks_for(request_, test) || criteria_.limits.contains(test.name) ||
        criteria_.baseline.contains(test.name))
      return {};
    const std::size_t gpus = report_.machine.gpus().size();
    if (test.all_gpus && gpus == 1) return "repeats another test when there is one GPU; -t runs it";
    if (test.quadratic && std::max(report_.machine.ranks().size(), gpus) > kMostUnasked)
      return "takes long with so many ranks; -t or --suite runs it";
    return {};
  }

  /// What this throws in one rank, the benchmark throws in all.
  void note_sample() {
    if (interrupted()) throw Error("interrupted");
    if (cluster_.rank() != 0 || Clock::now() - last_word_ < kProgressPeriod) return;
    print_message(progress_);
    last_word_ = Clock::now();
  }

  void show(const std::string& text) {
    if (cluster_.rank() != 0 || request_.json || text.empty()) return;
    print_result(text);
    last_word_ = Clock::now();
  }

  const Clock::time_point start_ = Clock::now();
  Clock::time_point last_word_ = start_;
  const Cluster cluster_;
  const Request& request_;
  const std::vector<const Test*> tests_;
  const Criteria criteria_;
  Report report_;
  Benchmark benchmark_;
  std::string progress_;
};

void deliver(const Report& report, const Request& request) {
  // One output that fails must not cost the others.
  std::exception_ptr failure;
  const auto attempt = [&](auto write) {
    try {
      write();
    } catch (const IoError&) {
      failure = std::current_exception();
    }
  };
  if (request.csv) attempt([&] { write_text(as_csv(report), path_of(*request.csv)); });
  if (request.html) attempt([&] { write_text(as_html(report), path_of(*request.html)); });
  print_result(request.json ? as_json(report) : verdict_as_text(report));
  if (failure) std::rethrow_exception(failure);
  if (!report.error.empty()) throw Error(report.error);
  const std::vector<std::string> findings = report.findings();
  if (findings.empty()) return;
  throw Unhealthy(
      "unhealthy: ", findings[0],
      findings.size() > 1 ? "; and " + counted(findings.size() - 1, "more finding") : "");
}

}  // namespace

void run(const Request& request) {
  require_standard_output();
  const Cluster cluster = Cluster::world();
  if (request.list) {
    const std::vector<const Test*> tests = select_tests(request);
    if (cluster.rank() == 0) print_result(request.json ? list_as_json(tests) : list_as_text(tests));
    return;
  }
  catch_interrupts();
  std::optional<Report> report;
  try {
    require_outputs(cluster, request);
    report = Survey(cluster, request).run();
  } catch (const IoError&) {
    throw;  // The other ranks may not know of it, so the exit must end them.
  } catch (const Error&) {
    cluster.prepare_exit();
    if (cluster.rank() == 0) throw;
    return;
  }
  cluster.prepare_exit();
  if (cluster.rank() == 0) deliver(*report, request);
}

}  // namespace cistern::cli::bandwidth

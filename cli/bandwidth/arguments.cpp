#include "bandwidth/arguments.hpp"

#include <filesystem>
#include <memory>

#include "bandwidth/catalogue.hpp"
#include "bandwidth/run.hpp"
#include "paths.hpp"
#include "process.hpp"

namespace cistern::cli::bandwidth {
namespace {

/// The options that are not kept as they are typed.
struct Typed {
  Request request;
  std::string size = "512MiB";
  double sample_ms = 25;
  double tolerance_percent = 0;
  std::size_t gpus = 0;
  bool no_latch = false;
};

void require_within(const char* option, double value, int least, int most) {
  if (value >= least && value <= most) return;
  throw UsageError(option, " is ", value, "; it must lie between ", least, " and ", most);
}

bool one_file(const std::optional<std::string>& a, const std::optional<std::string>& b) {
  if (!a || !b) return false;
  std::error_code ignored;
  const std::filesystem::path first = full_path(path_of(*a));
  const std::filesystem::path second = full_path(path_of(*b));
  return equivalent(first, second, ignored) || (first == second && !first.empty());
}

void check_files(const Request& request) {
  if (one_file(request.csv, request.html))
    throw UsageError("--csv and --html name one file; name two");
  for (const auto& output : {request.csv, request.html}) {
    for (const auto& input : {request.copies, request.racks, request.baseline, request.limits}) {
      if (one_file(output, input))
        throw UsageError("the output ", *output, " is also an input; name another file");
    }
  }
}

Request checked(const CLI::App& command, const Typed& typed) {
  Request request = typed.request;
  check_usage([&] {
    request.size_bytes = parse_size(typed.size);
    for (const std::string& word : request.chosen) require_known(word, "-t or --suite");
    for (const std::string& word : request.required) require_known(word, "--require");
  });
  const std::string& device = request.device;
  const bool numbered = device.starts_with("cuda:") && device.size() > 5 && device.size() < 10 &&
                        device.find_first_not_of("0123456789", 5) == std::string::npos;
  if (device != "auto" && device != "cpu" && device != "cuda" && !numbered)
    throw UsageError("--device is '", device, "'; use auto, cpu, cuda or cuda:N");
  require_within("--samples", request.options.samples, 1, RunOptions::kMaxSamples);
  require_within("--threads", request.options.threads, 0, RunOptions::kMaxThreads);
  require_within("--sample-ms", typed.sample_ms, 0, 60'000);
  require_within("--tolerance", typed.tolerance_percent, 0, 100);
  request.options.sample_time = std::chrono::duration<double, std::milli>(typed.sample_ms);
  request.options.latch = !typed.no_latch;
  if (command.count("--tolerance") > 0) request.tolerance = typed.tolerance_percent / 100;
  if (command.count("--expect-gpus") > 0) request.gpus = typed.gpus;
  check_files(request);
  return request;
}

/// An option that may come several times, each with one or more words.
CLI::Option* add_words(CLI::App& command, const std::string& name, std::vector<std::string>& words,
                       const std::string& help) {
  const auto append = [&words](const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  return command.add_option_function<std::vector<std::string>>(name, append, help)
      ->delimiter(',')
      ->type_name("NAME");
}

CLI::Option* add_file(CLI::App& command, const std::string& name, std::optional<std::string>& file,
                      const std::string& help) {
  const auto set = [name, &file](const std::string& path) {
    if (path.empty() || path.starts_with('-'))
      throw UsageError(name, " needs a file name, not '", path, "'");
    file = path;
  };
  return command.add_option_function<std::string>(name, set, help)->type_name("FILE");
}

void add_run_options(CLI::App& command, Typed& typed) {
  Request& request = typed.request;
  command.add_flag("-l,--list", request.list, "List the tests, by suite");
  add_words(command, "-t,--test", request.chosen, "Run this test; by default, all");
  add_words(command, "-s,--suite", request.chosen, "Run this suite");
  add_file(command, "--copies", request.copies, "Run the copies that this JSON file lists");
  command.add_option("--size", typed.size, "Bytes of each copy")
      ->type_name("SIZE")
      ->capture_default_str();
  add_number(command, "--samples", request.options.samples, "Samples of each copy")
      ->default_str("5");
  add_number(command, "--sample-ms", typed.sample_ms, "How long a sample repeats a copy")
      ->default_str("25");
  add_number(command, "--threads", request.options.threads,
             "CPU threads of a team; by default, all");
  command.add_option("--device", request.device, "Each rank's GPU: auto, cpu, cuda or cuda:N")
      ->type_name("NAME")
      ->capture_default_str();
  add_file(command, "--racks", request.racks, "JSON: the hosts or ranks of each rack");
  command.add_flag("--no-latch", typed.no_latch, "Hold no copy back, for a profiler");
  command.add_flag("--json", request.json, "Print the report as JSON");
  add_file(command, "--csv", request.csv, "Also write a row for each link");
  add_file(command, "--html", request.html, "Also write a page with heat maps");
}

void add_health_options(CLI::App& command, Typed& typed) {
  Request& request = typed.request;
  for (CLI::Option* option :
       {add_file(command, "--baseline", request.baseline,
                 "A link is well below this --json report"),
        add_file(command, "--limits", request.limits,
                 "A link misses its test's limit in this JSON file"),
        add_number(command, "--expect-gpus", typed.gpus, "There are not this many CUDA GPUs"),
        add_words(command, "--require", request.required, "This suite or test is waived"),
        add_number(
            command, "--tolerance", typed.tolerance_percent,
            "A link is this far below its peers or baseline; by default 30, or 50 among CPUs")
            ->type_name("PERCENT")}) {
    option->group("Unhealthy, with exit status 3, if a byte is wrong or");
  }
}

}  // namespace

void add_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "bandwidth", "Measure and verify the copy paths of this machine, or of a job under mpirun");
  const auto typed = std::make_shared<Typed>();
  add_run_options(command, *typed);
  add_health_options(command, *typed);
  command.callback([typed, &command] { run(checked(command, *typed)); });
}

}  // namespace cistern::cli::bandwidth

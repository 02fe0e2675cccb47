#include <fmt/core.h>

#include <map>
#include <mutex>
#include <sstream>

#include "jit/compiler.hpp"
#include "jit/disk_cache.hpp"
#include "jit/files.hpp"
#include "jit/include_folders.hpp"
#include "os/process.hpp"

namespace cistern::detail {
namespace {

namespace fs = std::filesystem;

// A fused multiply-add rounds differently, and every backend must give the same bits.
constexpr std::array kOptions = {
    "-std=c++20",      "-O3",   "-march=native",       "-ffp-contract=off",   "-fno-math-errno",
    "-fno-exceptions", "-fPIC", "-fvisibility=hidden", "-Werror=return-type", "-pipe"};

constexpr std::string_view kExports = R"(#line 1 "the entry"
#define CISTERN_EXPORT extern "C" __attribute__((visibility("default")))
CISTERN_EXPORT const cistern::detail::ParameterCode* cistern_codes() {{
  return decltype(cistern::detail::codes_of(&{0}))::kList;
}}
CISTERN_EXPORT void cistern_run(const std::byte* data, std::size_t share, std::size_t shares) {{
  cistern::detail::run_share<&{0}>(data, share, shares);
}}
)";

struct Outcome {
  bool succeeded = false;
  std::string log;
};

Outcome run(const std::string& program, const std::vector<std::string>& arguments,
            const fs::path& scratch) {
  std::vector<std::string> command = {program};
  command.insert(command.end(), kOptions.begin(), kOptions.end());
  command.insert(command.end(), arguments.begin(), arguments.end());
  try {
    const bool succeeded =
        os::run_program(command, {"LC_ALL=C", "TMPDIR=" + scratch.string()}, scratch / "log");
    return {succeeded, read_file(scratch / "log")};
  } catch (const std::system_error& error) {
    throw Unavailable("compile: the compiler '", program, "' cannot start (",
                      error.code().message(), "); install g++, or name one in CISTERN_CXX");
  }
}

/// What the compiler says of itself: its version, what "native" means here, and where it searches.
std::string interview(const std::string& program, const fs::path& scratch) {
  const Outcome outcome = run(program, {"-E", "-v", "-x", "c++", "-"}, scratch);
  if (!outcome.succeeded || outcome.log.find("End of search list.") == std::string::npos) {
    throw Unavailable("compile: '", program, "' does not answer as GCC 11 or Clang would; name ",
                      "one in CISTERN_CXX. It said: ", outcome.log.substr(0, 500));
  }
  std::string kept;
  std::istringstream lines(outcome.log);
  for (std::string line; std::getline(lines, line);) {
    // Clang mentions the working folder, which changes no code.
    for (std::size_t at = 0; (at = line.find("compilation-dir=")) != std::string::npos;) {
      line.erase(at, line.find(" -", at) - at);
    }
    kept += line + '\n';
  }
  return kept;
}

std::vector<fs::path> search_list(const std::string& answer) {
  std::vector<fs::path> folders;
  std::istringstream lines(answer.substr(std::min(answer.find("search starts"), answer.size())));
  for (std::string line; std::getline(lines, line) && !line.starts_with("End of search");) {
    if (line.starts_with(' ')) folders.emplace_back(line.substr(1));
  }
  return folders;
}

/// The files that a rule for Make lists after its target.
std::vector<fs::path> prerequisites(const std::string& rule) {
  std::vector<fs::path> files;
  std::string name;
  for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const std::string_view two = std::string_view(rule).substr(at, 2);
    if (two == "\\ " || two == "\\#" || two == "$$") {
      name += rule[++at];
    } else if (rule[at] != ' ' && rule[at] != '\n' && two != "\\\n") {
      name += rule[at];
    } else if (!name.empty()) {
      files.emplace_back(std::exchange(name, {}));
    }
  }
  return files;
}

class HostCompiler final : public Compiler {
 public:
  HostCompiler(std::string program, const std::string& answer)
      : program_(std::move(program)),
        identity_(Digest::of(answer).then(kExports)),
        headers_(built_in_headers(), search_list(answer)) {}

  std::optional<Digest> key(const Unit& unit) override {
    const auto headers = headers_.search(unit.text, unit.include_folders);
    return headers ? std::optional(identity_.then(unit.digest()).then(headers->digest))
                   : std::nullopt;
  }

  Binary compile(const Unit& unit, const DiskCache& disk) override {
    const std::unique_ptr<os::TemporaryFolder> folder = disk.scratch();
    const fs::path& scratch = folder->path();
    for (const auto& [name, text] : built_in_headers()) write_file(scratch / "own" / name, text);
    const fs::path source = scratch / "source" / "kernel.cpp";
    const fs::path rule = scratch / "rule";
    const fs::path result = scratch / "kernel.so";
    write_file(source, unit.text + fmt::format(kExports, unit.entry));

    std::vector<std::string> arguments = {"-shared", "-Wl,-z,defs", source.string(),
                                          "-I" + (scratch / "own").string()};
    arguments.insert(arguments.end(), unit.options.begin(), unit.options.end());
    const IncludeFolders folders(unit, headers_, disk);
    arguments.insert(arguments.end(), folders.options().begin(), folders.options().end());
    arguments.insert(arguments.end(),
                     {"-MD", "-MT", "kernel", "-MF", rule.string(), "-o", result.string()});
    Outcome outcome = run(program_, arguments, scratch);
    if (outcome.succeeded && fs::exists(result)) {
      std::vector<fs::path> files = prerequisites(read_file(rule));
      std::erase_if(files, [&](const fs::path& file) {
        return file.string().starts_with(scratch.string()) || folders.is_copy(file);
      });
      return {.image = read_file(result),
              .fits_key = headers_.covers(unit.text, unit.include_folders, files)};
    }
    if (outcome.log.empty()) outcome.log = "the compiler ended with no result and no message";
    if (outcome.log.find("__global__") != std::string::npos) {
      outcome.log.insert(0, "CUDA C++ runs only on a GPU; the CPU needs a portable kernel\n");
    }
    throw_compile_error(unit, outcome.log);
  }

 private:
  const std::string program_;
  const Digest identity_;
  HeaderSearch headers_;
};

}  // namespace

Compiler& host_compiler(const std::string& program, const DiskCache& disk) {
  if (!os::runs_compilers()) {
    throw Unavailable(
        "compile: Cistern compiles CPU kernels at run time on Linux only; build the "
        "kernel into the program");
  }
  static std::mutex mutex;
  static auto& known = *new std::map<std::string, HostCompiler>;
  const std::lock_guard lock(mutex);
  if (const auto found = known.find(program); found != known.end()) return found->second;
  const std::string answer = interview(program, disk.scratch()->path());
  return known.try_emplace(program, program, answer).first->second;
}

}  // namespace cistern::detail

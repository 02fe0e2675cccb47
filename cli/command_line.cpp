#include "command_line.hpp"

#include <algorithm>
#include <sstream>

#include "console.hpp"

namespace cistern::cli {
namespace {

std::string command_names(const CLI::App& app) {
  std::string names;
  for (const CLI::App* command : app.get_subcommands({})) {
    names += (names.empty() ? "" : ", ") + command->get_name();
  }
  return names;
}

[[noreturn]] void refuse(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  if (!chosen.empty()) {
    throw UsageError(error.what(), "; see 'cistern ", chosen[0]->get_name(), " --help'");
  }
  const std::vector<std::string> unknown = app.remaining();
  throw UsageError(unknown.empty() ? "no command given" : "'" + unknown[0] + "' is not a command",
                   "; the commands are: ", command_names(app));
}

}  // namespace

void dispatch(CLI::App& app, const std::vector<std::string>& words) {
  std::vector<const char*> argv(words.size());
  std::ranges::transform(words, argv.begin(), [](const std::string& word) { return word.c_str(); });
  app.require_subcommand(1);
  try {
    app.parse(static_cast<int>(argv.size()), argv.data());
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print_result(text.str());
  } catch (const CLI::ParseError& error) {
    refuse(app, error);
  }
}

}  // namespace cistern::cli

#include <exception>
#include <new>
#include <sstream>

#include "align/arguments.hpp"
#include "bandwidth/arguments.hpp"
#include "channel/arguments.hpp"
#include "command_line.hpp"
#include "console.hpp"
#include "doctor/arguments.hpp"
#include "okl/arguments.hpp"
#include "voxelize/arguments.hpp"

namespace {

constexpr int kFailure = 1;
constexpr int kUsage = 2;
constexpr int kUnhealthy = 3;

int fail(const std::string& cause, int status) {
  cistern::cli::print_message("cistern: " + cause);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace cistern::cli;
  prepare_standard_streams();
  try {
    CLI::App app("Cistern: pipelines that do not copy.", "cistern");
    app.allow_windows_style_options(false);  // A path may start with a slash there too.
    app.set_version_flag("--version", "cistern " CISTERN_VERSION);
    voxelize::add_command(app);
    align::add_command(app);
    channel::add_commands(app);
    okl::add_command(app);
    bandwidth::add_command(app);
    doctor::add_command(app);
    dispatch(app, command_words(argc, argv));
    return 0;
  } catch (const UsageError& error) {
    return fail(error.what(), kUsage);
  } catch (const Unhealthy& error) {
    return fail(error.what(), kUnhealthy);
  } catch (const cistern::CompileError& error) {
    std::istringstream lines(std::string("cistern: ") + error.what());
    for (std::string line; std::getline(lines, line);) print_message(line);
    return kFailure;
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kFailure);
  } catch (const std::exception& error) {
    return fail(error.what(), kFailure);
  }
}

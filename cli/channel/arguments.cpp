#include "channel/arguments.hpp"

#include <memory>

#include "channel/list.hpp"
#include "channel/publish.hpp"
#include "cistern/channel/directory.hpp"
#include "cistern/channel/options.hpp"
#include "demo/run.hpp"
#include "inputs.hpp"

namespace cistern::cli::channel {
namespace {

void add_rate(CLI::App& command, double& rate_hz) {
  add_number(command, "--rate", rate_hz, "Scans a second; 0 is as fast as the receivers allow")
      ->type_name("HZ")
      ->default_str("10");
}

void check(PublishRequest& request) {
  // The name as `voxelize` takes it can mean nothing else.
  if (request.name.starts_with(kChannelPrefix)) request.name.erase(0, kChannelPrefix.size());
  check_usage([&] { validate_channel_name(request.name); });
  // Otherwise `publish *.pcd` would take the first scan for the name.
  if (named_like_a_scan(request.name)) {
    throw UsageError("the channel ", request.name, " is named like a scan; put a name before the ",
                     "files, as in 'cistern publish lidar ", request.name, "'");
  }
  require_amount("--rate", request.rate_hz);
  require_amount("--timeout", request.timeout_s);
  if (request.receivers > ChannelLimits::kReceivers) {
    throw UsageError("--receivers is ", request.receivers, "; a channel has at most ",
                     ChannelLimits::kReceivers);
  }
}

void add_publish(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("publish", "Replay point clouds on a channel");
  const auto request = std::make_shared<PublishRequest>();
  command.add_option("NAME", request->name, "The channel")->type_name("")->required();
  command.add_option("FILE", request->files, "A scan for each frame, as voxelize reads them")
      ->type_name("")
      ->required();
  add_rate(command, request->rate_hz);
  command.add_flag("--loop", request->loop, "Start again after the last scan, until Ctrl-C");
  command
      .add_option("--device", request->device,
                  "Where the frames lie: auto, cpu, cuda[:N] or vulkan[:N]")
      ->type_name("NAME")
      ->capture_default_str();
  add_number(command, "--receivers", request->receivers, "Wait for so many before the first scan")
      ->default_str("1");
  add_number(command, "--timeout", request->timeout_s,
             "Fail if they take longer to come; by default, no limit")
      ->type_name("SECONDS");
  command.callback([request] {
    check(*request);
    publish(*request);
  });
}

void add_channels(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("channels", "List live channels with rates and drops");
  const auto json = std::make_shared<bool>(false);
  command.add_flag("--json", *json, "Print the list as JSON");
  command.callback([json] { list(*json); });
}

void add_demo(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "demo", "Run a LiDAR simulator, a voxel builder and a consumer as three processes");
  const auto request = std::make_shared<demo::Request>();
  add_number(command, "--seconds", request->seconds, "How long to run; 0 is until Ctrl-C")
      ->type_name("SECONDS")
      ->default_str("5");
  add_rate(command, request->rate_hz);
  command.add_option("--device", request->device, "auto, cpu, cuda or cuda:N")
      ->type_name("NAME")
      ->capture_default_str();
  command.add_flag("--json", request->json, "Print only the summary, as JSON");
  command.add_option("--role", request->role)->group("");  // An empty group hides it.
  command.add_option("--prefix", request->prefix)->group("");
  command.callback([request] {
    require_amount("--seconds", request->seconds);
    require_amount("--rate", request->rate_hz);
    request->role.empty() ? demo::run(*request) : demo::play(*request);
  });
}

}  // namespace

void add_commands(CLI::App& app) {
  add_publish(app);
  add_channels(app);
  add_demo(app);
}

}  // namespace cistern::cli::channel

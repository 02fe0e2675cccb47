#pragma once

#include <string>
#include <vector>

#include "cistern/channel/directory.hpp"
#include "cistern/core/device.hpp"
#include "demo/summary.hpp"

// The JSON of `channels` and `demo`, each one line. They share a file since it is slow to compile.
namespace cistern::cli::channel {

std::string as_json(const std::vector<ChannelInfo>& channels);
std::string as_json(Device device, const demo::Summary& summary);

}  // namespace cistern::cli::channel

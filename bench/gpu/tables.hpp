#pragma once

#include "cistern/core/device.hpp"

namespace cistern::bench {

/// Prints the builder's times beside its targets and, if asked, beside the sort pipelines'.
void print_speed_table(Device device, bool with_baselines);

/// Prints the time per scan with one builder, and with two on two streams.
void print_consecutive_scans(Device device);

}  // namespace cistern::bench

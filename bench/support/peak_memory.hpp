#pragma once

namespace cistern::bench {

/// Lowers the kernel's high-water mark to what the process holds now, input and libraries included.
void reset_peak();

double peak_mib();

}  // namespace cistern::bench

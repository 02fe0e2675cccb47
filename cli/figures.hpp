#pragma once

#include <string>
#include <vector>

namespace cistern::cli {

/// `values` is not empty.
double median(std::vector<double> values);

/// Such as "0 B" or "3.43 MB", in powers of 1,000.
std::string describe_bytes(double bytes);

/// Such as "1 frame" or "2 frames".
std::string counted(std::size_t count, const char* noun);

}  // namespace cistern::cli

#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "support/clouds.hpp"

namespace cistern::test {

/// A way to store a cloud, for tests that must hold for every parser.
struct Sample {
  std::string label;
  std::string name;  ///< Of the file.
  bool splits = false;
  std::function<std::string(std::size_t count)> content;

  bool needs_laszip() const { return name.ends_with(".laz"); }
  friend std::ostream& operator<<(std::ostream& out, const Sample& sample) {
    return out << sample.label;
  }
};

std::vector<Sample> every_sample();

}  // namespace cistern::test

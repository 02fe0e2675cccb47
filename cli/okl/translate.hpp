#pragma once

#include <string>
#include <vector>

namespace cistern::cli::okl {

struct Request {
  std::string file;
  std::vector<std::string> defines;  ///< Each NAME=VALUE, or NAME for 1.
  std::vector<std::string> include_folders;
  std::string kernel;  ///< Or all of them.
  std::string target = "cpu";
  bool compile = false;
};

/// Prints the translations of a file's kernels, or compiles them.
void translate(const Request& request);

}  // namespace cistern::cli::okl

#include <system_error>

#include "os/loaded_code.hpp"
#include "os/process.hpp"
#include "os/windows/system.hpp"

namespace cistern::os {

bool runs_compilers() { return false; }

bool run_program(const std::vector<std::string>& /*command*/,
                 const std::vector<std::string>& /*settings*/,
                 const std::filesystem::path& /*log*/) {
  throw_error(std::errc::function_not_supported);
}

LoadedCode::LoadedCode(std::string_view /*image*/) {
  throw_error(std::errc::function_not_supported);
}

LoadedCode::~LoadedCode() {}  // None is ever made.

void* LoadedCode::address_of(const char* /*name*/) const { return handle_; }

}  // namespace cistern::os

#include "os/machine.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <filesystem>

#include "os/windows/system.hpp"

extern "C" LONG NTAPI
RtlGetVersion(OSVERSIONINFOW* version);  // NOLINT(readability-identifier-naming)

namespace cistern::os {
namespace {

/// Empty if there is no such value.
std::string machine_setting(const wchar_t* key, const wchar_t* name) {
  std::array<wchar_t, 256> text{};
  DWORD size = sizeof text;
  RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ | RRF_ZEROONFAILURE, nullptr,
               text.data(), &size);
  return std::filesystem::path(text.data()).string();
}

}  // namespace

std::string cpu_model() {
  std::string model =
      machine_setting(LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", L"ProcessorNameString");
  model.erase(model.find_last_not_of(' ') + 1);
  return model.empty() ? "CPU" : model;
}

int hardware_threads() {
  DWORD_PTR allowed = 0;
  DWORD_PTR group = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &group);
  if (allowed != group) return std::popcount(allowed);
  return static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

long process_id() { return static_cast<long>(GetCurrentProcessId()); }

std::string kernel_release() {
  // GetVersionEx tells a program without a manifest that this is Windows 8.
  OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
  RtlGetVersion(&version);
  return fmt::format("{}.{}.{}", version.dwMajorVersion, version.dwMinorVersion,
                     version.dwBuildNumber);
}

std::string driver_version(const char* /*name*/) { return {}; }

std::string host_name() {
  std::array<wchar_t, 256> name{};
  DWORD room = name.size();
  GetComputerNameExW(ComputerNamePhysicalDnsHostname, name.data(), &room);
  return std::filesystem::path(name.data()).string();
}

std::string boot_id() { return {}; }

}  // namespace cistern::os

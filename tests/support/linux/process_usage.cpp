#include "support/process_usage.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <utility>

namespace cistern::test {
namespace {

std::size_t exchange_handle_limit(std::size_t wanted) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const std::size_t previous = std::exchange(limit.rlim_cur, wanted);
  setrlimit(RLIMIT_NOFILE, &limit);
  return previous;
}

std::size_t lowest_free_handle() {
  const int probe = open("/dev/null", O_RDONLY | O_CLOEXEC);
  close(probe);
  return probe;
}

}  // namespace

std::size_t open_handles() {
  return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/fd"));
}

std::size_t mappings() {
  std::ifstream maps("/proc/self/maps");
  return std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
}

std::size_t shared_mappings() {
  std::ifstream maps("/proc/self/maps");
  std::size_t count = 0;
  for (std::string line; std::getline(maps, line);) {
    count += line.find("memfd:cistern") != std::string::npos ||
             line.find(".channel") != std::string::npos;
  }
  return count;
}

std::size_t resident_bytes() {
  std::size_t total_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * getpagesize();
}

bool HandleLimit::usable() {
  return dlsym(RTLD_DEFAULT, "__ubsan_handle_dynamic_type_cache_miss") == nullptr;
}

HandleLimit::HandleLimit() : previous_(exchange_handle_limit(lowest_free_handle())) {}

HandleLimit::~HandleLimit() { exchange_handle_limit(previous_); }

}  // namespace cistern::test

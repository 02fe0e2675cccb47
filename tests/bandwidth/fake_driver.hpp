#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/cuda/driver.hpp"

namespace cistern::test {

/// A table of CUDA's virtual memory calls, for GPUs that are not there. It fails the test if a call
/// breaks a rule of NVIDIA's documentation, or if anything is left at its end. One exists at a
/// time.
class FakeDriver {
 public:
  static constexpr std::size_t kGranularity = 2 << 20;
  static constexpr std::size_t kMulticastGranularity = 32 << 20;

  FakeDriver();
  FakeDriver(const FakeDriver&) = delete;
  FakeDriver& operator=(const FakeDriver&) = delete;
  ~FakeDriver();

  /// The calls that have succeeded, such as "create gpu0 fd+fabric", since the last time.
  std::vector<std::string> take_calls();

  /// Fails the test unless every handle, address and binding has been given back.
  void expect_clean() const;

  detail::cuda::Driver table{};

  std::map<std::string, CUresult> refusals;  ///< By how a call starts.
  int calls_until_failure = -1;              ///< The call after so many fails, unless it undoes.
  bool has_multicast = true;
  int gpus_in_other_ranks = 0;

 private:
  struct Object {
    std::size_t size = 0;  ///< Zero if it was imported.
    unsigned handle_types = 0;
    int team = 0;  ///< Of a multicast object that was made here.
    std::vector<int> added;
    std::map<int, std::size_t> bound;
    int gpu = -1;
  };

  struct Reservation {
    std::size_t size = 0;
    bool mapped = false;
  };

  static FakeDriver& self();
  CUresult enter(const std::string& call);
  CUmemGenericAllocationHandle keep(Object object);
  void expect_whole_team(const Object& object) const;
  void add_memory_calls();
  void add_address_calls();
  void add_multicast_calls();

  std::vector<std::string> calls_;
  std::map<CUmemGenericAllocationHandle, Object> objects_;
  std::map<CUdeviceptr, Reservation> reservations_;
  unsigned long long serial_ = 0;
};

}  // namespace cistern::test

#pragma once

#include <compare>
#include <cstddef>
#include <memory>
#include <vector>

#include "cistern/graph/library_blocks.hpp"

namespace cistern::detail::graph {

/// A product whose sizes have been checked against its arrays, and which is not empty.
struct GemmJob {
  GemmOptions options;
  double alpha = 1;
  double beta = 0;
  const void* a = nullptr;
  const void* b = nullptr;
  void* c = nullptr;
};

/// What a transform's plan depends on.
struct FftPlan {
  friend auto operator<=>(const FftPlan&, const FftPlan&) = default;

  std::size_t signal_size() const;
  std::size_t spectrum_size() const;
  bool is_real() const { return kind == FftKind::RealForward || kind == FftKind::RealInverse; }

  std::vector<std::size_t> extents;
  FftKind kind = FftKind::Forward;
  DType dtype = DType::Float32;
  std::size_t batch = 0;  ///< Not zero.
};

/// A context's library handles and plans, each made once, and the calls that use them. Asking for
/// the size of a workspace makes them, which a recording could not.
class Libraries {
 public:
  virtual ~Libraries() = default;

  virtual std::size_t gemm_workspace_bytes() = 0;
  virtual std::size_t fft_workspace_bytes(const FftPlan& plan) = 0;

  /// Recordable. A recording keeps the handle or the plan alive.
  virtual void* blas_handle(View<std::byte> workspace, StreamRef stream) = 0;
  virtual void gemm(const GemmJob& job, View<std::byte> workspace, StreamRef stream) = 0;
  virtual void fft(const FftPlan& plan, View<const std::byte> in, View<std::byte> out,
                   View<std::byte> workspace, StreamRef stream) = 0;
};

std::unique_ptr<Libraries> make_cpu_libraries();
std::unique_ptr<Libraries> make_cuda_libraries(Device gpu);

}  // namespace cistern::detail::graph

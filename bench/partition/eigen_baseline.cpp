#define EIGEN_DONT_PARALLELIZE

#include <Eigen/Core>

#include "partition/baselines.hpp"

namespace cistern::bench {
namespace {

template <int Nodes, class T>
void multiply(const T* matrix, int nodes, const T* in, T* out, Eigen::Index elements) {
  using Columns = Eigen::Matrix<T, Nodes, Eigen::Dynamic>;
  const auto a = Eigen::Matrix<T, Nodes, Nodes>::Map(matrix, nodes, nodes);
  if constexpr (Nodes == Eigen::Dynamic) {
    Columns::Map(out, nodes, elements).noalias() = a * Columns::Map(in, nodes, elements);
  } else {
    Columns::Map(out, nodes, elements).noalias() =
        a.eval().lazyProduct(Columns::Map(in, nodes, elements));
  }
}

}  // namespace

template <class T>
void eigen_product(const T* matrix, int nodes, const T* in, T* out, std::size_t elements,
                   bool fixed) {
  const auto count = static_cast<Eigen::Index>(elements);
  if (fixed && nodes == 4) return multiply<4>(matrix, nodes, in, out, count);
  if (fixed && nodes == 10) return multiply<10>(matrix, nodes, in, out, count);
  multiply<Eigen::Dynamic>(matrix, nodes, in, out, count);
}

template void eigen_product(const float*, int, const float*, float*, std::size_t, bool);
template void eigen_product(const double*, int, const double*, double*, std::size_t, bool);

}  // namespace cistern::bench

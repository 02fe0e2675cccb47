#pragma once

#include "arrays/array.hpp"
#include "cistern/partition/param.hpp"

namespace cistern::python {

/// One array for all partitions, or a list with one for each.
struct Pieces {
  explicit Pieces(nb::handle data);

  /// Calls `use` with the typed view, or the list of them, that the runner takes.
  template <class Take>
  void with_views(const Take& use) const {
    visit_number(*arrays.front().view.type().dtype(), [&]<class T>(T) {
      if (writable()) return with_views_of<T>(use);
      with_views_of<const T>(use);
    });
  }

  std::vector<Use> uses() const;

  std::vector<Array> arrays;
  bool per_partition;

 private:
  bool writable() const { return std::ranges::all_of(arrays, &Array::writable); }

  template <class T, class Take>
  void with_views_of(const Take& use) const {
    std::vector<StridedView<T>> views;
    views.reserve(arrays.size());
    for (const Array& array : arrays) views.push_back(array.strided<T>());
    per_partition ? use(std::move(views)) : use(StridedView<T>(views.front()));
  }
};

/// Python's `Param`.
struct ParamHandle {
  Param param;
  std::string name;
  std::vector<Use> uses;  ///< Of what is bound.
};

}  // namespace cistern::python

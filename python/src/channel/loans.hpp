#pragma once

#include "arrays/array.hpp"
#include "cistern/channel/loan.hpp"

namespace cistern::python {

/// Python's `Loan`.
class LoanHandle {
 public:
  /// The slot stays loaned for as long as this or any array over it lives.
  LoanHandle(AnyLoan loan, FrameLayout layout);

  /// Throws `InvalidState` once it has been published.
  AnyLoan& get();

  Array array(std::string_view name);
  const FrameLayout& layout() const { return layout_; }
  void describe(FrameLayout layout);

  /// Says that the sender has taken it.
  void spend();

 private:
  std::shared_ptr<History> history_ = std::make_shared<History>();
  FrameLayout layout_;
};

/// One dense array, under the default name.
FrameLayout plain_layout(const ElementType& type, const Shape& shape,
                         std::string_view name = kDefaultArray);

}  // namespace cistern::python

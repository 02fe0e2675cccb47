#pragma once

#include "partition/okl/translation.hpp"

// The code for `MATMUL`.

namespace cistern::detail::okl {

/// Refuses a product whose matrix is not the runner's.
const Operator& operator_of(const Stmt& product, const Setting& setting);

struct Product {
  Method method = Method::Plain;
  bool written_out = false;
  std::uint32_t scratch_bytes = 0;
};

Product choose_product(const Operator& matrix, const Stage& stage, const Setting& setting);

/// A value of `okl::Matrix`.
std::string matrix_value(const Operator& matrix, const Product& product);

/// The arrays of a static matrix, by rows for the kernel and by columns for `MATMUL`.
std::string static_arrays(const Operator& matrix, const Setting& setting);

/// The struct that has its products written out, without those of its zeros.
std::string static_code(const Operator& matrix);

}  // namespace cistern::detail::okl

#include "partition/okl/products.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cistern::detail::okl {
namespace {

/// With more products written out, the code outgrows the instruction cache.
constexpr std::ptrdiff_t kMostWrittenFloats = 4096;
constexpr std::ptrdiff_t kMostWrittenDoubles = 1400;

/// What a kernel may declare as `@shared`.
constexpr std::size_t kStaticSharedBytes = 48 << 10;

std::string_view real_name(const Operator& matrix) {
  return matrix.dtype == DType::Float32 ? "float" : "double";
}

/// The shortest text that reads back as the same number.
std::string literal(const Operator& matrix, int row, int column) {
  const double value = matrix.values[static_cast<std::size_t>(column) * matrix.rows + row];
  const bool single = matrix.dtype == DType::Float32;
  std::string text =
      single ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return single ? text + 'F' : text;
}

std::ptrdiff_t nonzeros(const Operator& matrix) {
  return std::ranges::count_if(matrix.values, [](double value) { return value != 0; });
}

Product choose_for_cuda(const Operator& matrix, const Stage& stage, int capability) {
  const bool single = matrix.dtype == DType::Float32;
  const bool written = !matrix.values.empty() &&
                       nonzeros(matrix) <= (single ? kMostWrittenFloats : kMostWrittenDoubles);
  if (stage.has_lanes) return {Method::Plain, written};
  // The sizes are the least shared memory that a block can have on such a GPU.
  const auto room_in = [&](std::size_t kib) {
    return (kib << 10) - (stage.shared ? kStaticSharedBytes : 0);
  };
  const std::size_t room = room_in(capability >= 80 ? 99 : 64);
  const std::size_t staged =
      size_bytes(matrix.dtype) *
      (kStridingThreads * cistern::okl::staged_pitch(matrix.rows, matrix.columns) +
       (written ? 0 : matrix.rows * cistern::okl::shared_row_pitch(matrix.columns)));
  const std::size_t tensor =
      sizeof(double) *
      (32 * ((matrix.rows + 7) / 8) * ((matrix.columns + 3) / 4) +
       kStridingThreads * cistern::okl::tensor_tile_runs(matrix.rows, matrix.columns));
  // Other GPUs have the instructions, but run them no faster than plain ones.
  const bool has_tensor = !single && (capability == 80 || capability == 90 || capability == 100);
  const int side = std::max(matrix.rows, matrix.columns);
  const bool few_products =
      side <= 12 || (written && staged <= room && nonzeros(matrix) <= 12 * side);
  if (has_tensor && !few_products && tensor <= room_in(163) && matrix.columns <= 128) {
    return {Method::Tensor, false, static_cast<std::uint32_t>(tensor)};
  }
  if (staged <= room) return {Method::Staged, written, static_cast<std::uint32_t>(staged)};
  return {Method::Plain, written};
}

}  // namespace

const Operator& operator_of(const Stmt& product, const Setting& setting) {
  const Variable& named = *(*product.value)[0].variable;
  const auto found = std::ranges::find(setting.operators, named.name, &Operator::name);
  if (found == setting.operators.end() ||
      (named.storage != Storage::Constant && named.parameter < 0)) {
    refuse(product.place, "'", named.name, "' here is not a matrix of the runner");
  }
  return *found;
}

Product choose_product(const Operator& matrix, const Stage& stage, const Setting& setting) {
  if (setting.compute_capability != 0)
    return choose_for_cuda(matrix, stage, setting.compute_capability);
  // Scalar code is ahead of vectors only if it has far fewer products.
  const bool sparse =
      !matrix.values.empty() &&
      nonzeros(matrix) <= std::min(kMostWrittenFloats, std::ssize(matrix.values) / 8);
  return {sparse ? Method::Plain : Method::Panels, sparse};
}

std::string matrix_value(const Operator& matrix, const Product& product) {
  constexpr auto kMethods =
      std::to_array<std::string_view>({"Plain", "Panels", "Staged", "Tensor"});
  return fmt::format("okl::Matrix<{}, {}, {}, okl::Method::{}, {}{}>{{{}}}", real_name(matrix),
                     matrix.rows, matrix.columns,
                     kMethods.at(static_cast<std::size_t>(product.method)),
                     nonzeros(matrix) < std::ssize(matrix.values),
                     product.written_out ? ", okl_code_" + matrix.name : "",
                     matrix.values.empty() ? matrix.name : "okl_columns_" + matrix.name);
}

std::string static_arrays(const Operator& matrix, const Setting& setting) {
  // Not in constant memory, which has 64 KiB and serves one address at a time.
  const std::string type =
      fmt::format("{} const {}", setting.compute_capability != 0 ? "__device__" : "alignas(64)",
                  real_name(matrix));
  std::string text =
      fmt::format("{} {}[{}][{}] = {{\n", type, matrix.name, matrix.rows, matrix.columns);
  for (int i = 0; i < matrix.rows; ++i) {
    for (int j = 0; j < matrix.columns; ++j)
      text += (j == 0 ? "    {" : ", ") + literal(matrix, i, j);
    text += "},\n";
  }
  text += fmt::format("}};\n{} okl_columns_{}[] = {{\n", type, matrix.name);
  for (int j = 0; j < matrix.columns; ++j) {
    for (int i = 0; i < matrix.rows; ++i)
      text += (i == 0 ? "    " : " ") + literal(matrix, i, j) + ',';
    text += '\n';
  }
  return text + "};\n";
}

std::string static_code(const Operator& matrix) {
  std::string text = fmt::format(
      "struct okl_code_{0} {{\n  static constexpr bool kWrittenOut = true;\n  template <class "
      "Store>\n"
      "  CISTERN_FUNCTION static void apply(const {1} (&x)[{2}], Store store) {{\n    {1} y;\n",
      matrix.name, real_name(matrix), matrix.columns);
  for (int i = 0; i < matrix.rows; ++i) {
    text += "    y = 0;";
    for (int j = 0; j < matrix.columns; ++j) {
      if (matrix.values[static_cast<std::size_t>(j) * matrix.rows + i] == 0) continue;
      text += fmt::format(" y = okl::fused({}, x[{}], y);", literal(matrix, i, j), j);
    }
    text += fmt::format(" store({}, y);\n", i);
  }
  return text + "  }\n};\n";
}

}  // namespace cistern::detail::okl

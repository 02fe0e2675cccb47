#include "partition/okl/translation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "partition/okl/parser.hpp"
#include "partition/okl/preprocessor.hpp"
#include "partition/okl/writer.hpp"

namespace cistern::detail::okl {

std::vector<std::string> kernel_names(const KernelSource& source) {
  const Tokens tokens = preprocess(source, "");
  Tree tree;
  Parser(tokens, tree).file("");
  return tree.kernel_names;
}

Translation translate(const KernelSource& source, const Setting& setting) {
  Translation result = {.tree = std::make_unique<Tree>(),
                        .for_cuda = setting.compute_capability != 0};
  Tree& tree = *result.tree;
  const Tokens tokens = preprocess(source, setting.prelude);
  Parser parser(tokens, tree);
  for (const Operator& matrix : setting.operators) {
    if (!matrix.values.empty()) parser.predeclare(matrix.name, 2);
  }
  parser.file(source.entry);
  if (!tree.kernel) {
    refuse(tokens.back().place, "there is no @kernel named '", source.entry, "'",
           tree.kernel_names.empty()
               ? ""
               : fmt::format("; there is {}", fmt::join(tree.kernel_names, ", ")));
  }
  result.stages = find_stages(tree, setting);
  result.text = (result.for_cuda ? cuda_writer : cpu_writer)(tree, setting)->write(result.stages);
  return result;
}

KernelSource Translation::unit(const Stage& stage, const KernelSource& source) const {
  const bool with_products =
      std::ranges::any_of(stages, [](const Stage& each) { return !each.products.empty(); });
  KernelSource made = {.text = runtime_text(for_cuda, with_products) + text,
                       .entry = stage.entry,
                       .file = "<OKL runtime>",
                       .host_options = {"-fopenmp"},
                       .cuda_options = {"--disable-warnings"}};
  std::ranges::copy(source.host_options, std::back_inserter(made.host_options));
  std::ranges::copy(source.cuda_options, std::back_inserter(made.cuda_options));
  return made;
}

std::string Translation::readable() const {
  std::string kept;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("#line ")) kept += line + '\n';
  }
  return kept;
}

}  // namespace cistern::detail::okl

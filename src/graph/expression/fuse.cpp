// Writes the one kernel of an element-wise block. Its variables are numbered, so no name of the
// user's becomes code.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "graph/access.hpp"
#include "graph/definition.hpp"
#include "graph/expression/term.hpp"

namespace cistern {
namespace {

using namespace detail::graph;

/// A GPU reaches its memory's full speed only if each thread moves 16 bytes at a time.
constexpr std::size_t kPackBytes = 16;

constexpr std::string_view kKernel = R"(
#ifndef __CUDACC__
#define memcpy __builtin_memcpy
#endif

template <class T>
CISTERN_FUNCTION T from_bits(unsigned long long bits) {{
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}}

constexpr std::size_t kLanes = {lanes};

template <class T>
struct alignas(kLanes * sizeof(T)) Pack {{
  T lane[kLanes];
}};

template <class T>
CISTERN_FUNCTION bool packs(T* data) {{
  return reinterpret_cast<std::uintptr_t>(data) % sizeof(Pack<T>) == 0;
}}

CISTERN_FUNCTION void compute(std::uint64_t index{references}) {{
{body}}}

CISTERN_KERNEL void elementwise({parameters}) {{
  const std::size_t size = p0.size();
  const std::size_t packed = cistern::kOnGpu{aligned} ? size / kLanes : 0;
  for (const std::size_t i : cistern::items(packed)) {{
{loads}#pragma unroll
    for (std::size_t l = 0; l < kLanes; ++l) compute(i * kLanes + l{of_pack});
{stores}  }}
  for (const std::size_t rest : cistern::items(size - packed * kLanes)) {{
    const std::size_t i = packed * kLanes + rest;
    compute(i{of_array});
  }}
}}
)";

using Outputs = std::vector<std::pair<std::string, Expression>>;

/// Each term once, after its operands.
std::vector<const Term*> terms_of(const Outputs& outputs) {
  std::vector<const Term*> order;
  std::unordered_map<const Term*, std::size_t> visited_operands;
  for (const auto& [name, expression] : outputs) {
    std::vector<const Term*> path = {Access::term(expression).get()};
    while (!path.empty()) {
      const Term* term = path.back();
      const std::size_t next = visited_operands[term]++;
      if (next == term->operands.size()) order.push_back(term);
      next < term->operands.size() ? path.push_back(term->operands[next].get()) : path.pop_back();
    }
  }
  return order;
}

/// By kind and then by name, so that any expression over the same names has the same ports.
std::vector<PortSpec> ports_of(const std::vector<const Term*>& terms, const Outputs& outputs) {
  std::map<std::string, PortSpec> named;
  const auto add = [&](const std::string& name, Role role, DType dtype, const std::string& value) {
    PortSpec& port =
        named
            .try_emplace(name,
                         PortSpec{name, role, detail::ValueType::of(dtype), {}, false, {}, value})
            .first->second;
    const bool in_place = role == Role::Output && port.role == Role::Input;
    if ((port.role != role && !in_place) || port.type.dtype != dtype || port.value != value) {
      throw InvalidArgument("elementwise_block: '", name, "' is used with two kinds, types or ",
                            "initial values; rename one");
    }
    if (in_place) port.role = Role::InPlace;
  };
  for (const Term* term : terms) {
    if (term->operation == Operation::Input) add(term->name, Role::Input, term->dtype, "");
    if (term->operation == Operation::Parameter)
      add(term->name, Role::Parameter, term->dtype, term->value);
  }
  for (const auto& [name, expression] : outputs) {
    if (named.contains(name) && gives_array(named.at(name).role)) {
      throw InvalidArgument("elementwise_block: two outputs are named '", name, "'");
    }
    add(name, Role::Output, expression.dtype(), "");
  }

  std::vector<PortSpec> ports;
  ports.reserve(named.size());
  for (const Role role : {Role::Input, Role::InPlace, Role::Output, Role::Parameter}) {
    for (const auto& [name, port] : named) {
      if (port.role == role) ports.push_back(port);
    }
  }
  for (std::size_t i = 1; i < ports.size(); ++i) {
    if (ports[i].role == Role::Output) ports[i].size.like = ports[0].name;
  }
  return ports;
}

/// Reads all that it needs before it writes, as an in-place port requires.
std::string body_of(const std::vector<const Term*>& terms, const Outputs& outputs,
                    const Definition& block) {
  std::string body;
  std::unordered_map<const Term*, std::string> variables;
  for (const Term* term : terms) {
    std::string value = "index";
    if (term->operation == Operation::Input || term->operation == Operation::Parameter) {
      value = fmt::format("p{}", *block.find(term->name));
    } else if (term->operation != Operation::Index) {
      std::vector<std::string> operands;
      operands.reserve(term->operands.size());
      for (const auto& operand : term->operands) operands.push_back(variables.at(operand.get()));
      value = formula(*term, operands);
    }
    const std::string variable = fmt::format("v{}", variables.size());
    body += fmt::format("  const {} {} = {};\n", spelling(term->dtype), variable, value);
    variables.emplace(term, variable);
  }
  for (const auto& [name, expression] : outputs) {
    body += fmt::format("  p{} = {};\n", *block.find(name),
                        variables.at(Access::term(expression).get()));
  }
  return body;
}

std::string kernel_of(const Definition& block, const std::string& body) {
  std::string parameters, references, aligned, loads, stores, of_pack, of_array;
  for (std::size_t i = 0; i < block.ports.size(); ++i) {
    const Role role = block.ports[i].role;
    const std::string plain = spelling(*block.ports[i].type.dtype);
    const std::string type = role == Role::Input ? "const " + plain : plain;
    const auto write = [&](std::string& part, std::string_view pattern) {
      part += fmt::format(fmt::runtime(pattern), fmt::arg("i", i), fmt::arg("T", type),
                          fmt::arg("P", plain));
    };
    const bool array = is_array(role);
    write(parameters, array ? ", cistern::Span<{T}> p{i}" : ", {T} p{i}");
    write(references, array ? ", {T}& p{i}" : ", {T} p{i}");
    write(of_pack, array ? ", k{i}.lane[l]" : ", p{i}");
    write(of_array, array ? ", p{i}[i]" : ", p{i}");
    if (!array) continue;
    write(aligned, " && packs(p{i}.data())");
    write(loads,
          role == Role::Output
              ? "    Pack<{P}> k{i};\n"
              : "    Pack<{P}> k{i} = reinterpret_cast<const Pack<{P}>*>(p{i}.data())[i];\n");
    if (role != Role::Input)
      write(stores, "    reinterpret_cast<Pack<{P}>*>(p{i}.data())[i] = k{i};\n");
  }
  return fmt::format(kKernel, fmt::arg("lanes", block.elements_per_thread),
                     fmt::arg("references", references), fmt::arg("body", body),
                     fmt::arg("parameters", parameters.substr(2)), fmt::arg("aligned", aligned),
                     fmt::arg("loads", loads), fmt::arg("stores", stores),
                     fmt::arg("of_pack", of_pack), fmt::arg("of_array", of_array));
}

}  // namespace

BlockDefinition elementwise_block(const Outputs& outputs) {
  if (outputs.empty()) throw InvalidArgument("elementwise_block: it needs at least one output");
  const std::vector<const Term*> terms = terms_of(outputs);
  Definition block = {.ports = ports_of(terms, outputs), .elementwise = true};
  std::size_t widest = 1;
  for (const PortSpec& port : block.ports) {
    if (is_array(port.role)) widest = std::max(widest, port.type.size_bytes);
  }
  block.elements_per_thread = kPackBytes / widest;
  block.code = KernelSource{kernel_of(block, body_of(terms, outputs, block)), "elementwise"};
  return Definition::seal(std::move(block));
}

}  // namespace cistern

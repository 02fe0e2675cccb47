#include "partition/runner/definition.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "jit/value_type.hpp"
#include "partition/runner/packing.hpp"

namespace cistern::detail {
namespace {

constexpr std::size_t kMostMatrixSide = 1024;
constexpr std::size_t kMostStaticValues = 65'536;

Layout::Kind kind_of(const ParamSpec& spec) {
  return spec.is_matrix   ? Layout::Kind::Matrix
         : spec.is_global ? Layout::Kind::Global
                          : Layout::Kind::Partitioned;
}

void require_on_host(std::span<const Piece> pieces) {
  for (const Piece& piece : pieces) {
    if (piece.values.bytes().empty() || piece.values.location().reachable_from(Device::cpu()))
      continue;
    throw InvalidArgument("it is in ", piece.values.location(),
                          ", so it can only be used in place: by its own device, with no copy ",
                          "or conversion, and with each element's values consecutive");
  }
}

class Definer {
 public:
  explicit Definer(RunnerState& runner) : runner_(runner), elements_(runner.options.elements) {}

  Definition::Scalar scalar(const ParamSpec& spec) const {
    const bool is_real = std::holds_alternative<double>(*spec.value);
    Definition::Scalar made = {
        spec.name, spec.converted.value_or(spec.type.value_or(is_real ? runner_.options.real_type
                                                                      : runner_.options.int_type))};
    made.set(*spec.value);
    return made;
  }

  okl::Operator static_matrix(const ParamSpec& spec) const {
    const std::vector<Piece> pieces = spec.binding.pieces();
    const Layout layout = bound_layout(spec, pieces);
    if (layout.values() > kMostStaticValues) {
      throw InvalidArgument("a static matrix has at most ", kMostStaticValues, " values, not ",
                            layout.values(), "; use copy_to()");
    }
    require_on_host(pieces);
    okl::Operator matrix = describe(spec.name, layout);
    with_element_type(layout.dtype, [&]<class Real>(Real) {
      std::vector<Real> values(layout.values());
      pack(pieces[0].values, layout.dtype, reinterpret_cast<std::byte*>(values.data()));
      matrix.values.assign(values.begin(), values.end());
    });
    if (!std::ranges::all_of(matrix.values, [](double value) { return std::isfinite(value); })) {
      throw InvalidArgument("a static matrix cannot hold an infinity or a NaN");
    }
    return matrix;
  }

  static okl::Operator describe(const std::string& name, const Layout& layout) {
    return {name, layout.dtype, static_cast<int>(layout.rows),
            static_cast<int>(layout.values() / layout.rows)};
  }

  std::shared_ptr<DeviceArray> array(const ParamSpec& spec) const {
    const auto known = runner_.arrays.find(spec.name);
    return known != runner_.arrays.end() ? reuse(spec, known->second) : make(spec);
  }

 private:
  Layout bound_layout(const ParamSpec& spec, std::span<const Piece> pieces,
                      const Layout* known = nullptr) const {
    Layout layout =
        measure(pieces, spec.binding.per_partition,
                known != nullptr && kind_of(spec) == Layout::Kind::Partitioned ? known->kind
                                                                               : kind_of(spec),
                elements_);
    if (spec.type && spec.type != layout.dtype && spec.type != spec.converted) {
      throw InvalidArgument("type mismatch: expected ", name(*spec.type), ", got ",
                            name(layout.dtype), "; use convert()");
    }
    layout.dtype = spec.converted.value_or(layout.dtype);
    if (layout.kind != Layout::Kind::Matrix) return layout;
    layout.dtype = runner_.options.real_type;
    if (spec.converted.value_or(layout.dtype) != layout.dtype)
      throw InvalidArgument("a matrix is of real_t, which is ", name(layout.dtype));
    if (std::max(layout.rows, layout.values() / layout.rows) > kMostMatrixSide) {
      throw InvalidArgument("it is ", layout.text(), ", and the limit is ", kMostMatrixSide,
                            " a side");
    }
    return layout;
  }

  Layout temp_layout(const ParamSpec& spec) const {
    if (!spec.type || !spec.size) throw InvalidArgument("a temp needs type() and size()");
    return {kind_of(spec), *spec.type,
            std::vector(spec.is_global ? 1 : elements_.size(), *spec.size)};
  }

  bool goes_in_place(const ParamSpec& spec, std::span<const Piece> pieces,
                     const Layout& layout) const {
    return !spec.copies_to && !spec.copies_back &&
           pieces[0].values.type().dtype() == layout.dtype &&
           DeviceArray::usable_in_place(pieces, runner_.device());
  }

  std::shared_ptr<DeviceArray> make(const ParamSpec& spec) const {
    const bool is_temp = spec.role == ParamSpec::Role::Temp;
    if (!is_temp && !spec.binding.pieces)
      throw InvalidArgument("the runner has no such array yet, so it needs bind()");
    const std::vector<Piece> pieces = is_temp ? std::vector<Piece>() : spec.binding.pieces();
    Layout layout = is_temp ? temp_layout(spec) : bound_layout(spec, pieces);
    std::shared_ptr<DeviceArray> made;
    if (!is_temp && goes_in_place(spec, pieces, layout)) {
      made = std::make_shared<DeviceArray>(std::move(layout), pieces);
    } else {
      require_on_host(pieces);
      const PartitionAlignment alignment = spec.alignment.value_or(PartitionAlignment::None);
      place_parts(layout, alignment);
      made = std::make_shared<DeviceArray>(std::move(layout), alignment, runner_.pool,
                                           runner_.setup_stream());
    }
    made->upload_offsets(elements_.size(), runner_.options.int_type, runner_.pool,
                         runner_.setup_stream());
    return made;
  }

  std::shared_ptr<DeviceArray> reuse(const ParamSpec& spec,
                                     std::shared_ptr<DeviceArray> known) const {
    const Layout& layout = known->layout();
    Layout wanted = layout;
    if (spec.binding.pieces) {
      const std::vector<Piece> pieces = spec.binding.pieces();
      wanted = bound_layout(spec, pieces, &layout);
      const auto start = [](const Piece& piece) { return piece.values.bytes().data(); };
      const bool same_views =
          std::ranges::equal(pieces, known->ranges(), {}, start, &View<const std::byte>::data);
      // A view of plain memory may be meant for copies, as it is when the device is a GPU.
      const bool of_a_buffer = static_cast<bool>(pieces[0].values.bytes().allocation());
      if (known->in_place() ? !same_views || !std::ranges::all_of(pieces, in_device_order) ||
                                  pieces[0].values.type().dtype() != layout.dtype
                            : (of_a_buffer || !pieces[0].values.location().on_host()) &&
                                  goes_in_place(spec, pieces, wanted)) {
        throw InvalidArgument(
            "the runner has it in other memory; use another name, or Runner::rebind for views");
      }
    } else if (spec.size) {
      wanted = temp_layout(spec);
    } else {
      wanted.dtype = spec.converted.value_or(spec.type.value_or(layout.dtype));
      if (kind_of(spec) != Layout::Kind::Partitioned) wanted.kind = kind_of(spec);
    }
    if (wanted.kind != layout.kind || wanted.dtype != layout.dtype ||
        wanted.sizes != layout.sizes || wanted.rows != layout.rows) {
      throw InvalidArgument("the runner has it as ", layout.text(), ", and this is ", wanted.text(),
                            "; use another name");
    }
    return known;
  }

  RunnerState& runner_;
  const std::span<const std::size_t> elements_;
};

void check_use(const Definition::Array& array, std::span<const std::size_t> elements) {
  const DeviceArray& memory = *array.memory;
  if (array.written() && (!memory.writable() || array.is_matrix()))
    throw InvalidArgument("it is read-only, so it can only be an input");
  if (array.spec.copies_back && !memory.in_place()) array.host_pieces(false, elements);
  const auto unit =
      static_cast<std::size_t>(array.spec.alignment.value_or(PartitionAlignment::None));
  for (std::size_t p = 0; p < memory.layout().sizes.size(); ++p) {
    if (memory.part(p).empty() ||
        reinterpret_cast<std::uintptr_t>(memory.part(p).data()) % unit == 0)
      continue;
    throw InvalidArgument("it has its place already, and partition ", p, " is not aligned to ",
                          unit, " bytes");
  }
}

/// Those that the kernel's text sees.
std::vector<std::string> names_of(const ParamSpec& spec) {
  const std::string& name = spec.name;
  return {name,           name + "_global", name + "_offsets",
          name + "_PART", "MATMUL_" + name, "MATMUL_ADD_" + name};
}

}  // namespace

Definition::Definition(std::string kernel, std::span<const ParamSpec> specs, RunnerState& runner)
    : name(std::move(kernel)) {
  if (!okl::is_identifier(name))
    throw InvalidArgument("define: '", name, "' is not the name of a kernel");
  const Definer definer(runner);
  std::set<std::string> names;
  for (const ParamSpec& spec : specs) {
    const auto add = [&] {
      check_param(spec);
      for (const std::string& each : names_of(spec)) {
        if (!names.insert(each).second)
          throw InvalidArgument("another parameter has taken the name ", each);
      }
      if (spec.role == ParamSpec::Role::Scalar) return scalars.push_back(definer.scalar(spec));
      if (spec.is_static) return operators.push_back(definer.static_matrix(spec));
      const Array& array = arrays.emplace_back(Array{spec, definer.array(spec)});
      check_use(array, runner.options.elements);
      if (array.is_matrix())
        operators.push_back(Definer::describe(spec.name, array.memory->layout()));
    };
    explained(add, "define ", name, ", parameter '", spec.name, "'");
  }
  const auto order = [](const Array& array) { return array.is_matrix() ? array.spec.name : "~"; };
  std::ranges::stable_sort(arrays, {}, order);
  for (const Array& array : arrays) runner.arrays.emplace(array.spec.name, array.memory);
}

std::vector<Piece> Definition::Array::host_pieces(bool to_device,
                                                  std::span<const std::size_t> elements) const {
  if (!spec.binding.pieces) throw InvalidArgument("this kernel has bound nothing to it");
  std::vector<Piece> pieces = spec.binding.pieces();
  const Layout& layout = memory->layout();
  const Layout now = measure(pieces, spec.binding.per_partition, layout.kind, elements);
  if (now.sizes != layout.sizes || now.rows != layout.rows) {
    throw InvalidArgument("size mismatch: expected ", layout.text(), ", got ", now.text());
  }
  require_on_host(pieces);
  if (!to_device && !std::ranges::all_of(pieces, &Piece::writable))
    throw InvalidArgument("what is bound is const, so nothing can be copied back to it");
  return pieces;
}

void Definition::Scalar::set(ScalarValue next) {
  std::visit(
      [&]<class T>(T given) {
        std::uint64_t converted = 0;
        if (convert(ValueType::of<T>(), &given, ValueType::of(dtype), &converted)) return;
        throw InvalidArgument(explain_misfit(ValueType::of<T>(), &given, ValueType::of(dtype)));
      },
      next);
  value = next;
}

}  // namespace cistern::detail

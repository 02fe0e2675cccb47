#include "channel/loans.hpp"

#include "channel/calls.hpp"

namespace cistern::python {
namespace {

FrameLayout& add_array(FrameLayout& self, std::string_view name, const DTypeLike& dtype,
                       const ShapeLike& extents, const ShapeLike& strides,
                       std::optional<std::size_t> offset_bytes) {
  const ElementType type = to_element_type(dtype);
  const Shape shape = to_shape(extents, strides);
  return offset_bytes ? self.add(name, type, shape, *offset_bytes) : self.add(name, type, shape);
}

void resize_loan(LoanHandle& self, const ShapeLike& shape) {
  const std::span<const ArrayLayout> arrays = self.layout().arrays();
  if (arrays.size() != 1)
    throw InvalidState("resize: the loan has ", arrays.size(), " arrays; describe it again");
  self.describe(plain_layout(arrays[0].type, to_shape(shape), arrays[0].name));
}

}  // namespace

LoanHandle::LoanHandle(AnyLoan loan, FrameLayout layout) : layout_(std::move(layout)) {
  history_->owner = std::make_shared<AnyLoan>(std::move(loan));
}

AnyLoan& LoanHandle::get() {
  if (history_->spent) throw InvalidState("loan: it has been published; loan another slot");
  return *static_cast<AnyLoan*>(history_->owner.get());
}

Array LoanHandle::array(std::string_view name) {
  const View<const std::byte> bytes = get().bytes();
  const ArrayLayout* found = layout_.find(name);
  if (found == nullptr) throw InvalidArgument("loan: its layout has no array '", name, "'");
  return {{bytes.slice(found->offset_bytes, bytes.size() - found->offset_bytes), found->type,
           found->shape},
          true,
          history_};
}

void LoanHandle::describe(FrameLayout layout) {
  get().describe(layout);
  layout_ = std::move(layout);
}

void LoanHandle::spend() { history_->spent = true; }

FrameLayout plain_layout(const ElementType& type, const Shape& shape, std::string_view name) {
  FrameLayout layout;
  layout.add(name, type, Shape(shape.extents()));
  return layout;
}

void bind_loans(nb::module_& module) {
  nb::class_<FrameLayout>(module, "FrameLayout",
                          "The named arrays of a frame, and where each lies in it.")
      .def(nb::init<>())
      .def("add", &add_array, "name"_a, "dtype"_a, "shape"_a, nb::kw_only(),
           "strides"_a = nb::none(), "offset_bytes"_a = nb::none(), nb::rv_policy::reference,
           "Adds an array, by default behind the others, and returns the layout. Strides count "
           "elements.")
      .def_prop_ro("size_bytes", &FrameLayout::size_bytes);

  nb::class_<LoanHandle>(module, "Loan",
                         "A slot to fill in place and publish. It starts with whatever an earlier "
                         "frame left there, and goes back once it and its arrays are dropped.")
      .def("array", &LoanHandle::array, "name"_a = kDefaultArray,
           "One of its arrays. Do not write to it, or to any array over it, after `publish`.")
      .def("__getitem__", &LoanHandle::array, "name"_a)
      .def("describe", &LoanHandle::describe, "layout"_a,
           "Gives the frame other arrays, and moves no byte.")
      .def("resize", &resize_loan, "shape"_a,
           "Gives the only array another shape, and moves no byte.")
      .def(
          "set_capture_ns",
          [](LoanHandle& self, std::int64_t ns) { self.get().set_capture_ns(ns); }, "capture_ns"_a,
          "When the data was measured. By default, when it is published.")
      .def(
          "set_metadata",
          [](LoanHandle& self, const Metadata& map) {
            const MetadataMap converted = to_metadata(map);
            self.get().set_metadata(converted);
          },
          "metadata"_a, "Replaces the frame's metadata.")
      .def_prop_ro(
          "slot", [](LoanHandle& self) { return self.get().slot(); }, "The slot's number.");
}

}  // namespace cistern::python

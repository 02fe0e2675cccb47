#include "kernels/calls.hpp"

namespace cistern::python {
namespace {

thread_local CallScope::Note note_use;

/// Python's `BlockValues` and `Call`, which it may keep for longer than they are lent.
struct LentValues {
  const BlockValues& get() const {
    if (values == nullptr) throw InvalidState("call: it was lent to a function that has returned");
    return *values;
  }

  const BlockValues* values;
};

struct LentCall : LentValues {
  const Call& call() const { return static_cast<const Call&>(get()); }

  StreamHandle stream;
};

/// Calls `function(lent)`, and then takes back what that has borrowed.
template <class Lent>
nb::object lend(const Keepsake& function, Lent lent) {
  const nb::object object = nb::cast(std::move(lent));
  const std::shared_ptr<void> take_back(nullptr, [&](void*) {
    Lent& kept_by_python = nb::cast<Lent&>(object);
    kept_by_python.values = nullptr;
    if constexpr (std::is_same_v<Lent, LentCall>) kept_by_python.stream.queue->end();
  });
  return kept(function)(object);
}

void lend_call(const Keepsake& function, const Call& call) {
  const auto queue = std::make_shared<Queue>(call.stream());
  std::vector<Use> uses;
  if (call.stream().recording()) queue->recorded = &uses;
  lend(function, LentCall{{&call}, introduce(queue)});
  // What only the function knew of needs no order, but another library's array needs a holder.
  for (const Use& use : uses) {
    const History& history = *use.history;
    if (history.only_recorded) continue;
    if (use.history.use_count() > 1 || !history.borrowed.empty()) note_use(use);
  }
}

Keepsake keep_function(nb::handle function) {
  if (PyCallable_Check(function.ptr()) == 0) throw_wrong_type("a function", function);
  return keep(nb::borrow(function));
}

Hinted<"int | float"> parameter_of(const LentValues& self, std::string_view name) {
  // A number is read only as a type that holds it exactly, and a real as no integer.
  try {
    return nb::cast(self.get().parameter<std::int64_t>(name));
  } catch (const InvalidArgument&) {
  }
  try {
    return nb::cast(self.get().parameter<std::uint64_t>(name));
  } catch (const InvalidArgument&) {
    return nb::cast(self.get().parameter<double>(name));
  }
}

template <class T>
Array list_of(View<T> elements) {
  Array array(AnyView(elements, {elements.size()}), !std::is_const_v<T>);
  array.history->only_recorded = true;
  return array;
}

}  // namespace

CallScope::CallScope(Note note) : outer_(std::exchange(note_use, std::move(note))) {}

CallScope::~CallScope() { note_use = std::move(outer_); }

std::function<void(const Call&)> to_call(const CallFunction& function) {
  if (function.is_none()) return nullptr;
  return [held = keep_function(function)](const Call& call) {
    with_gil([&] { lend_call(held, call); });
  };
}

std::function<std::size_t(const BlockValues&)> to_size_rule(nb::handle function) {
  return [held = keep_function(function)](const BlockValues& values) {
    std::size_t size = 0;
    with_gil([&] { size = to_shape(lend(held, LentValues{&values})).size(); });
    return size;
  };
}

void bind_calls(nb::module_& module) {
  nb::class_<LentValues>(module, "BlockValues",
                         "A block's parameters and sizes, lent to a function while that runs.")
      .def("parameter", &parameter_of, "name"_a, "A parameter's value.")
      .def(
          "size",
          [](const LentValues& self, std::string_view port) { return self.get().size(port); },
          "port"_a, "The elements of an array, or the most that a list can have.")
      .def_prop_ro("device", [](const LentValues& self) { return self.get().device(); });

  nb::class_<LentCall, LentValues>(
      module, "Call", "What a recorded call works on. Pass its `stream` to every call.")
      .def_prop_ro("stream", [](const LentCall& self) { return self.stream; })
      .def_prop_ro("pool", [](const LentCall& self) { return self.call().pool().share(); })
      .def(
          "input",
          [](const LentCall& self, std::string_view port, const DTypeLike& dtype) {
            return visit_dtype(to_dtype(dtype),
                               [&]<class T>(T) { return list_of(self.call().input<T>(port)); });
          },
          "port"_a, "dtype"_a, "An array to read.")
      .def(
          "output",
          [](const LentCall& self, std::string_view port, const DTypeLike& dtype) {
            return visit_dtype(to_dtype(dtype),
                               [&]<class T>(T) { return list_of(self.call().output<T>(port)); });
          },
          "port"_a, "dtype"_a, "An output, scratch or in-place port.")
      .def(
          "count",
          [](const LentCall& self, std::string_view port) {
            return list_of(self.call().count(port));
          },
          "port"_a, "One uint32 that holds the length of an input when the work runs.");
}

}  // namespace cistern::python

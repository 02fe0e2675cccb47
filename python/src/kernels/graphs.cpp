#include "arrays/copies.hpp"
#include "core/devices.hpp"
#include "kernels/graph.hpp"

namespace cistern::python {
namespace {

struct GraphHandle {
  std::shared_ptr<Graph> graph;
};

struct BlockHandle : GraphHandle {
  BlockRef block;
};

struct PortHandle : GraphHandle {
  PortRef port;
  Graph::PortName name;
};

/// The object, for the rest of the expression, in this thread's turn at its graph.
template <class T>
struct InTurn {
  T* operator->() const { return object; }

  Turn::Lock turn;
  T* object;
};

InTurn<GraphContext> use(const GraphHandle& self) {
  return {self.graph->turn().take(), &self.graph->context()};
}
InTurn<const BlockRef> use(const BlockHandle& self) {
  return {self.graph->turn().take(), &self.block};
}
InTurn<const PortRef> use(const PortHandle& self) {
  return {self.graph->turn().take(), &self.port};
}

std::optional<double> in_seconds(std::optional<std::chrono::nanoseconds> time) {
  return time ? std::optional(std::chrono::duration<double>(*time).count()) : std::nullopt;
}

void bind_array(const PortHandle& self, const ArrayLike& given, const ArrayLike& length) {
  const Array array = to_array(given).usable();
  const std::optional<Array> count =
      length.is_none() ? std::nullopt : std::optional(to_array(length).usable());
  if (count && count->view.type().dtype() != DType::UInt32) {
    throw InvalidArgument("bind: the count is a uint32, not ", name_of(count->view.type()));
  }
  const auto port = use(self);
  visit_dtype(scalar_of(array.view.type()), [&]<class T>(T) {
    array.with_view<T>([&](const auto& view) {
      if (!count) return port->bind(view.flatten());
      port->bind(view.flatten(), count->view.bytes().reinterpret<const std::uint32_t>());
    });
  });
  std::vector<Use> uses = {{array.history, array.writable}};
  if (count) uses.push_back({count->history, false});
  self.graph->rebind(self.name, std::move(uses));
}

Array view_output(const PortHandle& self) {
  const auto port = use(self);
  return visit_dtype(*port->dtype(), [&]<class T>(T) {
    const View<const T> elements = port->view<T>();
    return Array(AnyView(elements, {elements.size()}), false, self.graph->history());
  });
}

NumpyArray download_output(const PortHandle& self, const StreamLike& stream) {
  const auto mine = take_turns(stream, self.graph->turn());
  const PortRef* port = &self.port;
  Work work;
  work.add({self.graph->history(), false});
  return visit_dtype(*port->dtype(), [&]<class T>(T) {
    std::vector<T> values;
    work.block(stream, self.graph->context().device(),
               [&](StreamRef queue) { values = port->download<T>(queue); });
    return download_array({AnyView(host_view(values), {values.size()}), false}, nb::none());
  });
}

void bind_port_ref(nb::module_& module) {
  result_class<AppendCount>(module, "AppendCount", "How many elements a list has, and was offered.")
      .def_ro("kept", &AppendCount::kept)
      .def_ro("offered", &AppendCount::offered)
      .def_prop_ro("overflowed", &AppendCount::overflowed);

  nb::class_<PortHandle>(module, "PortRef",
                         "One port or parameter of a block. Edits take effect at the next update.")
      .def_prop_ro("dtype", [](const PortHandle& self) { return ElementType(*use(self)->dtype()); })
      .def(
          "set",
          [](const PortHandle& self, const Hinted<"float">& value) {
            std::visit([&](auto number) { use(self)->set(number); }, to_number(value));
          },
          "value"_a, "Changes a parameter.")
      .def("bind", &bind_array, "array"_a, "count"_a = nb::none(),
           "Gives the port a dense array of yours. With `count`, one uint32 on the device, it is a "
           "list.")
      .def(
          "unbind",
          [](const PortHandle& self) {
            const auto port = use(self);
            port->unbind();
            self.graph->rebind(self.name, {});
          },
          "Takes the array away again.")
      .def(
          "resize",
          [](const PortHandle& self, std::optional<std::size_t> size) { use(self)->resize(size); },
          "size"_a.none(),
          "Overrides an output's size, or with `None` returns to the definition's.")
      .def(
          "keep", [](const PortHandle& self, bool kept) { use(self)->keep(kept); }, "kept"_a = true,
          "Keeps a connected output for you to read.")
      .def("view", &view_output,
           "An output where it lies. Each frame writes to it, until an update above `HotUpdate`.")
      .def("download", &download_output, "stream"_a = nb::none(),
           "Blocks, and gives a copy of an output or a list.")
      .def(
          "count", [](const PortHandle& self) { return use(self)->count(); },
          "A list's count in the latest frame that has made it.");
}

void bind_block_ref(nb::module_& module) {
  nb::class_<BlockHandle>(module, "BlockRef",
                          "A block of a graph. Index it by the name of a port or a parameter.")
      .def_prop_ro("name", [](const BlockHandle& self) { return use(self)->name(); })
      .def(
          "__getitem__",
          [](const BlockHandle& self, const std::string& port) {
            const auto block = use(self);
            return PortHandle{{self.graph}, self.block[port], {block->name(), port}};
          },
          "port"_a)
      .def(
          "set_code",
          [](const BlockHandle& self, const KernelSource& code) { use(self)->set_code(code); },
          "code"_a, "Gives the block other code for the same ports.")
      .def(
          "set_code",
          [](const BlockHandle& self, const Kernel& code) { use(self)->set_code(code); }, "code"_a)
      .def(
          "set_code",
          [](const BlockHandle& self, const BlockDefinition& code) { use(self)->set_code(code); },
          "code"_a)
      .def(
          "set_grid",
          [](const BlockHandle& self, const std::optional<Grid>& grid) {
            use(self)->set_grid(grid);
          },
          "grid"_a.none(), "Overrides a kernel's grid, or with `None` returns to the default.")
      .def(
          "record_again", [](const BlockHandle& self) { use(self)->record_again(); },
          "Says that something which a call block's function uses has changed.")
      .def(
          "time", [](const BlockHandle& self) { return in_seconds(use(self)->time()); },
          "Under `Profiling.PerBlock`, its seconds on the device in the latest frame.");
}

void bind_reports(nb::module_& module) {
  nb::enum_<Tier>(module, "Tier", "What an update had to do, from the cheapest to the dearest.")
      .value("Unchanged", Tier::Unchanged)
      .value("HotUpdate", Tier::HotUpdate)
      .value("WarmUpdate", Tier::WarmUpdate)
      .value("Recapture", Tier::Recapture)
      .value("CodeRebuild", Tier::CodeRebuild)
      .value("ColdRebuild", Tier::ColdRebuild);
  nb::enum_<Profiling>(module, "Profiling", "What a graph times.")
      .value("Off", Profiling::Off)
      .value("WholeGraph", Profiling::WholeGraph)
      .value("PerBlock", Profiling::PerBlock);
  result_class<UpdateReport>(
      module, "UpdateReport",
      "What an update did. It is `stale` if a refused edit is still not in effect.")
      .def_ro("tier", &UpdateReport::tier)
      .def_ro("patched_nodes", &UpdateReport::patched_nodes)
      .def_ro("recorded_blocks", &UpdateReport::recorded_blocks)
      .def_ro("rebuilt", &UpdateReport::rebuilt)
      .def_ro("stale", &UpdateReport::stale);
}

void make_graph(GraphHandle* self, const PoolLike& where, const ModuleCache* modules) {
  const Pool pool = to_pool(where);
  GraphContext context = without_gil(
      [&] { return modules != nullptr ? GraphContext(pool, *modules) : GraphContext(pool); });
  new (self) GraphHandle{std::make_shared<Graph>(std::move(context))};
}

BlockHandle add_block(const GraphHandle& self, const std::string& name,
                      const BlockDefinition& definition, const BlockHandle* region) {
  return {{self.graph},
          region != nullptr ? use(self)->add(name, definition, region->block)
                            : use(self)->add(name, definition)};
}

}  // namespace

void bind_graphs(nb::module_& module) {
  bind_reports(module);
  bind_port_ref(module);
  bind_block_ref(module);
  nb::class_<GraphHandle>(
      module, "GraphContext",
      "A graph of blocks on the CPU or one CUDA GPU, which may be edited between frames.")
      .def("__init__", &make_graph, "pool"_a, "modules"_a = nb::none(),
           "On a device, or sharing a pool.")
      .def("add", &add_block, "name"_a, "definition"_a, "region"_a = nb::none(),
           "Adds a block, at the top or inside a region.")
      .def(
          "remove",
          [](const GraphHandle& self, const BlockHandle& block) {
            const auto context = use(self);
            context->remove(block.block);
            self.graph->forget_removed_blocks();
          },
          "block"_a, "Removes a block and its connections, and with a region all that it holds.")
      .def(
          "__getitem__",
          [](const GraphHandle& self, std::string_view name) {
            return BlockHandle{{self.graph}, use(self)->operator[](name)};
          },
          "name"_a)
      .def(
          "connect",
          [](const GraphHandle& self, const PortHandle& from, const PortHandle& to) {
            const auto context = use(self);
            context->connect(from.port, to.port);
            self.graph->rebind(to.name, {});
          },
          "output"_a, "input"_a,
          "Feeds an input from an output, in place of whatever fed it before.")
      .def(
          "disconnect",
          [](const GraphHandle& self, const PortHandle& to) { use(self)->disconnect(to.port); },
          "input"_a, "Ends the connection that feeds an input.")
      .def(
          "update",
          [](const GraphHandle& self, const StreamLike& stream) {
            return self.graph->apply_edits(stream, true);
          },
          "stream"_a = nb::none(),
          "Applies the edits and runs a frame. If some fail, it runs the last good graph and "
          "raises `GraphError`.")
      .def(
          "compile",
          [](const GraphHandle& self, const StreamLike& stream) {
            return self.graph->apply_edits(stream, false);
          },
          "stream"_a = nb::none(),
          "Applies the edits, tries again those that failed, and runs no frame.")
      .def(
          "set_profiling",
          [](const GraphHandle& self, Profiling level) { use(self)->set_profiling(level); },
          "level"_a, "A change is a cold rebuild.")
      .def_prop_ro("profiling", [](const GraphHandle& self) { return use(self)->profiling(); })
      .def(
          "time", [](const GraphHandle& self) { return in_seconds(use(self)->time()); },
          "While profiling, the seconds on the device of the latest frame that has ended.")
      .def(
          "to_dot", [](const GraphHandle& self) { return use(self)->to_dot(); },
          "The graph in Graphviz's language.")
      .def_prop_ro("device", [](const GraphHandle& self) { return use(self)->device(); })
      .def_prop_ro("pool", [](const GraphHandle& self) { return use(self)->pool().share(); })
      .def_prop_ro("modules", [](const GraphHandle& self) { return use(self)->modules().share(); });
}

}  // namespace cistern::python

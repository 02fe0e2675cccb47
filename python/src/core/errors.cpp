#include "core/errors.hpp"

#include <cstring>

#include "cistern/core/allocation_errors.hpp"
#include "cistern/graph/update_report.hpp"

namespace cistern::python {
namespace {

/// A message may quote a file's name or content, which need not be UTF-8.
template <class... Attributes>
void set_error(const char* name, const char* message, Attributes&&... attributes) {
  const auto text = nb::steal(PyUnicode_DecodeUTF8(
      message, static_cast<Py_ssize_t>(std::strlen(message)), "backslashreplace"));
  const nb::object make = nb::module_::import_("cistern._errors").attr("make");
  const nb::object error = make(name, text, std::forward<Attributes>(attributes)...);
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const GpuOutOfMemory& e) {
    set_error("GpuOutOfMemory", e.what(), "requested_bytes"_a = e.requested_bytes,
              "available_bytes"_a = e.available_bytes);
  } catch (const CpuOutOfMemory& e) {
    set_error("CpuOutOfMemory", e.what(), "requested_bytes"_a = e.requested_bytes);
  } catch (const PoolLimitExceeded& e) {
    set_error("PoolLimitExceeded", e.what(), "requested_bytes"_a = e.requested_bytes,
              "used_bytes"_a = e.used_bytes, "limit_bytes"_a = e.limit_bytes);
  } catch (const GraphError& e) {
    set_error("GraphError", e.what(), "block"_a = e.block(), "port"_a = e.port());
  } catch (const GpuDeviceNotFound& e) {
    set_error("GpuDeviceNotFound", e.what());
  } catch (const InvalidArgument& e) {
    set_error("InvalidArgument", e.what());
  } catch (const InvalidState& e) {
    set_error("InvalidState", e.what());
  } catch (const Unavailable& e) {
    set_error("Unavailable", e.what());
  } catch (const OutOfMemory& e) {
    set_error("OutOfMemory", e.what());
  } catch (const CapacityExceeded& e) {
    set_error("CapacityExceeded", e.what());
  } catch (const InvalidData& e) {
    set_error("InvalidData", e.what());
  } catch (const DeviceError& e) {
    set_error("DeviceError", e.what());
  } catch (const CompileError& e) {
    set_error("CompileError", e.what());
  } catch (const IoError& e) {
    set_error("IoError", e.what());
  } catch (const FormatError& e) {
    set_error("FormatError", e.what());
  } catch (const Error& e) {
    set_error("Error", e.what());
  }
}

}  // namespace

void raise_error(const char* name, const std::string& message) {
  set_error(name, message.c_str());
  throw nb::python_error();
}

void bind_errors() { nb::register_exception_translator(&translate); }

}  // namespace cistern::python

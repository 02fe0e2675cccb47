#include <algorithm>

#include "cistern/interop/opengl.hpp"
#include "interop/opengl/api.hpp"
#include "interop/opengl/current.hpp"
#include "memory/lent_handle.hpp"

namespace cistern {

using namespace detail::opengl;

OpenGlTimeline::OpenGlTimeline(const Timeline& timeline) : timeline_(timeline) {
  constexpr const char* kOperation = "import a timeline into OpenGL";
  const DeviceProperties gpu = timeline.device().properties();
  detail::naming_the_gpu(kOperation, gpu.uuid, [&] {
    check_context(kOperation, {"GL_NV_timeline_semaphore", "GL_EXT_semaphore_fd"},
                  "wait on the host instead, with Timeline::wait and glFinish", gpu.uuid,
                  gpu.driver_uuid);
  });
  // Only the error state tells whether a semaphore was imported.
  if (const unsigned pending = gl().get_error()) {
    throw InvalidState(kOperation, ": OpenGL error ", pending, " was pending; deal with it first");
  }
  const ExportedTimeline exported = export_timeline(timeline);
  semaphore_ = {gl().create_semaphores, gl().delete_semaphores};
  gl().semaphore_parameter(semaphore_.get(), kSemaphoreType, &kSemaphoreTypeTimeline);
  detail::LentHandle handle(exported.handle);
  gl().import_semaphore(semaphore_.get(), kHandleTypeOpaqueFd, handle.descriptor());
  if (const unsigned error = gl().get_error()) {
    throw DeviceError(kOperation, ": the driver reports error ", error,
                      "; wait on the host instead");
  }
  handle.taken();
}

void OpenGlTimeline::wait(std::uint64_t value, const std::vector<unsigned>& buffers) {
  semaphore_.require_current("wait");
  gl().semaphore_value(semaphore_.get(), kTimelineValue, &value);
  gl().wait_semaphore(semaphore_.get(), static_cast<unsigned>(buffers.size()), buffers.data(), 0,
                      nullptr, nullptr);
}

void OpenGlTimeline::signal(std::uint64_t value, const std::vector<unsigned>& buffers) {
  semaphore_.require_current("signal");
  if (const std::uint64_t passed = std::max(timeline_.value(), last_signal_); value <= passed) {
    throw InvalidArgument("signal: the timeline only grows, so ", value, " cannot follow ", passed);
  }
  gl().semaphore_value(semaphore_.get(), kTimelineValue, &value);
  gl().signal_semaphore(semaphore_.get(), static_cast<unsigned>(buffers.size()), buffers.data(), 0,
                        nullptr, nullptr);
  gl().flush();  // Or a waiter could wait for a command that OpenGL is still holding back.
  last_signal_ = value;
}

}  // namespace cistern

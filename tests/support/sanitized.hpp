#pragma once

namespace cistern::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

/// Goes before `mpirun`. Open MPI unloads the modules that leak, so only their callers have names
/// that a suppression can match.
inline constexpr const char* kWholeLeakTraces =
    "LSAN_OPTIONS=$LSAN_OPTIONS:fast_unwind_on_malloc=0 ";

}  // namespace cistern::test

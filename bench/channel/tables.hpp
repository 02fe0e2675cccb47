#pragma once

// Each starts processes of its own, and leaves this one without threads or a GPU context.
namespace cistern::bench {

/// Polling beside iceoryx and a bare cache line, then sleeping beside a bare futex.
void print_host_tables();

/// How soon a survivor learns of a peer's death.
void print_death_table();

/// Kernel to kernel beside a hand-written hand-off, or one line if there is no GPU.
void print_gpu_table();

}  // namespace cistern::bench

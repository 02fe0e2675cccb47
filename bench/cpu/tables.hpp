#pragma once

// Each function measures one table and prints it in Markdown.

namespace cistern::bench {

/// One thread on the real scans, beside PCL.
void print_scan_table();

/// One and two threads on ten million points.
void print_thread_table();

/// The peak memory of the whole process, against the bound that Cistern promises.
void print_memory_table();

}  // namespace cistern::bench

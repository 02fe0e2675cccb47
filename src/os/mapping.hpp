#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "os/handle.hpp"

namespace cistern::os {

enum class PageKind : std::uint8_t {
  Normal,
  Transparent,  ///< Normal pages, laid out so that the system can make huge ones of them.
  Reserved,     ///< Huge pages that the administrator has set aside.
};

std::size_t page_bytes(PageKind kind);

/// Why that many huge pages could not be had, and what the user can do.
std::string huge_pages_advice(std::size_t count);

/// Readable and writable pages. One takes real memory only once it is touched.
class Mapping {
 public:
  /// Maps whole pages of a shared file, or else zeroed ones of its own. Throws `std::system_error`.
  /// `node` is for systems that choose one now; `bind_to_numa_node` must follow all the same.
  Mapping(std::size_t size_bytes, PageKind kind, std::optional<Handle> file,
          std::optional<int> node = std::nullopt);

  void* data() const { return data_; }
  std::size_t size_bytes() const { return size_bytes_; }

  /// Only advice, for the pages that are touched from now on.
  void prefer_huge_pages();

  /// Touches every page of a mapping that is still all zeros. False if the system cannot give them
  /// all, where a plain touch would kill the process.
  bool populate();

  /// Has the system join populated transparent pages into huge ones. Whether all now are.
  bool join_huge_pages();

 private:
  struct Unmap {
    std::size_t size_bytes;
    void operator()(void* start) const noexcept;
  };

  std::unique_ptr<void, Unmap> range_;  // The pages, and whatever was reserved around them.
  void* data_;
  std::size_t size_bytes_;
};

/// Makes a write to these whole pages a fault. Does nothing where the system cannot.
void forbid_writes(void* start, std::size_t size_bytes) noexcept;

}  // namespace cistern::os

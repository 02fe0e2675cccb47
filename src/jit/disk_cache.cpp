#include "jit/disk_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "jit/files.hpp"
#include "os/environment.hpp"
#include "os/output_file.hpp"

namespace cistern::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEnding = ".kernel";
constexpr const char* kLockName = "lock";
constexpr auto kPatience = std::chrono::seconds(120);
constexpr auto kAbandonedAfter = std::chrono::hours(1);

/// An entry is this, the codes, the symbol and the image, and then `seal` of all that.
struct Sizes {
  std::uint64_t codes = 0;
  std::uint64_t symbol_bytes = 0;
};

/// Ties the content to its key and to this layout.
std::string seal(const Digest& key, std::string_view content) {
  return bytes_of(key.then("entry 1").then(content));
}

std::string encode(const Digest& key, const Binary& binary) {
  std::string bytes = bytes_of(Sizes{binary.codes.size(), binary.symbol.size()});
  for (const ParameterCode code : binary.codes) bytes += bytes_of(code);
  bytes += binary.symbol + binary.image;
  return bytes + seal(key, bytes);
}

std::optional<Binary> decode(const Digest& key, std::string_view bytes) {
  if (bytes.size() < sizeof(Sizes) + sizeof(Digest)) return std::nullopt;
  std::string_view rest = bytes.substr(0, bytes.size() - sizeof(Digest));
  if (!bytes.ends_with(seal(key, rest))) return std::nullopt;
  const auto take = [&](auto& value) {
    std::memcpy(&value, rest.data(), sizeof value);
    rest.remove_prefix(sizeof value);
  };
  Sizes sizes;
  take(sizes);
  std::vector<ParameterCode> codes(sizes.codes);
  for (ParameterCode& code : codes) take(code);
  return Binary{std::string(rest.substr(sizes.symbol_bytes)),
                std::string(rest.substr(0, sizes.symbol_bytes)), std::move(codes)};
}

fs::path default_parent() {
  fs::path chosen = os::environment_path("CISTERN_CACHE_DIR");
  if (!chosen.empty()) return chosen;
  const fs::path caches = os::user_cache_folder();
  return caches.empty() ? caches : caches / "cistern";
}

}  // namespace

DiskCache::DiskCache(const fs::path& parent, std::size_t limit_bytes) : limit_bytes_(limit_bytes) {
  if (limit_bytes == 0) return;
  const fs::path place = parent.empty() ? default_parent() : parent;
  if (place.empty()) {
    problem_ = "there is no home folder; set CISTERN_CACHE_DIR";
    return;
  }
  try {
    folder_ = os::private_folder(place, "kernels");
  } catch (const std::runtime_error& error) {
    problem_ = fmt::format("no cache can be kept in {}: {}", place.string(), error.what());
  }
}

fs::path DiskCache::path_of(const Digest& key) const { return folder_ / (key.hex() + kEnding); }

std::optional<Binary> DiskCache::find(const Digest& key) const {
  if (folder_.empty()) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), ignored);
  try {
    return decode(key, read_file(path_of(key)));
  } catch (const IoError&) {
    return std::nullopt;
  }
}

std::optional<std::string> DiskCache::store(const Digest& key, const Binary& binary) const {
  if (folder_.empty()) return problem_;
  const std::string bytes = encode(key, binary);
  if (bytes.size() > limit_bytes_) {
    return fmt::format("a kernel of {} bytes is above disk_limit_bytes", bytes.size());
  }
  try {
    os::private_folder(folder_.parent_path(), "kernels");  // Someone may have removed it.
    os::OutputFile file(path_of(key));
    file.write(bytes);
    file.commit();
    sweep();
  } catch (const std::runtime_error& error) {
    return fmt::format("cannot write to {}: {}", folder_.string(), error.what());
  }
  return std::nullopt;
}

void DiskCache::sweep() const {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t size_bytes;
    fs::path path;
  };
  std::vector<Entry> entries;
  const auto now = fs::file_time_type::clock::now();
  std::error_code gone;  // Other processes sweep too.
  for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
    const auto used = file.last_write_time(gone);
    if (gone || file.path().filename() == kLockName) continue;
    if (file.path().extension() != kEnding) {
      if (now - used > kAbandonedAfter) fs::remove_all(file.path(), gone);
    } else if (const std::uintmax_t size = file.file_size(gone); !gone) {
      entries.push_back({used, size, file.path()});
    }
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::uintmax_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.size_bytes;
    if (total > limit_bytes_) fs::remove(entry.path, gone);
  }
}

std::unique_ptr<os::FileLock> DiskCache::claim(const Digest& key) const {
  if (folder_.empty()) return nullptr;
  return std::make_unique<os::FileLock>(folder_ / kLockName, static_cast<std::uint32_t>(key.low),
                                        kPatience);
}

std::unique_ptr<os::TemporaryFolder> DiskCache::scratch() const {
  try {
    if (!folder_.empty()) return std::make_unique<os::TemporaryFolder>(folder_, "work-");
  } catch (const std::runtime_error&) {
    // The cache is read-only.
  }
  try {
    return std::make_unique<os::TemporaryFolder>(fs::temp_directory_path(), "cistern-");
  } catch (const std::runtime_error& error) {
    throw IoError("compile: there is no folder to work in (", error.what(), "); set TMPDIR");
  }
}

}  // namespace cistern::detail

#pragma once

#include <cstdint>
#include <filesystem>

namespace cistern::io {

/// What a file's name says that it holds.
enum class Named : std::uint8_t {
  Other,
  Headed,      ///< Points under a header that tells the format.
  Raw,         ///< KITTI or nuScenes.
  PointText,   ///< Text under an extension that only points have.
  AnyText,     ///< Text that may as well be notes or a table of something else.
  Unreadable,  ///< Points that must be converted or unpacked first.
};

/// Goes by the extension, in either case.
Named named_as(const std::filesystem::path& path);

}  // namespace cistern::io

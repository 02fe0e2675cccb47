#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cistern::detail {

/// The folder, made if need be, in which this user's channels on this host meet. Throws `IoError`
/// if it cannot be made, or others could write to it.
std::filesystem::path runtime_folder();

/// A channel's name, and its files in the runtime folder.
class ChannelName {
 public:
  /// Throws `InvalidArgument` for a name that breaks the rules.
  explicit ChannelName(std::string_view name);

  /// Nothing unless `file` is named as a roster is.
  static std::optional<ChannelName> of_roster(const std::filesystem::path& file);

  const std::string& text() const { return text_; }
  std::filesystem::path roster() const;
  std::filesystem::path socket(std::size_t seat) const;

  /// For messages: such as "channel 'lidar'".
  std::string label() const { return "channel '" + text_ + "'"; }

 private:
  std::string text_;
  std::filesystem::path stem_;
};

}  // namespace cistern::detail

#include "command.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

namespace cistern::test {
namespace {

namespace fs = std::filesystem;

std::string shell_word(const fs::path& path) {
  std::string word = "'";
  for (const char c : path.string()) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

}  // namespace

Result shell(const TempFolder& folder, const std::string& command) {
  const TempFolder streams;
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  std::string script = "PATH=" + shell_word(programs) + ":\"$PATH\"\n";
  script += "SAMPLE=" + shell_word(fs::absolute("examples/data/street.pcd")) + "\n";
  script += "exec </dev/null >" + shell_word(streams / "out") + " 2>" + shell_word(streams / "err");
  script += "\ncd " + shell_word(folder / ".") + " || exit\n" + command;
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, content_of(streams / "out"),
          content_of(streams / "err")};
}

testing::AssertionResult fails(const Result& result, int status, const std::string& cause) {
  const std::string& line = result.err;
  if (result.status == status && result.out.empty() && line.starts_with("cistern: ") &&
      std::ranges::count(line, '\n') == 1 && line.find(cause) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "status " << result.status << ", output '" << result.out
                                     << "', messages '" << line << "'";
}

}  // namespace cistern::test

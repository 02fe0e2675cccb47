#include "partition/okl/preprocessor.hpp"

#include <algorithm>
#include <set>

#include "jit/files.hpp"
#include "partition/okl/built_ins.hpp"
#include "partition/okl/estimate.hpp"
#include "partition/okl/limits.hpp"
#include "partition/okl/macros.hpp"
#include "partition/okl/parser.hpp"

namespace cistern::detail::okl {
namespace {

namespace fs = std::filesystem;
using Line = std::span<const Token>;

Place start_of(std::string file, int line = 1) {
  return {std::make_shared<const std::string>(std::move(file)), line};
}

std::string spelling_of(Line line) {
  std::string text;
  for (const Token& token : line)
    text.append(token.after_space && !text.empty() ? 1 : 0, ' ') += token.text;
  return text;
}

class Preprocessor {
 public:
  explicit Preprocessor(const KernelSource& source) : source_(source) {}

  Tokens run(std::string_view prelude) {
    read(kPredefinedMacros, start_of("<built in>"));
    fixing_ = true;
    read(prelude, start_of("<runner>"));
    fixing_ = false;
    for (const auto& [name, value] : source_.defines) {
      if (!is_identifier(name) || value.find_first_of("\r\n") != std::string::npos) {
        throw InvalidArgument("okl: the define '", name, "' needs a plain name and one line");
      }
      const Place place = start_of("<define " + name + ">");
      macros_.define(lex((name + ' ').append(value), place), place);
    }
    if (source_.line < 1) throw InvalidArgument("okl: lines count from 1, not ", source_.line);
    const std::string& name = !source_.file.empty() ? source_.file : source_.entry;
    const Place start = start_of(name.empty() ? "<source>" : name, source_.line);
    const std::size_t before = result_.size();
    read(decode_text(source_.text, *start.file), start);
    result_.push_back({.place = result_.size() > before ? result_.back().place : start});
    return std::move(result_);
  }

 private:
  struct Branch {
    Place place;
    bool active = false;
    bool settled = false;  // This or an earlier branch is taken, or all are within one that is not.
    bool last = false;
  };
  using Branches = std::vector<Branch>;

  void read(std::string_view text, const Place& start) {
    const Descent descent(depth_, start);
    text_bytes_ += text.size() + 256;
    if (text_bytes_ > kMostTextBytes)
      refuse(start, "OKL is limited to ", kMostTextBytes >> 20, " MiB, includes and all");
    const Tokens tokens = lex(text, start);
    const auto is_directive = [](const Token& token) { return token.starts_line && token.is("#"); };
    Branches branches;
    for (auto at = tokens.begin(); at != tokens.end();) {
      const bool active = branches.empty() || branches.back().active;
      if (!is_directive(*at)) {
        const auto first = std::exchange(at, std::find_if(at, tokens.end(), is_directive));
        if (active) std::ranges::move(macros_.expand({first, at}), std::back_inserter(result_));
        continue;
      }
      const auto first = at + 1;
      at = std::ranges::find_if(first, tokens.end(), &Token::starts_line);
      if (first == at || choose(*first, {first + 1, at}, branches, active)) continue;
      if (active) obey(*first, {first + 1, at});
    }
    if (!branches.empty()) refuse(branches.back().place, "this #if has no #endif");
  }

  /// False unless the directive is a conditional.
  bool choose(const Token& word, Line line, Branches& branches, bool active) {
    const bool opens = word.is("if") || word.is("ifdef") || word.is("ifndef");
    if (!opens && !word.is("elif") && !word.is("else") && !word.is("endif")) return false;
    if (opens) branches.push_back({.place = word.place, .settled = !active});
    if (branches.empty()) refuse(word.place, "#", word.text, " has no #if");
    if (word.is("endif")) {
      branches.pop_back();
      return true;
    }
    Branch& branch = branches.back();
    if (std::exchange(branch.last, word.is("else")))
      refuse(word.place, "#", word.text, " follows #else");
    branch.active = !branch.settled && holds(word, line);
    branch.settled = branch.settled || branch.active;
    return true;
  }

  bool holds(const Token& word, Line line) {
    if (word.is("else")) return true;
    if (word.is("if") || word.is("elif")) return evaluate(line, word.place) != 0;
    return macros_.defined(name_in(line, word).text) == word.is("ifdef");
  }

  static const Token& name_in(Line line, const Token& word) {
    if (line.empty() || line[0].kind != Token::Kind::Name)
      refuse(word.place, word.text, " needs a name");
    return line[0];
  }

  std::int64_t evaluate(Line line, const Place& place) {
    Tokens tokens;
    for (std::size_t at = 0; at < line.size(); ++at) {
      tokens.push_back(line[at]);
      if (!line[at].is("defined")) continue;
      const bool bracketed = at + 3 < line.size() && line[at + 1].is("(") && line[at + 3].is(")");
      const Token& name = name_in(line.subspan(at + (bracketed ? 2 : 1)), line[at]);
      tokens.back() = {Token::Kind::Number, macros_.defined(name.text) ? "1" : "0", place};
      at += bracketed ? 3 : 1;
    }
    tokens = macros_.expand(tokens);
    for (Token& token : tokens) {
      if (token.is("defined")) refuse(place, "'defined' cannot come from a macro");
      if (token.kind == Token::Kind::Name)
        token = {Token::Kind::Number, token.is("true") ? "1" : "0", place};
    }
    tokens.push_back({.place = place});
    Tree tree;
    const std::optional<std::int64_t> value = value_of(*Parser(tokens, tree).whole_expression());
    if (!value) refuse(place, "'", spelling_of(line), "' is not an integer constant");
    return *value;
  }

  void obey(const Token& word, Line line) {
    if (word.is("define")) {
      macros_.define(line, word.place);
      if (fixing_) macros_.fix(line[0].text);
    } else if (word.is("undef")) {
      macros_.undefine(name_in(line, word));
    } else if (word.is("include")) {
      include(line, word.place);
    } else if (word.is("pragma")) {
      pragma(line, word.place);
    } else if (word.is("error")) {
      refuse(word.place, "#error ", spelling_of(line));
    } else if (!word.is("warning")) {
      refuse(word.place, "the directive #", word.text, " is not supported");
    }
  }

  void pragma(Line line, const Place& place) {
    const std::string word = line.empty() ? "" : line[0].text;
    if (word == "once") {
      std::error_code ignored;
      once_.insert(fs::weakly_canonical(*place.file, ignored));
    } else if (word == "unroll" || word == "nounroll") {
      // A count that names a variable is left to the compiler.
      const Tokens spelled = macros_.expand(line.subspan(1));
      const bool counted =
          !spelled.empty() && std::ranges::count(spelled, Token::Kind::Name, &Token::kind) == 0;
      const std::int64_t count = word == "nounroll" ? 1 : counted ? evaluate(spelled, place) : 0;
      result_.push_back(
          {Token::Kind::Unroll, count > 0 && count < 65535 ? std::to_string(count) : "", place});
    } else {
      refuse(place, "#pragma ", word, " is not supported; only unroll, nounroll and once are");
    }
  }

  void include(Line line, const Place& place) {
    const bool named = !line.empty() && line[0].kind == Token::Kind::Name;
    const std::string spelled = named ? spelling_of(macros_.expand(line)) : spelling_of(line);
    if (spelled.size() < 3 || (spelled.front() != '"' && spelled.front() != '<')) {
      refuse(place, "#include needs \"a file\" or <a file>");
    }
    const std::string name = spelled.substr(1, spelled.size() - 2);
    std::vector<fs::path> folders = source_.include_folders;
    if (const fs::path own(*place.file); spelled.front() == '"' && own.has_parent_path()) {
      folders.insert(folders.begin(), own.parent_path());
    }
    if (fs::path(name).is_absolute()) folders.emplace_back();
    for (const fs::path& folder : folders) {
      std::error_code ignored;
      const fs::path path = folder / name;
      if (!fs::is_regular_file(path, ignored)) continue;
      if (once_.contains(fs::weakly_canonical(path, ignored))) return;
      return read(decode_text(read_file(path), path.string()), start_of(path.string()));
    }
    if (!is_standard_header(name)) refuse(place, "no include folder has ", spelled);
  }

  const KernelSource& source_;
  Macros macros_;
  Tokens result_;
  std::set<fs::path> once_;
  std::size_t text_bytes_ = 0;
  int depth_ = 0;
  bool fixing_ = false;
};

}  // namespace

Tokens preprocess(const KernelSource& source, std::string_view prelude) {
  return Preprocessor(source).run(prelude);
}

}  // namespace cistern::detail::okl

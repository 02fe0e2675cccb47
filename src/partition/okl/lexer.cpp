#include <algorithm>
#include <array>

#include "partition/okl/token.hpp"

namespace cistern::detail::okl {
namespace {

/// Longer ones come first.
constexpr auto kMarks = std::to_array<std::string_view>(
    {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
     "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##", "::"});
constexpr std::string_view kSingleMarks = "+-*/%&|^~!<>=?:;,.()[]{}#@";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool fits_identifier(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

class Lexer {
 public:
  Lexer(std::string_view text, Place start) : place_(std::move(start)) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      const std::size_t end = text[at] == '\\' ? text.find_first_not_of(" \t\r", at + 1) : at;
      if (end != at && end < text.size() && text[end] == '\n') {
        line_ends_.push_back(text_.size());
        at = end;
        continue;
      }
      text_ += text[at];
      if (text[at] == '\n') line_ends_.push_back(text_.size());
    }
  }

  Tokens all() {
    Tokens tokens;
    for (bool starts_line = true;; starts_line = false) {
      const std::size_t before = at_;
      starts_line = skip_space() || starts_line;
      if (at_ == text_.size()) return tokens;
      const std::size_t first = at_;
      const Place place = here();
      const Token::Kind kind = scan();
      tokens.push_back(
          {kind, text_.substr(first, at_ - first), place, starts_line, first != before});
    }
  }

 private:
  std::string_view rest() const { return std::string_view(text_).substr(at_); }

  Place here() const {
    const auto lines = std::ranges::upper_bound(line_ends_, at_) - line_ends_.begin();
    return {place_.file, static_cast<int>(std::min<std::int64_t>(place_.line + lines, INT32_MAX))};
  }

  /// Whether a line has ended.
  bool skip_space() {
    for (bool ended = false;;) {
      if (rest().starts_with("//")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (rest().starts_with("/*")) {
        const std::size_t end = text_.find("*/", at_ + 2);
        if (end == std::string::npos) refuse(here(), "this comment has no end");
        at_ = end + 2;
      } else if (rest().starts_with("\xC2\xA0")) {
        at_ += 2;  // The space of text that was copied from a page.
      } else if (at_ < text_.size() &&
                 std::string_view(" \t\r\n\f\v").find(text_[at_]) != std::string_view::npos) {
        ended = text_[at_++] == '\n' || ended;
      } else {
        return ended;
      }
    }
  }

  Token::Kind scan() {
    const char c = text_[at_];
    if (is_digit(c) || (c == '.' && is_digit(text_[at_ + 1]))) return scan_number();
    if (c == '"' || c == '\'') return scan_quoted(c);
    if (fits_identifier(c)) {
      while (fits_identifier(text_[at_])) ++at_;
      return Token::Kind::Name;
    }
    const auto* mark =
        std::ranges::find_if(kMarks, [&](auto each) { return rest().starts_with(each); });
    at_ += mark != kMarks.end() ? mark->size() : 1;
    return kSingleMarks.find(c) != std::string_view::npos ? Token::Kind::Mark : Token::Kind::Stray;
  }

  Token::Kind scan_number() {
    for (++at_;; ++at_) {
      const char c = text_[at_];
      const bool signs_exponent =
          (c == '+' || c == '-') &&
          std::string_view("eEpP").find(text_[at_ - 1]) != std::string_view::npos;
      if (!fits_identifier(c) && c != '.' && !signs_exponent) return Token::Kind::Number;
    }
  }

  Token::Kind scan_quoted(char quote) {
    for (++at_; at_ < text_.size() && text_[at_] != '\n'; ++at_) {
      if (text_[at_] == '\\' && at_ + 1 < text_.size() && text_[at_ + 1] != '\n') {
        ++at_;
      } else if (text_[at_] == quote) {
        ++at_;
        return Token::Kind::Quoted;
      }
    }
    return Token::Kind::Stray;
  }

  const Place place_;
  std::string text_;
  std::vector<std::size_t> line_ends_;  // Places in `text_`, also of the lines that were joined.
  std::size_t at_ = 0;
};

}  // namespace

Tokens lex(std::string_view text, const Place& start) { return Lexer(text, start).all(); }

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, fits_identifier);
}

}  // namespace cistern::detail::okl

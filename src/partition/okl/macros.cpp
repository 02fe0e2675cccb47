#include "partition/okl/macros.hpp"

#include <algorithm>

#include "partition/okl/limits.hpp"

namespace cistern::detail::okl {
namespace {

constexpr std::string_view kRest = "__VA_ARGS__";

/// Takes the list, with its brackets, off the front of `line`.
std::vector<std::string> read_parameters(std::span<const Token>& line, const Place& place) {
  std::vector<std::string> names;
  std::size_t at = 1;
  for (; at + 1 < line.size() && !line[at].is(")"); at += 2) {
    const bool rest = line[at].is("...");
    if (!rest && line[at].kind != Token::Kind::Name) break;
    names.emplace_back(rest ? kRest : line[at].text);
    if (rest || !line[at + 1].is(",")) {
      ++at;
      break;
    }
  }
  if (at >= line.size() || !line[at].is(")")) {
    refuse(place, "a macro's parameters are names between commas, in brackets");
  }
  line = line.subspan(at + 1);
  return names;
}

Token stringify(const Tokens& tokens, const Place& place) {
  std::string text = "\"";
  for (const Token& token : tokens) {
    if (token.after_space && text.size() > 1) text += ' ';
    for (const char c : token.text) text.append(c == '"' || c == '\\' ? 1 : 0, '\\') += c;
  }
  return {Token::Kind::Quoted, text + '"', place};
}

Token paste(const Token& left, const Token& right) {
  const Tokens joined = lex(left.text + right.text, left.place);
  if (joined.size() != 1) {
    refuse(left.place, "joining '", left.text, "' and '", right.text, "' gives no single token");
  }
  return joined.front();
}

}  // namespace

void Macros::define(std::span<const Token> line, const Place& place) {
  if (line.empty() || line[0].kind != Token::Kind::Name) refuse(place, "#define needs a name");
  const Token& name = line[0];
  line = line.subspan(1);
  Macro macro;
  if (!line.empty() && line[0].is("(") && !line[0].after_space) {
    macro.parameters = read_parameters(line, place);
  }
  macro.body.assign(line.begin(), line.end());
  if (!line.empty() && (line.front().is("##") || line.back().is("##"))) {
    refuse(place, "## needs a token on each side");
  }
  const auto known = macros_.find(name.text);
  if (known != macros_.end() && known->second.parameters == macro.parameters &&
      std::ranges::equal(known->second.body, macro.body, {}, &Token::text, &Token::text)) {
    return;
  }
  undefine(name);
  macros_.emplace(name.text, std::move(macro));
}

void Macros::undefine(const Token& name) {
  if (const auto gone = macros_.extract(name.text); gone && gone.mapped().fixed) {
    refuse(name.place, "the runner defines ", name.text, "; use another name");
  }
}

void Macros::spend(std::size_t tokens, const Place& place) {
  spent_ += tokens;
  if (spent_ > kMostTokens) refuse(place, "the macros expand to over ", kMostTokens, " tokens");
}

std::optional<Token> Macros::next(Pending& pending) {
  while (!pending.empty()) {
    Token token = std::move(pending.back());
    pending.pop_back();
    const auto macro = macros_.find(token.text);
    if (token.kind == Token::Kind::End) {
      macro->second.expanding = false;
      continue;
    }
    token.inert = token.inert || (macro != macros_.end() && macro->second.expanding);
    return token;
  }
  return std::nullopt;
}

Tokens Macros::expand(std::span<const Token> tokens) {
  if (tokens.empty()) return {};
  const Descent descent(depth_, tokens.front().place);
  Tokens result;
  Pending pending(tokens.rbegin(), tokens.rend());
  while (std::optional<Token> token = next(pending)) {
    spend(1 + token->text.size() / 16, token->place);
    const auto found = token->inert ? macros_.end() : macros_.find(token->text);
    const auto arguments =
        found != macros_.end() ? read_arguments(*token, found->second, pending) : std::nullopt;
    if (!arguments) {
      result.push_back(std::move(*token));
      continue;
    }
    Tokens body = substitute(*token, found->second, *arguments);
    found->second.expanding = true;
    pending.push_back({Token::Kind::End, token->text});
    std::move(body.rbegin(), body.rend(), std::back_inserter(pending));
  }
  return result;
}

/// Nothing if the macro needs brackets, and none follow.
std::optional<std::vector<Tokens>> Macros::read_arguments(const Token& name, const Macro& macro,
                                                          Pending& pending) {
  if (!macro.parameters) return std::vector<Tokens>();
  std::optional<Token> token = next(pending);
  if (!token || !token->is("(")) {
    if (token) pending.push_back(std::move(*token));
    return std::nullopt;
  }
  const std::size_t wanted = macro.parameters->size();
  const bool variadic = wanted != 0 && macro.parameters->back() == kRest;
  std::vector<Tokens> arguments(1);
  for (int depth = 0; (token = next(pending)) && (depth > 0 || !token->is(")"));) {
    spend(1, name.place);
    depth += token->is("(") ? 1 : token->is(")") ? -1 : 0;
    if (depth == 0 && token->is(",") && !(variadic && arguments.size() == wanted)) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(std::move(*token));
    }
  }
  if (!token)
    refuse(name.place, "the arguments of ", name.text,
           " have no ')' before the next directive or the end");
  if (wanted == 0 && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
  if (variadic && arguments.size() + 1 == wanted) arguments.emplace_back();
  if (arguments.size() != wanted) {
    refuse(name.place, "the macro ", name.text, " takes ", wanted, " arguments, not ",
           arguments.size());
  }
  return arguments;
}

Tokens Macros::substitute(const Token& name, const Macro& macro,
                          const std::vector<Tokens>& arguments) {
  const Tokens& body = macro.body;
  const auto argument_at = [&](std::size_t at) -> const Tokens* {
    if (!macro.parameters || at >= body.size()) return nullptr;
    const auto found = std::ranges::find(*macro.parameters, body[at].text);
    return found != macro.parameters->end() ? &arguments[found - macro.parameters->begin()]
                                            : nullptr;
  };
  Tokens result;
  bool left_is_there = false;  // An empty argument leaves nothing to paste to.
  for (std::size_t at = 0; at < body.size(); ++at) {
    const bool pastes = body[at].is("##");
    if (pastes) ++at;
    Tokens part = {body[at]};
    part[0].place = name.place;
    if (const Tokens* quoted = body[at].is("#") ? argument_at(at + 1) : nullptr) {
      part[0] = stringify(*quoted, name.place);
      ++at;
    } else if (const Tokens* argument = argument_at(at)) {
      const bool raw = pastes || (at + 1 < body.size() && body[at + 1].is("##"));
      part = raw ? *argument : expand(*argument);
    }
    for (const Token& token : part) spend(1 + token.text.size() / 16, name.place);
    const bool joins = pastes && left_is_there && !part.empty();
    if (joins) result.back() = paste(result.back(), part.front());
    left_is_there = !part.empty() || (pastes && left_is_there);
    result.insert(result.end(), part.begin() + (joins ? 1 : 0), part.end());
  }
  return result;
}

}  // namespace cistern::detail::okl

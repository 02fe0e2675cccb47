#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cistern/core/error.hpp"

namespace cistern::detail::okl {

struct Place {
  std::shared_ptr<const std::string> file;
  int line = 1;
};

template <class... Parts>
[[noreturn]] void refuse(const Place& place, const Parts&... why) {
  throw CompileError(*place.file, ":", place.line, ": error: ", why...);
}

struct Token {
  enum class Kind : std::uint8_t {
    Name,
    Number,
    Quoted,
    Mark,
    Stray,   ///< No part of the language, which matters only if it reaches the parser.
    Unroll,  ///< `#pragma unroll`, with the count as its text, or none.
    End,
  };

  bool is(std::string_view spelling) const { return kind != Kind::Unroll && text == spelling; }

  Kind kind = Kind::End;
  std::string text;
  Place place;
  bool starts_line = false;
  bool after_space = false;
  bool inert = false;  ///< The name of a macro within its own expansion.
};

using Tokens = std::vector<Token>;

/// Joins continued lines and drops comments. `text` begins at `start`.
Tokens lex(std::string_view text, const Place& start);

bool is_identifier(std::string_view text);

}  // namespace cistern::detail::okl

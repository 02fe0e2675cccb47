#include "points/io/column_names.hpp"

#include <string>

#include "points/io/text.hpp"

namespace cistern::io {
namespace {

bool is_unit(std::string_view word) {
  return is_among(word,
                  {"m", "mm", "cm", "km", "ft", "meter", "meters", "metre", "metres", "feet"});
}

/// Words that add nothing to the name of a coordinate.
bool is_filler(std::string_view word) {
  return is_unit(word) || is_among(word, {"pos", "position", "point", "coord", "coords",
                                          "coordinate", "koordinate", "utm", "xyz", "field"});
}

/// A name in lower case, less punctuation, units and fillers: "x" for "Position X [m]".
std::string bare_name(std::string_view name) {
  std::string words = lowercase(name.substr(0, name.find_first_of("[(", 1)));
  for (char& c : words) {
    if ((c < 'a' || c > 'z') && (c < '0' || c > '9') && static_cast<unsigned char>(c) < 0x80)
      c = ' ';
  }
  std::string bare;
  for (const std::string& word : split_words(words)) {
    if (!is_filler(word)) bare += word;
  }
  return bare;
}

/// How surely a name means an axis, with 0 for not at all. A scanner's "elevation" beside "z" is an
/// angle.
int rank_as(std::size_t axis, std::string_view name) {
  constexpr std::string_view kNames[3][3] = {
      {"x points0", "easting east rechtswert ost est este", "e"},
      {"y points1", "northing north hochwert nord norte", "n"},
      {"z points2", "elevation elev height altitude alt up cota altura hoehe h\xC3\xB6he h\xF6he",
       "h u"}};
  for (int rank = 0; rank < 3; ++rank) {
    for (std::string_view names = kNames[axis][rank]; !names.empty();) {
      if (next_word(names) == name) return 3 - rank;
    }
  }
  return 0;
}

bool names_axis(const std::string& name) {
  return rank_as(0, name) + rank_as(1, name) + rank_as(2, name) > 0;
}

/// Whether the words so far lead up to the names, as in "The columns are x y z".
bool ends_lead_in(const std::vector<std::string>& words) {
  return is_among(words.back(),
                  {"are", "is", "as", "in", "of", "with", "columns", "fields", "format"}) &&
         std::ranges::none_of(words, names_axis);
}

/// Between spaces, a unit in brackets is part of the name before it.
std::vector<std::string> split_names(std::string_view line, char separator) {
  std::vector<std::string> names;
  for (const std::string_view field : split_fields(line, separator)) {
    const bool bracketed = field.starts_with('[') || field.starts_with('(');
    if (separator == ' ' && bracketed && !names.empty()) continue;
    names.push_back(bare_name(field));
    if (separator == ' ' && ends_lead_in(names)) names.clear();
  }
  return names;
}

std::optional<std::size_t> find_axis(std::size_t axis, const std::vector<std::string>& names) {
  const auto rank = [&](const std::string& name) { return rank_as(axis, name); };
  const auto best = std::ranges::max_element(names, {}, rank);
  if (best == names.end() || rank(*best) == 0 || std::ranges::count(names, rank(*best), rank) > 1) {
    return std::nullopt;
  }
  return best - names.begin();
}

bool is_well_known(const std::string& name) {
  return names_axis(name) ||
         is_among(name, {"lat", "latitude", "lon", "long", "longitude", "breite", "id", "index",
                         "t", "time", "timestamp", "intensity", "range", "distance", "azimuth"});
}

/// Such as px, py and pz.
bool has_axis_triple(const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](std::string name) {
    const std::size_t at = name.find('x');
    if (at == std::string::npos) return false;
    name[at] = 'y';
    return std::ranges::count(names, name) > 0;
  });
}

/// Renames three columns such as pz, py and px, which differ in nothing else, to z, y and x.
void strip_common_part(std::vector<std::string>& names) {
  if (names.size() != 3) return;
  for (std::size_t at = names[0].find_first_of("xyz"); at != std::string::npos;
       at = names[0].find_first_of("xyz", at + 1)) {
    const auto alike = [&](std::string name) {
      if (name.size() != names[0].size() || name[at] == names[0][at]) return false;
      name[at] = names[0][at];
      return name == names[0];
    };
    if (!alike(names[1]) || !alike(names[2])) continue;
    for (std::string& name : names) name = name.substr(at, 1);
    return;
  }
}

/// Whether a column that holds fractions is often named so.
bool names_measure(const std::string& name) {
  return is_well_known(name) || name.find("time") != std::string::npos ||
         is_among(name, {"stamp", "i", "r", "red", "nx", "normalx", "reflectance", "curvature"});
}

}  // namespace

std::optional<ColumnNames> parse_column_names(std::string_view line) {
  for (const char separator : kSeparators) {
    std::vector<std::string> names = split_names(line, separator);
    strip_common_part(names);
    const auto x = find_axis(0, names), y = find_axis(1, names), z = find_axis(2, names);
    if (!x || !y || !z) continue;
    const Fields fields = split_fields(line, separator);
    const std::size_t empty = fields.size() - count_filled(fields);
    return ColumnNames{{*x, *y, *z},
                       names.size() - empty,
                       names.size(),
                       separator,
                       separator == ' ' && !names_measure(names[0])};
  }
  return std::nullopt;
}

bool names_other_columns(std::string_view line, char separator, std::size_t columns) {
  const std::vector<std::string> names = split_names(line, separator);
  if (std::ranges::count_if(names, is_well_known) >= 2) return true;
  if (columns == 3) {
    const auto misplaced = [&](std::size_t i) {
      return names_axis(names[i]) && rank_as(i, names[i]) == 0;
    };
    return separator != ' ' && names.size() == 3 && std::ranges::any_of(kFirstColumns, misplaced);
  }
  if (separator != ' ') return count_filled(split_fields(line, separator)) >= columns;
  // A title may happen to have a word for each column.
  return has_axis_triple(names) ||
         (names.size() == columns && std::ranges::any_of(names, is_well_known));
}

bool is_units_row(std::string_view line, char separator) {
  if (line.find_first_of("0123456789") != std::string_view::npos) return false;
  const auto is_length = [](std::string_view field) {
    const std::size_t start = std::min(field.find_first_not_of("[("), field.size());
    return is_unit(lowercase(field.substr(start, field.find_first_of("])") - start)));
  };
  const bool rule = line.find_first_not_of("-=_+: |;,\t\r") == std::string_view::npos;
  return rule || std::ranges::any_of(split_fields(line, separator), is_length);
}

}  // namespace cistern::io

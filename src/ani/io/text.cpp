#include "ani/io/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "ani/io/bytes.h"
#include "ani/io/failure.h"
#include "ani/io/limits.h"

namespace ani::io {
namespace {

std::string trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(blank);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(blank) - first + 1));
}

// Quotes text for a message, and points out characters that only look right, such as a no-break space.
std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  const bool ascii = std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; });
  return join("'", text.substr(0, longest), text.size() > longest ? "...'" : "'",
              ascii ? "" : " (which has a character that is not ASCII; retype it)");
}

}  // namespace

std::vector<std::string> read_lines(const std::string& path) {
  const Bytes bytes = Bytes::of_file(path);
  bytes.require_at_most(limits::text_bytes);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const bool marked = bytes.slice(0, byte_order_mark.size()) == byte_order_mark;
  const std::string text = bytes.slice(marked ? byte_order_mark.size() : 0, bytes.size());
  if (text.find('\0') != std::string::npos) fail("it is UTF-16 or binary; save it as UTF-8 text");

  std::vector<std::string> lines;
  for (std::string& line : split(text, "\r\n"))
    if (!line.empty() && line[0] != '#') lines.push_back(std::move(line));
  if (lines.empty()) fail("it is empty; copy or download it again");
  return lines;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
    pieces.push_back(trim(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return pieces;
}

double to_number(std::string_view text) {
  // from_chars ignores the locale, but takes neither a plus sign nor Fortran's D exponent.
  std::string plain(text.substr(text.size() > 1 && text[0] == '+' && text[1] != '-' ? 1 : 0));
  std::replace_if(
      plain.begin(), plain.end(), [](char c) { return c == 'd' || c == 'D'; }, 'e');
  double value = 0;
  const char* end = plain.data() + plain.size();
  const auto result = std::from_chars(plain.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value))
    fail(quote(text), " is not a finite number",
         text.find(',') == std::string_view::npos ? "" : "; write a decimal point, not a comma");
  return value;
}

int to_count(std::string_view text, int limit) {
  const double value = to_number(text);
  if (value < 1 || value > limit || value != std::floor(value))
    fail(quote(text), " is not a whole number from 1 to the limit of ", limit);
  return static_cast<int>(value);
}

Settings::Settings(const std::vector<std::string>& statements) {
  for (const std::string& commented : statements) {
    const std::string statement = split(commented, "#").front();
    if (statement.empty()) continue;
    const std::vector<std::string> sides = split(statement, "=");
    if (sides.size() != 2) fail(quote(statement), " is not of the form 'name = value'");
    if (std::any_of(sides[0].begin(), sides[0].end(), [](unsigned char c) { return c >= 0x80; }))
      fail(quote(sides[0]), " is not a name");
    if (!values_.emplace(sides[0], sides[1]).second) fail(quote(sides[0]), " is given twice; keep one");
  }
}

const std::string& Settings::text(const std::string& key) const {
  const auto found = values_.find(key);
  if (found == values_.end()) fail(key, " is missing; is the file complete?");
  return found->second;
}

double Settings::number(const std::string& key) const {
  const std::vector<std::string> items = text(key).rfind('[', 0) == 0 ? list(key) : std::vector{text(key)};
  if (items.size() != 1) fail(key, " has ", items.size(), " values; only one is supported");
  return within(key, [&] { return to_number(items[0]); });
}

int Settings::count(const std::string& key, int limit) const {
  const std::string& value = text(key);
  return within(key, [&] { return to_count(value, limit); });
}

std::vector<std::string> Settings::list(const std::string& key) const {
  const std::string& value = text(key);
  if (value.size() < 2 || value.front() != '[' || value.back() != ']')
    fail(key, ": ", quote(value), " is not a list on one line, as in [a, b]; is the file complete?");
  std::vector<std::string> items = split(std::string_view(value).substr(1, value.size() - 2), ",");
  if (items.back().empty()) items.pop_back();  // a trailing comma
  return items;
}

std::vector<float> Settings::floats(const std::string& key) const {
  std::vector<float> values;
  for (const std::string& item : list(key))
    values.push_back(static_cast<float>(within(key, [&] { return to_number(item); })));
  return values;
}

}  // namespace ani::io

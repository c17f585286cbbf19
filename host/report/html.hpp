// Pieces of a page that stands alone, with no script and no other file.
#pragma once

#include <fmt/core.h>

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>

namespace facewright::report {

/// Users' text, safe within an element or a quoted attribute.
std::string html_text(std::string_view text);

/// The address of a file that is kept in the page itself.
std::string data_url(std::string_view media_type, std::string_view bytes);

/// Markup. Any string that becomes one is escaped, so tags can come only from the literal that is given to html().
class Html {
 public:
  Html() = default;
  template <std::convertible_to<std::string_view> Text>
  Html(const Text& text) : markup_(html_text(text)) {}

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  bool empty() const { return markup_.empty(); }
  const std::string& markup() const { return markup_; }

 private:
  friend class Markup;
  std::string markup_;
};

/// The working of html().
class Markup {
 public:
  template <class T>
  static constexpr bool is_number = std::is_arithmetic_v<T> && !std::same_as<T, char>;

  template <class T>
  static decltype(auto) safe(const T& argument) {
    if constexpr (is_number<T>) {
      return argument;
    } else if constexpr (std::same_as<T, Html>) {
      return argument.markup();
    } else {
      return html_text(argument);
    }
  }

  template <class... Args>
  using Pattern = fmt::format_string<std::conditional_t<is_number<Args>, Args, std::string>...>;

  template <class... Args>
  static Html fill(Pattern<Args...> pattern, const Args&... arguments) {
    Html filled;
    filled.markup_ = fmt::vformat(pattern, fmt::make_format_args(safe(arguments)...));
    return filled;
  }
};

/// Like fmt::format, with a pattern that is markup and is known when compiling. Strings among the arguments are
/// escaped.
template <class... Args>
Html html(Markup::Pattern<Args...> pattern, const Args&... arguments) {
  return Markup::fill<Args...>(pattern, arguments...);
}

}  // namespace facewright::report

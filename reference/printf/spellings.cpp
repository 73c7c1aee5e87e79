// The conversion of one value. The C library supplies only the decimal digits of floats.
#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdio>

#include "reference/printf/format.hpp"

namespace ref::printing {
namespace {

using Texts = std::vector<std::string>;

char style_of(const Conversion& conversion) {
  return static_cast<char>(std::tolower(conversion.specifier));
}

std::string sign_of(const Conversion& conversion, bool is_negative) {
  if (is_negative) return "-";
  if (conversion.has('+')) return "+";
  return conversion.has(' ') ? " " : "";
}

/// Zeros go between `prefix`, which is the sign and the base, and `digits`.
std::string field(const Conversion& conversion, const std::string& prefix,
                  const std::string& digits, bool may_pad_with_zeros) {
  std::string text = prefix + digits;
  const std::size_t room = conversion.width - std::min(conversion.width, text.size());
  if (conversion.has('-')) {
    text.append(room, ' ');
  } else if (conversion.has('0') && may_pad_with_zeros) {
    text.insert(prefix.size(), room, '0');
  } else {
    text.insert(0, room, ' ');
  }
  if (std::isupper(conversion.specifier) != 0) {
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::toupper(c); });
  }
  return text;
}

/// None for zero, unless `min_count` asks for them.
std::string digits_of(Bits value, int base, std::size_t min_count) {
  std::array<char, 64> buffer{};
  char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, base).ptr;
  const std::string digits(buffer.data(), value == 0 ? buffer.data() : end);
  return std::string(min_count - std::min(min_count, digits.size()), '0') + digits;
}

std::string integer_text(const Conversion& conversion, Scalar type, Bits bits) {
  const Wide value = integer_type(type.bits, conversion.is_signed()).wrap(bits);
  const char style = style_of(conversion);
  const int base = style == 'o' ? 8 : style == 'x' ? 16 : 10;
  std::string digits = digits_of(static_cast<Bits>(value < 0 ? -value : value), base,
                                 conversion.precision < 0 ? 1 : conversion.precision);
  std::string prefix = conversion.is_signed() ? sign_of(conversion, value < 0) : "";
  if (conversion.has('#') && style == 'o' && !digits.starts_with('0')) digits.insert(0, 1, '0');
  if (conversion.has('#') && style == 'x' && value != 0) prefix = "0x";
  return field(conversion, prefix, digits, conversion.precision < 0);
}

/// In the style f or e, always with a decimal point.
std::string decimal(char style, int precision, long double magnitude) {
  std::array<char, 512> buffer{};
  std::snprintf(buffer.data(), buffer.size(), style == 'f' ? "%#.*Lf" : "%#.*Le", precision,
                magnitude);
  return buffer.data();
}

std::string decimal_text(const Conversion& conversion, long double magnitude) {
  const char style = style_of(conversion);
  int precision = conversion.precision < 0 ? 6 : conversion.precision;
  std::string text;
  if (style == 'g') {
    precision = std::max(precision, 1);
    text = decimal('e', precision - 1, magnitude);
    const int exponent = std::stoi(text.substr(text.find('e') + 1));
    if (precision > exponent && exponent >= -4) {
      text = decimal('f', precision - 1 - exponent, magnitude);
    }
  } else {
    text = decimal(style, precision, magnitude);
  }
  if (conversion.has('#')) return text;
  std::size_t end = std::min(text.find('e'), text.size());
  while (style == 'g' && text[end - 1] == '0')
    text.erase(--end, 1);
  if (text[end - 1] == '.') text.erase(end - 1, 1);
  return text;
}

/// The specification does not say which way a tie goes, so values a hair to each side count too.
Texts decimal_texts(const Conversion& conversion, long double magnitude) {
  if (magnitude == 0) return {decimal_text(conversion, 0)};
  return {decimal_text(conversion, magnitude),
          decimal_text(conversion, std::nextafter(magnitude, 0.0L)),
          decimal_text(conversion, std::nextafter(magnitude, HUGE_VALL))};
}

/// Adds the forms of `magnitude` that are exact with `places` digits after the point. The digit
/// before it may hold one to four bits.
void add_hexadecimals(Texts& texts, const Conversion& conversion, long double magnitude,
                      int places) {
  for (int shift = 0; shift < 4; ++shift) {
    const int exponent = magnitude == 0 ? 0 : std::ilogb(magnitude) - shift;
    long double rest = std::ldexp(magnitude, -exponent);
    std::string text;
    for (int place = 0; place <= places; ++place) {
      const int digit = static_cast<int>(rest);
      text += "0123456789abcdef"[digit];
      rest = (rest - digit) * 16;
    }
    if (rest != 0) continue;
    if (places > 0 || conversion.has('#')) text.insert(1, 1, '.');
    texts.push_back(text + (exponent < 0 ? "p" : "p+") + std::to_string(exponent));
  }
}

Texts hexadecimal_texts(const Conversion& conversion, long double magnitude) {
  Texts texts;
  const int places = conversion.precision;
  if (places < 0) {
    for (int enough = 0; enough <= 16; ++enough)
      add_hexadecimals(texts, conversion, magnitude, enough);
    std::stable_partition(texts.begin(), texts.end(),
                          [](const std::string& text) { return text[0] == '1'; });
    return texts;
  }
  for (int shift = 0; shift < 4; ++shift) {
    const int last_place = magnitude == 0 ? 0 : std::ilogb(magnitude) - shift - 4 * places;
    const long double units = std::ldexp(magnitude, -last_place);
    for (const long double rounded : {std::nearbyint(units), std::round(units)}) {
      Texts forms;
      add_hexadecimals(forms, conversion, std::ldexp(rounded, last_place), places);
      // A form with more bits before the point than were kept would show a wrong last digit.
      const int least_exponent = last_place + 4 * places;
      std::ranges::copy_if(forms, std::back_inserter(texts), [&](const std::string& form) {
        return magnitude == 0 || std::stoi(form.substr(form.find('p') + 1)) >= least_exponent;
      });
    }
  }
  return texts;
}

}  // namespace

std::vector<std::string> spellings(const Conversion& conversion, Scalar type, Bits value,
                                   std::string_view nan_suffix) {
  if (conversion.specifier == 'c') {
    return {field(conversion, "", std::string(1, static_cast<char>(value)), false)};
  }
  if (!conversion.is_floating()) return {integer_text(conversion, type, value)};

  const double number = to_double(type, value);
  const std::string sign = sign_of(conversion, std::signbit(number));
  if (std::isinf(number)) {
    return {field(conversion, sign, "inf", false), field(conversion, sign, "infinity", false)};
  }
  if (std::isnan(number)) {
    // A NaN's sign need not survive its promotion.
    Texts texts;
    for (const bool is_negative : {false, true}) {
      std::string text = field(conversion, sign_of(conversion, is_negative),
                               "nan" + std::string(nan_suffix.size(), '?'), false);
      if (!nan_suffix.empty()) text.replace(text.find('?'), nan_suffix.size(), nan_suffix);
      texts.push_back(text);
    }
    return texts;
  }
  const bool is_hexadecimal = style_of(conversion) == 'a';
  Texts texts = is_hexadecimal ? hexadecimal_texts(conversion, std::abs(number))
                               : decimal_texts(conversion, std::abs(number));
  for (std::string& text : texts)
    text = field(conversion, is_hexadecimal ? sign + "0x" : sign, text, true);
  return texts;
}

bool has_definite_digits(const Conversion& conversion, Scalar type, Bits value) {
  if (!conversion.is_floating()) return true;
  const double magnitude = std::abs(to_double(type, value));
  if (!std::isfinite(magnitude)) return true;
  if (style_of(conversion) == 'a') return !type.is_subnormal(value);
  std::string digits = decimal_text(conversion, magnitude);
  digits.erase(std::min(digits.find('e'), digits.size()));
  std::erase(digits, '.');
  digits.erase(0, digits.find_first_not_of('0'));
  return digits.size() <= 17;
}

}  // namespace ref::printing

/* double_digits.cc - The only C++: C's printf and strtod are far slower and follow the locale. */
#include "base/double_digits.h"

#include <charconv>

char *double_digits_write(char *out, char *limit, double number) {
    return std::to_chars(out, limit, number, std::chars_format::scientific).ptr;
}

bool double_digits_read(const char *start, const char *end, double *out) {
    return std::from_chars(start, end, *out).ec == std::errc();
}

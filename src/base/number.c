/* number.c - Numbers to and from text. Output is built eight digits at a time in one register.
 * Doubles of everyday size are converted here, exactly; the others go to double_digits.cc. */
#include "base/number.h"

#include <float.h>
#include <math.h>

#include "base/bytes.h"
#include "base/double_digits.h"
#include "base/text.h"

enum {
    GROUP_DIGITS = 8,
    GROUP_LIMIT = 100000000,
    LARGEST_EXACT_POWER = 22, /* Of ten, in a double. */
};

#define ASCII_ZEROS UINT64_C(0x3030303030303030)
#define LARGEST_EXACT_INTEGER (INT64_C(1) << 53)
#define EXPONENT_LIMIT (INT64_C(1) << 50)

const int64_t powers_of_ten[INT64_SAFE_DIGITS + 1] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
};

static bool take_letter(slice *text, char upper) {
    if (text->size == 0 || to_upper(text->data[0]) != upper) return false;
    *text = slice_skip(*text, 1);
    return true;
}

/* Returns whether the sign is a minus. */
static bool take_sign(slice *text) {
    return !take_letter(text, '+') && take_letter(text, '-');
}

static slice take_digits(slice *text) {
    slice digits = {text->data, 0};
    while (digits.size < text->size && is_digit(text->data[digits.size])) digits.size++;
    if (digits.size) *text = slice_skip(*text, digits.size);
    return digits;
}

static slice without_leading_zeros(slice digits) {
    while (digits.size && digits.data[0] == '0') digits = slice_skip(digits, 1);
    return digits;
}

static uint64_t accumulate_digits(uint64_t number, slice digits) {
    for (size_t i = 0; i < digits.size; i++)
        number = number * 10 + (uint64_t)(digits.data[i] - '0');
    return number;
}

bool parse_int64(slice text, int64_t *out) {
    bool is_negative = take_sign(&text);
    slice digits = take_digits(&text);
    if (digits.size == 0 || text.size) return false;
    digits = without_leading_zeros(digits);
    if (digits.size > INT64_SAFE_DIGITS + 1) return false;
    uint64_t magnitude = accumulate_digits(0, digits);
    if (magnitude > (uint64_t)INT64_MAX + is_negative) return false;
    *out = (int64_t)(is_negative ? -magnitude : magnitude);
    return true;
}

static bool take_exponent(slice *text, int64_t *out) {
    bool is_negative = take_sign(text);
    slice digits = take_digits(text);
    int64_t exponent = 0;
    for (size_t i = 0; i < digits.size && exponent < EXPONENT_LIMIT; i++)
        exponent = exponent * 10 + (digits.data[i] - '0');
    *out = is_negative ? -exponent : exponent;
    return digits.size > 0;
}

bool parse_numeral(slice text, numeral *out) {
    *out = (numeral){.is_negative = take_sign(&text), .fraction = {"", 0}};
    slice whole = take_digits(&text);
    out->whole = without_leading_zeros(whole);
    if (take_letter(&text, '.')) out->fraction = take_digits(&text);
    if (whole.size + out->fraction.size == 0) return false;
    if (take_letter(&text, 'E') && !take_exponent(&text, &out->exponent)) return false;
    return text.size == 0;
}

bool numeral_digits(const numeral *n, int64_t *out) {
    if (n->whole.size + n->fraction.size > INT64_SAFE_DIGITS) return false;
    *out = (int64_t)accumulate_digits(accumulate_digits(0, n->whole), n->fraction);
    return true;
}

/* Both operands are exact, so the one rounding is the right one (Clinger, 1990). */
bool double_from_digits(int64_t digits, int64_t exponent, double *out) {
    static const double powers[LARGEST_EXACT_POWER + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
    };
    if (int64_magnitude(digits) > LARGEST_EXACT_INTEGER) return false;
    if (int64_magnitude(exponent) > LARGEST_EXACT_POWER) return false;
    *out = exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
    return true;
}

static bool is_below_one(const numeral *n) {
    if (n->whole.size) return (int64_t)n->whole.size + n->exponent <= 0;
    return n->exponent <= (int64_t)(n->fraction.size - without_leading_zeros(n->fraction).size);
}

static bool parse_unsigned_double(slice text, double *out) {
    if (text.size == 0 || !(is_digit(text.data[0]) || text.data[0] == '.')) {
        bool is_nan = slice_equal(text, slice_of("NaN"));
        *out = is_nan ? NAN : INFINITY;
        return is_nan || slice_equal(text, slice_of("Infinity"));
    }
    char suffix = to_upper(text.data[text.size - 1]);
    if (suffix == 'D' || suffix == 'F') text.size--;

    numeral n;
    int64_t digits;
    if (!parse_numeral(text, &n)) return false;
    int64_t exponent = n.exponent - (int64_t)n.fraction.size;
    if (numeral_digits(&n, &digits) && double_from_digits(digits, exponent, out)) return true;
    if (!double_digits_read(text.data, text.data + text.size, out))
        *out = is_below_one(&n) ? 0.0 : INFINITY;
    return true;
}

bool parse_double(slice text, double *out) {
    text = text_trim(text);
    bool is_negative = take_sign(&text);
    double magnitude;
    if (!parse_unsigned_double(text, &magnitude)) return false;
    *out = is_negative ? -magnitude : magnitude;
    return true;
}

/* The eight digits of a number below GROUP_LIMIT, one in each byte, the first in the highest. Each
 * step halves every lane at once; its multiplication and shift divide by 100, then by 10. */
static ALWAYS_INLINE uint64_t spread_digits(uint64_t group) {
    uint64_t fours = (group / 10000) << 32 | group % 10000;
    uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    uint64_t pairs = hundreds << 16 | (fours - 100 * hundreds);
    uint64_t tens = (pairs * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens << 8 | (pairs - 10 * tens);
}

static ALWAYS_INLINE char *write_group(char *out, uint64_t group) {
    store_be64(out, spread_digits(group) | ASCII_ZEROS);
    return out + GROUP_DIGITS;
}

/* Leaves out zeros at the start, but writes at least one digit. */
static ALWAYS_INLINE char *write_leading_group(char *out, uint64_t group) {
    uint64_t digits = spread_digits(group);
    int zero_count = __builtin_clzll(digits | 1) / 8;
    store_be64(out, (digits | ASCII_ZEROS) << 8 * zero_count);
    return out + GROUP_DIGITS - zero_count;
}

/* Leaves out zeros at the end, but writes at least one digit. */
static ALWAYS_INLINE char *write_trailing_group(char *out, uint64_t group) {
    uint64_t digits = spread_digits(group);
    int zero_count = __builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    store_be64(out, digits | ASCII_ZEROS);
    return out + GROUP_DIGITS - zero_count;
}

char *write_int64(char *out, int64_t number) {
    *out = '-';
    out += number < 0;
    uint64_t magnitude = int64_magnitude(number);
    if (magnitude < GROUP_LIMIT) return write_leading_group(out, magnitude);
    uint64_t high = magnitude / GROUP_LIMIT;
    if (high < GROUP_LIMIT)
        out = write_leading_group(out, high);
    else
        out = write_group(write_leading_group(out, high / GROUP_LIMIT), high % GROUP_LIMIT);
    return write_group(out, magnitude % GROUP_LIMIT);
}

static char *write_text(char *out, slice text) {
    memcpy(out, text.data, text.size);
    return out + text.size;
}

/* 1.0E7, 9.9E-4 */
static NEVER_INLINE char *write_scientific(char *out, double magnitude) {
    if (isinf(magnitude)) return write_text(out, slice_of("Infinity"));
    if (magnitude == DBL_TRUE_MIN) return write_text(out, slice_of("4.9E-324")); /* Not 5.0. */

    char text[NUMBER_TEXT_BYTES];
    const char *end = double_digits_write(text, text + sizeof text, magnitude);
    const char *mark = end - 1;
    while (*mark != 'e') mark--;
    slice rest = slice_between(mark + 1, end);
    int64_t exponent;
    take_exponent(&rest, &exponent);
    out = write_text(out, slice_between(text, mark));
    if (mark == text + 1) out = write_text(out, slice_of(".0"));
    *out++ = 'E';
    return write_int64(out, exponent);
}

/* From 10 to 10^19. */
static uint64_t power_of_ten(int exponent) {
    return (uint64_t)powers_of_ten[exponent - 1] * 10;
}

/* The shortest decimal that reads back as a double from 0.001 to 10^7, over 10^*places.
 *
 * The double is m / 2^shift, and stands for all within half a step of it. The places are chosen so
 * that this interval is from 1 to 10 units wide. It then holds at most one multiple of 10, which is
 * the shortest; failing that, the nearest integer is. In this range 128 bits make it all exact. */
static ALWAYS_INLINE uint64_t shortest_digits(double magnitude, int *places) {
    enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1023 };
    const uint64_t hidden_bit = UINT64_C(1) << MANTISSA_BITS;
    uint64_t bits = double_to_bits(magnitude), m = (bits & (hidden_bit - 1)) | hidden_bit;
    int shift = EXPONENT_BIAS + MANTISSA_BITS - (int)(bits >> MANTISSA_BITS);
    *places = (shift * 1233 >> 12) + 1; /* 1233 / 4096 is the logarithm of 2. */
    uint64_t step = power_of_ten(*places);
    unsigned __int128 scaled = (unsigned __int128)m * step;
    uint64_t below = (uint64_t)((scaled - step / 2) >> shift);
    uint64_t tens = (uint64_t)((scaled + step / 2) >> shift) / 10 * 10;
    uint64_t is_odd = (uint64_t)(scaled >> shift) & 1; /* A tie goes to the even one. */
    uint64_t nearest = (uint64_t)((scaled + (UINT64_C(1) << (shift - 1)) - 1 + is_odd) >> shift);
    return tens > below ? tens : nearest;
}

/* Writes the digits after a point, with no zeros at the end but at least one digit. */
static ALWAYS_INLINE char *write_fraction(char *out, uint64_t fraction, int places) {
    enum { TWO_GROUPS = 2 * GROUP_DIGITS };
    if (places <= TWO_GROUPS) fraction *= (uint64_t)powers_of_ten[TWO_GROUPS - places];
    for (; places > TWO_GROUPS; places--) {
        *out++ = (char)('0' + fraction / power_of_ten(places - 1));
        fraction %= power_of_ten(places - 1);
        if (fraction == 0) return out;
    }
    uint64_t high = fraction / GROUP_LIMIT, low = fraction % GROUP_LIMIT;
    return low ? write_trailing_group(write_group(out, high), low)
               : write_trailing_group(out, high);
}

char *write_double(char *out, double number) {
    if (UNLIKELY(isnan(number))) return write_text(out, slice_of("NaN"));
    *out = '-';
    out += signbit(number) != 0;
    double magnitude = fabs(number);
    if (magnitude == 0) return write_text(out, slice_of("0.0"));
    if (magnitude >= 1e7 || magnitude < 1e-3) return write_scientific(out, magnitude);

    int places;
    uint64_t digits = shortest_digits(magnitude, &places), whole = (uint32_t)magnitude;
    out = write_leading_group(out, whole);
    *out++ = '.';
    return write_fraction(out, digits - whole * power_of_ten(places), places);
}

void append_int64(buffer *out, int64_t number) {
    char *end = buffer_reserve(out, NUMBER_TEXT_BYTES);
    if (end) out->size += (size_t)(write_int64(end, number) - end);
}

void append_double(buffer *out, double number) {
    char *end = buffer_reserve(out, NUMBER_TEXT_BYTES);
    if (end) out->size += (size_t)(write_double(end, number) - end);
}

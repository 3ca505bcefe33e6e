/* json_number.c - A JSON number of any length and exponent, treated as Java's BigDecimal is. */
#include "format/json_number.h"

#include <inttypes.h>

enum {
    SMALLEST_PLAIN_EXPONENT = -6,
    ZEROS_THAT_CLEAR_ALL_BITS = 64, /* Each brings a factor of two. */
};

/* The significant digits of a number, in two runs, and where its point stands among them. */
typedef struct big_decimal {
    slice head, tail;
    int64_t count, whole_count;
    bool is_negative;
} big_decimal;

static big_decimal big_decimal_of(slice source) {
    numeral n = {0};
    parse_numeral(source, &n); /* It takes whatever JSON does. */
    int64_t scale = (int64_t)n.fraction.size - n.exponent;
    while (n.whole.size == 0 && slice_starts_with(n.fraction, "0"))
        n.fraction = slice_skip(n.fraction, 1);
    int64_t count = (int64_t)(n.whole.size + n.fraction.size);
    if (count == 0)
        return (big_decimal){.head = slice_of("0"), .count = 1, .whole_count = 1 - scale};
    return (big_decimal){n.whole, n.fraction, count, count - scale, n.is_negative};
}

static char digit_at(const big_decimal *d, int64_t place) {
    size_t i = (size_t)place;
    if (place >= d->count) return '0';
    return *(i < d->head.size ? &d->head.data[i] : &d->tail.data[i - d->head.size]);
}

uint64_t json_number_low_bits(slice source) {
    big_decimal d = big_decimal_of(source);
    uint64_t bits = 0;
    for (int64_t i = 0; i < MIN(d.whole_count, d.count + ZEROS_THAT_CLEAR_ALL_BITS); i++)
        bits = bits * 10 + (uint64_t)(digit_at(&d, i) - '0');
    return d.is_negative ? -bits : bits;
}

/* Puts a point after `whole_count` digits, if there are more. */
static void append_digits(buffer *out, const big_decimal *d, int64_t whole_count) {
    for (int64_t i = 0; i < d->count; i++) {
        if (i == whole_count) buffer_append_char(out, '.');
        buffer_append_char(out, digit_at(d, i));
    }
}

void json_number_append_as_java(buffer *out, slice source) {
    big_decimal d = big_decimal_of(source);
    int64_t exponent = d.whole_count - 1;
    if (d.is_negative) buffer_append_char(out, '-');
    if (d.whole_count > d.count || exponent < SMALLEST_PLAIN_EXPONENT) {
        append_digits(out, &d, 1);
        buffer_printf(out, "E%+" PRId64, exponent);
    } else if (d.whole_count <= 0) {
        buffer_append_text(out, "0.");
        buffer_repeat(out, '0', (size_t)-d.whole_count);
        append_digits(out, &d, d.count);
    } else {
        append_digits(out, &d, d.whole_count);
    }
}

/* bignum.c - Signs, zeros and lengths, which GMP's mpn functions leave to their caller. */
#include "data/bignum.h"

#include <assert.h>

#include "base/number.h"
#include "data/decimal.h"

static_assert(GMP_NUMB_BITS == 64, "a decimal's limbs are GMP's");

static void trim(bignum *n) {
    while (n->size > 0 && n->limbs[n->size - 1] == 0) n->size--;
}

static void push_carry(bignum *n, mp_limb_t carry) {
    assert(n->size < BIGNUM_MAX_LIMBS);
    if (carry) n->limbs[n->size++] = carry;
}

static void set_magnitude(bignum *n, const void *limbs, mp_size_t size) {
    assert(size <= BIGNUM_MAX_LIMBS);
    memcpy(n->limbs, limbs, (size_t)size * sizeof *n->limbs);
    n->size = size;
}

static void multiply_by_limb(bignum *n, mp_limb_t factor) {
    if (n->size) push_carry(n, mpn_mul_1(n->limbs, n->limbs, n->size, factor));
}

static void add_limb(bignum *n, mp_limb_t addend) {
    push_carry(n, n->size ? mpn_add_1(n->limbs, n->limbs, n->size, addend) : addend);
}

void bignum_set(bignum *n, int64_t integer) {
    n->is_negative = integer < 0;
    n->size = integer != 0;
    n->limbs[0] = int64_magnitude(integer);
}

void bignum_from_decimal(bignum *n, value d) {
    if (d.size == 0) {
        bignum_set(n, d.integer);
        return;
    }
    set_magnitude(n, d.limbs, d.size);
    n->is_negative = d.is_negative;
}

value bignum_to_decimal(arena *a, const bignum *n, int scale) {
    if (n->size == 0) return decimal_of(0, scale);
    if (n->size == 1 && n->limbs[0] <= (uint64_t)INT64_MAX + n->is_negative)
        return decimal_of((int64_t)(n->is_negative ? -n->limbs[0] : n->limbs[0]), scale);

    uint64_t *limbs = ARENA_ARRAY(a, uint64_t, (size_t)n->size);
    if (!limbs) return VALUE_NO_MEMORY;
    value d = decimal_of(0, scale);
    d.limbs = memcpy(limbs, n->limbs, (size_t)n->size * sizeof *limbs);
    d.size = (uint32_t)n->size;
    d.is_negative = n->is_negative;
    return d;
}

void bignum_push_digits(bignum *n, slice digits) {
    while (digits.size) {
        size_t count = MIN(digits.size, INT64_SAFE_DIGITS);
        int64_t chunk = 0;
        parse_int64((slice){digits.data, count}, &chunk);
        multiply_by_limb(n, (mp_limb_t)powers_of_ten[count]);
        add_limb(n, (mp_limb_t)chunk);
        digits = slice_skip(digits, count);
    }
}

void bignum_multiply_power(bignum *n, unsigned base, int exponent) {
    mp_limb_t largest_to_extend = GMP_NUMB_MAX / base;
    while (exponent > 0) {
        mp_limb_t factor = 1;
        for (; exponent > 0 && factor <= largest_to_extend; exponent--) factor *= base;
        multiply_by_limb(n, factor);
    }
}

int bignum_strip_zeros(bignum *n, int most) {
    if (n->size == 0) return most;
    int count = 0;
    for (; count < most && mpn_mod_1(n->limbs, n->size, 10) == 0; count++) {
        mpn_divrem_1(n->limbs, 0, n->limbs, n->size, 10);
        trim(n);
    }
    return count;
}

void bignum_increment(bignum *n) {
    add_limb(n, 1);
}

int bignum_compare_magnitudes(const bignum *left, const bignum *right) {
    if (left->size != right->size) return COMPARE(left->size, right->size);
    int order = mpn_cmp(left->limbs, right->limbs, left->size);
    return COMPARE(order, 0);
}

void bignum_add(bignum *n, const bignum *addend) {
    bool is_larger = bignum_compare_magnitudes(n, addend) >= 0;
    const bignum *large = is_larger ? n : addend, *small = is_larger ? addend : n;
    mp_limb_t carry = 0;
    if (large->is_negative == small->is_negative)
        carry = mpn_add(n->limbs, large->limbs, large->size, small->limbs, small->size);
    else
        mpn_sub(n->limbs, large->limbs, large->size, small->limbs, small->size);
    n->is_negative = large->is_negative;
    n->size = large->size;
    push_carry(n, carry);
    trim(n);
}

void bignum_multiply(bignum *product, const bignum *left, const bignum *right) {
    const bignum *large = left->size >= right->size ? left : right;
    const bignum *small = left->size >= right->size ? right : left;
    product->is_negative = left->is_negative != right->is_negative;
    product->size = small->size ? large->size + small->size : 0;
    assert(product->size <= BIGNUM_MAX_LIMBS);
    if (small->size) mpn_mul(product->limbs, large->limbs, large->size, small->limbs, small->size);
    trim(product);
}

void bignum_divide(bignum *quotient, bignum *remainder, const bignum *dividend,
                   const bignum *divisor) {
    assert(divisor->size > 0);
    quotient->is_negative = dividend->is_negative != divisor->is_negative;
    remainder->is_negative = dividend->is_negative;
    if (dividend->size < divisor->size) {
        quotient->size = 0;
        set_magnitude(remainder, dividend->limbs, dividend->size);
        return;
    }
    mpn_tdiv_qr(quotient->limbs, remainder->limbs, 0, dividend->limbs, dividend->size,
                divisor->limbs, divisor->size);
    quotient->size = dividend->size - divisor->size + 1;
    remainder->size = divisor->size;
    trim(quotient);
    trim(remainder);
}

int bignum_digit_count(const bignum *n) {
    if (n->size == 0) return 0;
    int count = (int)mpn_sizeinbase(n->limbs, n->size, 10); /* Exact, or one too many. */
    bignum least;
    bignum_set(&least, 1);
    bignum_multiply_power(&least, 10, count - 1);
    return count - (bignum_compare_magnitudes(n, &least) < 0);
}

slice bignum_take_digits(bignum *n, char text[BIGNUM_TEXT_BYTES]) {
    slice digits = {text, mpn_get_str((unsigned char *)text, 10, n->limbs, n->size)};
    for (size_t i = 0; i < digits.size; i++) text[i] += '0';
    while (digits.data[0] == '0') digits = slice_skip(digits, 1);
    return digits;
}

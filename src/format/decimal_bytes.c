/* decimal_bytes.c - Between sign and magnitude, and two's complement. */
#include "format/decimal_bytes.h"

#include "base/number.h"
#include "data/bignum.h"
#include "data/decimal.h"

enum { LIMB_BYTES = sizeof(uint64_t) };

static value large_from_bytes(arena *a, slice bytes, int scale) {
    if (bytes.size > DECIMAL_MAX_PRECISION / 2) return value_error("the decimal is too long");
    bignum n;
    n.is_negative = bytes.data[0] & 0x80;
    n.size = (mp_size_t)(ROUND_UP(bytes.size, LIMB_BYTES) / LIMB_BYTES);
    memset(n.limbs, 0, (size_t)n.size * LIMB_BYTES);
    for (size_t i = 0; i < bytes.size; i++) {
        uint64_t byte = (unsigned char)bytes.data[bytes.size - 1 - i] ^ (n.is_negative ? 0xFFU : 0);
        n.limbs[i / LIMB_BYTES] |= byte << (i % LIMB_BYTES * 8);
    }
    while (n.size > 0 && n.limbs[n.size - 1] == 0) n.size--;
    if (n.is_negative) bignum_increment(&n);
    if (bignum_digit_count(&n) > DECIMAL_MAX_PRECISION)
        return value_error("the decimal is too long");
    return bignum_to_decimal(a, &n, scale);
}

value decimal_from_bytes(arena *a, slice bytes, int scale) {
    if (bytes.size == 0) return value_error("the decimal has no bytes");
    if (bytes.size > LIMB_BYTES) return large_from_bytes(a, bytes, scale);
    uint64_t bits = bytes.data[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < bytes.size; i++) bits = bits << 8 | (unsigned char)bytes.data[i];
    return decimal_of((int64_t)bits, scale);
}

/* Counts from the lowest. */
static unsigned magnitude_byte(value d, size_t index) {
    size_t limb = index / LIMB_BYTES;
    if (limb >= MAX(d.size, 1)) return 0;
    uint64_t bits = d.size ? d.limbs[limb] : int64_magnitude(d.integer);
    return bits >> (index % LIMB_BYTES * 8) & 0xFF;
}

size_t decimal_byte_count(value d) {
    size_t count = (size_t)MAX(d.size, 1) * LIMB_BYTES;
    while (count > 1 && magnitude_byte(d, count - 1) == 0) count--;
    unsigned highest = magnitude_byte(d, count - 1);
    if (highest != 0x80 || !decimal_is_negative(d)) return count + (highest >= 0x80);
    for (size_t i = 0; i + 1 < count; i++) /* -128 fits in a byte, unlike 128. */
        if (magnitude_byte(d, i) != 0) return count + 1;
    return count;
}

void decimal_append_bytes(buffer *out, value d, size_t size) {
    char *bytes = buffer_reserve(out, size);
    if (!bytes) return;
    unsigned flip = decimal_is_negative(d) ? 0xFF : 0, carry = flip & 1;
    for (size_t i = 0; i < size; i++) {
        unsigned sum = (magnitude_byte(d, i) ^ flip) + carry;
        bytes[size - 1 - i] = (char)sum;
        carry = sum >> 8;
    }
    out->size += size;
}

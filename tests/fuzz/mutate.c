/* mutate.c - Adds one way of changing an input to libFuzzer's own: a number gives way to one at the
 * edge of some range, and all else stays well-formed. Changing bytes seldom arrives at that. */
#include <inttypes.h>

#include "base/random.h"
#include "base/text.h"
#include "base/wire.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most_size);

static int64_t edge_number(uint64_t *seed) {
    static const int powers[] = {0, 1, 7, 15, 16, 31, 32, 53, 56, 60, 62, 63};
    uint64_t number = UINT64_C(1) << powers[random_next(seed) % LENGTH(powers)];
    number -= random_next(seed) % 2;
    return (int64_t)(random_next(seed) % 4 == 0 ? -number : number);
}

/* This and the next append `rest` with its first number replaced. */
static void replace_digits(slice rest, int64_t number, buffer *out) {
    for (; rest.size > 0 && !is_digit(rest.data[0]); rest = slice_skip(rest, 1))
        buffer_append_char(out, rest.data[0]);
    while (rest.size > 0 && is_digit(rest.data[0])) rest = slice_skip(rest, 1);
    buffer_printf(out, "%" PRId64, number);
    buffer_append(out, rest);
}

/* Avro and Protobuf have numbers as stored state does. */
static void replace_binary(slice rest, int64_t number, buffer *out) {
    wire_reader in = {.rest = rest};
    wire_take_unsigned(&in);
    wire_put_signed(out, number);
    buffer_append(out, in.rest);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most_size, unsigned number) {
    uint64_t seed = number;
    if (size == 0 || random_next(&seed) % 4 > 0) return LLVMFuzzerMutate(bytes, size, most_size);
    size_t at = random_next(&seed) % MIN(size, most_size);
    slice rest = {(const char *)bytes + at, size - at};
    buffer changed = {0};
    if (random_next(&seed) % 2)
        replace_digits(rest, edge_number(&seed), &changed);
    else
        replace_binary(rest, edge_number(&seed), &changed);
    size_t kept_size = MIN(changed.size, most_size - at);
    memcpy(bytes + at, buffer_slice(&changed).data, kept_size);
    buffer_release(&changed);
    return at + kept_size;
}

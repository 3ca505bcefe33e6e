/* bytes_functions.c - Functions between bytes and their spellings as text or numbers. */
#include <md5.h>

#include "base/base64.h"
#include "base/bytes.h"
#include "base/random.h"
#include "base/utf8.h"
#include "func/families.h"
#include "func/hex.h"
#include "func/text_units.h"

enum { UUID_BYTES = 16 };

typedef enum encoding {
    ENCODING_HEX,
    ENCODING_UTF8,
    ENCODING_ASCII,
    ENCODING_BASE64,
    ENCODING_UNKNOWN
} encoding;

#define UNKNOWN_ENCODING value_error("an encoding must be 'hex', 'utf8', 'ascii' or 'base64'")

static encoding encoding_named(value name) {
    static const char *const names[] = {"hex", "utf8", "ascii", "base64"};
    encoding e = ENCODING_HEX;
    while (e < ENCODING_UNKNOWN && !text_is(value_slice(name), names[e])) e++;
    return e;
}

static bool decode_hex(buffer *out, slice text) {
    for (size_t i = 0; i < text.size; i += 2) {
        int byte = hex_byte_at(text, i);
        if (byte < 0) return false;
        buffer_append_char(out, (char)byte);
    }
    return true;
}

/* As lenient as ksqlDB: takes the alphabet for URLs too, and skips whatever is in neither. */
static bool decode_base64(buffer *out, slice text) {
    buffer digits = buffer_in(out->arena);
    for (size_t i = 0; i < text.size && text.data[i] != '='; i++) {
        char c = text.data[i];
        if (is_letter(c) || is_digit(c)) buffer_append_char(&digits, c);
        if (c == '+' || c == '-') buffer_append_char(&digits, '+');
        if (c == '/' || c == '_') buffer_append_char(&digits, '/');
    }
    return base64_decode(out, buffer_slice(&digits));
}

static value text_to_bytes(arena *a, slice text, encoding e) {
    buffer out = buffer_in(a);
    switch (e) {
    case ENCODING_UTF8: return value_text(TYPE_BYTES, text);
    case ENCODING_HEX:
        if (!decode_hex(&out, text))
            return value_error("the text is not pairs of hexadecimal digits");
        break;
    case ENCODING_ASCII:
        while (text.size) {
            uint32_t code_point = take_code_point(&text);
            buffer_append_char(&out, (char)(code_point < 0x80 ? code_point : '?'));
        }
        break;
    case ENCODING_BASE64:
        if (!decode_base64(&out, text)) return value_error("the text is not base64");
        break;
    default: return UNKNOWN_ENCODING;
    }
    return value_from_buffer(TYPE_BYTES, &out);
}

static value bytes_to_text(arena *a, slice bytes, encoding e, const char *hex_digits) {
    buffer out = buffer_in(a);
    switch (e) {
    case ENCODING_UTF8: utf8_append_repaired(&out, bytes); break;
    case ENCODING_HEX:
        if (bytes.size > VALUE_MAX_BYTES / 2) return TEXT_TOO_LARGE;
        hex_append(&out, bytes, hex_digits);
        break;
    case ENCODING_ASCII:
        for (size_t i = 0; i < bytes.size && out.size <= VALUE_MAX_BYTES; i++)
            utf8_append(&out, is_ascii(bytes.data[i]) ? (uint32_t)bytes.data[i]
                                                      : UTF8_REPLACEMENT_CHARACTER);
        break;
    case ENCODING_BASE64:
        if (bytes.size > (size_t)VALUE_MAX_BYTES / 4 * 3) return TEXT_TOO_LARGE;
        base64_encode(&out, bytes);
        break;
    default: return UNKNOWN_ENCODING;
    }
    return value_from_buffer(TYPE_STRING, &out);
}

static value to_bytes(fn_call *call, const value *args) {
    return text_to_bytes(call->scratch, value_slice(args[0]), encoding_named(args[1]));
}

static value from_bytes(fn_call *call, const value *args) {
    return bytes_to_text(call->scratch, value_slice(args[0]), encoding_named(args[1]), HEX_UPPER);
}

/* The digits of 0x1F or X'1F'. Only the first form may leave out a leading zero. */
static slice bare_hex_digits(arena *a, slice text) {
    if (slice_starts_with(text, "0x")) {
        buffer digits = buffer_in(a);
        buffer_repeat(&digits, '0', text.size % 2);
        buffer_append(&digits, slice_skip(text, strlen("0x")));
        return buffer_slice(&digits);
    }
    bool is_quoted = text.size >= strlen("X''") && to_upper(text.data[0]) == 'X' &&
                     text.data[1] == '\'' && slice_ends_with(text, "'");
    return is_quoted ? (slice){text.data + strlen("X'"), text.size - strlen("X''")} : text;
}

static value encode(fn_call *call, const value *args) {
    encoding from = encoding_named(args[1]), to = encoding_named(args[2]);
    if (from == to && from != ENCODING_UNKNOWN) return value_error("the two encodings must differ");
    slice text = value_slice(args[0]);
    if (from == ENCODING_HEX) text = bare_hex_digits(call->scratch, text);
    value bytes = text_to_bytes(call->scratch, text, from);
    return value_is_error(bytes) ? bytes
                                 : bytes_to_text(call->scratch, value_slice(bytes), to, HEX_LOWER);
}

/* The bits of exactly `size` bytes as an integer of that size, or an error. */
static value read_integer(fn_call *call, const value *args, size_t size) {
    slice order = call->binding->arg_count > 1 ? value_slice(args[1]) : slice_of("BIG_ENDIAN");
    bool is_big_endian = text_is(order, "BIG_ENDIAN");
    if (!is_big_endian && !text_is(order, "LITTLE_ENDIAN"))
        return value_error("the byte order must be 'BIG_ENDIAN' or 'LITTLE_ENDIAN'");
    if (args[0].size != size)
        return value_errorf(call->scratch, "expected %zu bytes, but found %zu", size,
                            (size_t)args[0].size);
    const char *bytes = args[0].bytes;
    if (size == sizeof(int32_t))
        return value_wrapped(TYPE_INT, is_big_endian ? load_be32(bytes) : load_le32(bytes));
    return value_wrapped(TYPE_BIGINT, is_big_endian ? load_be64(bytes) : load_le64(bytes));
}

static value int_from_bytes(fn_call *call, const value *args) {
    return read_integer(call, args, sizeof(int32_t));
}

static value bigint_from_bytes(fn_call *call, const value *args) {
    return read_integer(call, args, sizeof(int64_t));
}

static value double_from_bytes(fn_call *call, const value *args) {
    value bits = read_integer(call, args, sizeof(double));
    return value_is_error(bits) ? bits : value_double(double_from_bits((uint64_t)bits.integer));
}

static value md5(fn_call *call, const value *args) {
    MD5_CTX context;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&context);
    if (args[0].size) MD5Update(&context, (const uint8_t *)args[0].bytes, args[0].size);
    MD5Final(digest, &context);
    return bytes_to_text(call->scratch, (slice){(const char *)digest, sizeof digest}, ENCODING_HEX,
                         HEX_LOWER);
}

static value format_uuid(arena *a, const char *bytes) {
    static const size_t group_sizes[] = {4, 2, 2, 2, 6};
    buffer out = buffer_in(a);
    for (size_t i = 0; i < LENGTH(group_sizes); i++) {
        if (i > 0) buffer_append_char(&out, '-');
        hex_append(&out, (slice){bytes, group_sizes[i]}, HEX_LOWER);
        bytes += group_sizes[i];
    }
    return value_from_buffer(TYPE_STRING, &out);
}

static value random_uuid(fn_call *call, UNUSED const value *args) {
    char bytes[UUID_BYTES];
    store_be64(bytes, random_next(call->random));
    store_be64(bytes + sizeof(uint64_t), random_next(call->random));
    bytes[6] = (char)((bytes[6] & 0x0F) | 0x40); /* The version. */
    bytes[8] = (char)((bytes[8] & 0x3F) | 0x80); /* The variant. */
    return format_uuid(call->scratch, bytes);
}

static value uuid_of_bytes(fn_call *call, const value *args) {
    return args[0].size == UUID_BYTES ? format_uuid(call->scratch, args[0].bytes) : VALUE_NULL;
}

const fn_def bytes_functions[] = {
    {"ENCODE(text STRING, from STRING, to STRING) -> STRING",
     "Spells the same bytes in another of 'hex', 'utf8', 'ascii' and 'base64'. Hex may come as "
     "0x1F or X'1F', and goes out in lower case.",
     .body = encode},
    {"TO_BYTES(text STRING, encoding STRING) -> BYTES",
     "The bytes that a text spells in 'hex', 'utf8', 'ascii' or 'base64'.", .body = to_bytes},
    {"FROM_BYTES(bytes BYTES, encoding STRING) -> STRING",
     "Bytes spelt in 'hex' (upper case), 'utf8', 'ascii' or 'base64'.", .body = from_bytes},
    {"INT_FROM_BYTES(bytes BYTES, [order STRING]) -> INT",
     "The integer in exactly 4 bytes, which are 'BIG_ENDIAN' unless the order is 'LITTLE_ENDIAN'.",
     .body = int_from_bytes},
    {"BIGINT_FROM_BYTES(bytes BYTES, [order STRING]) -> BIGINT",
     "The integer in exactly 8 bytes, which are 'BIG_ENDIAN' unless the order is 'LITTLE_ENDIAN'.",
     .body = bigint_from_bytes},
    {"DOUBLE_FROM_BYTES(bytes BYTES, [order STRING]) -> DOUBLE",
     "The IEEE 754 number in exactly 8 bytes, which are 'BIG_ENDIAN' unless the order is "
     "'LITTLE_ENDIAN'.",
     .body = double_from_bytes},
    {"MD5(text STRING) -> STRING", "The MD5 digest of the text's UTF-8, in lower-case hex.",
     .body = md5},
    {"UUID() -> STRING",
     "A random version 4 UUID. It can be predicted from earlier ones, so it must not serve as a "
     "secret.",
     .body = random_uuid, .flags = FN_VOLATILE},
    {"UUID(bytes BYTES) -> STRING", "16 bytes written as a UUID. Any other number gives NULL.",
     .body = uuid_of_bytes},
    {0},
};

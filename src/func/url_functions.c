/* url_functions.c - Functions that take URLs apart, and escape their parameters. */
#include "base/utf8.h"
#include "func/families.h"
#include "func/hex.h"
#include "func/text_units.h"
#include "func/uri.h"

/* Decodes each %XX, and gives `plus` for each +. Bytes that are not UTF-8 become U+FFFD. */
static value unescape(arena *a, slice text, char plus) {
    buffer bytes = buffer_in(a);
    buffer_reserve(&bytes, text.size);
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] != '%') {
            buffer_append_char(&bytes, (char)(text.data[i] == '+' ? plus : text.data[i]));
            continue;
        }
        int byte = hex_byte_at(text, i + 1);
        if (byte < 0) return value_error("a % must be followed by two hexadecimal digits");
        buffer_append_char(&bytes, (char)byte);
        i += 2;
    }
    if (utf8_is_valid(buffer_slice(&bytes))) return value_from_buffer(TYPE_STRING, &bytes);
    buffer repaired = buffer_in(a);
    utf8_append_repaired(&repaired, buffer_slice(&bytes));
    return value_from_buffer(TYPE_STRING, &repaired);
}

typedef enum url_part {
    URL_PROTOCOL,
    URL_HOST,
    URL_PORT,
    URL_PATH,
    URL_QUERY,
    URL_FRAGMENT
} url_part;

static value unescaped_part(arena *a, slice part) {
    return part.data ? unescape(a, part, '+') : VALUE_NULL;
}

static value extract(arena *a, value url, url_part part) {
    uri parsed;
    const char *problem = uri_parse(value_slice(url), &parsed);
    if (problem)
        return value_errorf(a, "'%.*s' is not a valid URL: %s",
                            SLICE_ARGS(text_excerpt(value_slice(url))), problem);
    switch (part) {
    case URL_PROTOCOL: return parsed.scheme.data ? value_string(parsed.scheme) : VALUE_NULL;
    case URL_HOST: return parsed.host.data ? value_string(parsed.host) : VALUE_NULL;
    case URL_PORT: return parsed.port >= 0 ? value_int(parsed.port) : VALUE_NULL;
    case URL_PATH: return unescaped_part(a, parsed.path);
    case URL_QUERY: return unescaped_part(a, parsed.query);
    default: return unescaped_part(a, parsed.fragment);
    }
}

static value extract_protocol(fn_call *call, const value *args) {
    return extract(call->scratch, args[0], URL_PROTOCOL);
}

static value extract_host(fn_call *call, const value *args) {
    return extract(call->scratch, args[0], URL_HOST);
}

static value extract_port(fn_call *call, const value *args) {
    return extract(call->scratch, args[0], URL_PORT);
}

static value extract_path(fn_call *call, const value *args) {
    return extract(call->scratch, args[0], URL_PATH);
}

static value extract_query(fn_call *call, const value *args) {
    return extract(call->scratch, args[0], URL_QUERY);
}

static value extract_fragment(fn_call *call, const value *args) {
    return extract(call->scratch, args[0], URL_FRAGMENT);
}

static value extract_parameter(fn_call *call, const value *args) {
    value query = extract_query(call, args);
    if (query.kind != TYPE_STRING) return query;
    splitter parameters = splitter_of(query, slice_of("&"));
    for (slice parameter, name; splitter_next(&parameters, &parameter);) {
        splitter parts = splitter_of(value_string(parameter), slice_of("="));
        if (splitter_next(&parts, &name) && slice_equal(name, value_slice(args[1])))
            return value_string(parts.is_done ? slice_of("") : parts.rest);
    }
    return VALUE_NULL;
}

static value encode_param(fn_call *call, const value *args) {
    slice text = value_slice(args[0]);
    buffer out = buffer_in(call->scratch);
    for (size_t i = 0; i < text.size && out.size <= VALUE_MAX_BYTES; i++) {
        char c = text.data[i];
        if (is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.' || c == '*') {
            buffer_append_char(&out, c);
        } else if (c == ' ') {
            buffer_append_char(&out, '+');
        } else {
            buffer_append_char(&out, '%');
            hex_append(&out, (slice){&c, 1}, HEX_UPPER);
        }
    }
    return value_from_buffer(TYPE_STRING, &out);
}

static value decode_param(fn_call *call, const value *args) {
    return unescape(call->scratch, value_slice(args[0]), ' ');
}

const fn_def url_functions[] = {
    {"URL_EXTRACT_PROTOCOL(url STRING) -> STRING",
     "The scheme of a URL, such as https, or NULL. In every URL_EXTRACT function, a URL with a "
     "space or another character that needs escaping is an error.",
     .body = extract_protocol},
    {"URL_EXTRACT_HOST(url STRING) -> STRING",
     "The host of a URL. NULL if there is none, or if it is no valid host name, as with a _ in it.",
     .body = extract_host},
    {"URL_EXTRACT_PORT(url STRING) -> INT", "The port that a URL states, or NULL.",
     .body = extract_port},
    {"URL_EXTRACT_PATH(url STRING) -> STRING",
     "The path of a URL, with %XX decoded. It may be empty.", .body = extract_path},
    {"URL_EXTRACT_QUERY(url STRING) -> STRING",
     "What follows the ? of a URL, with %XX decoded, or NULL.", .body = extract_query},
    {"URL_EXTRACT_FRAGMENT(url STRING) -> STRING",
     "What follows the # of a URL, with %XX decoded, or NULL.", .body = extract_fragment},
    {"URL_EXTRACT_PARAMETER(url STRING, name STRING) -> STRING",
     "The value of the first query parameter of that name, or NULL. The query is decoded before it "
     "is split, so %26 ends a value, and + stays.",
     .body = extract_parameter},
    {"URL_ENCODE_PARAM(text STRING) -> STRING",
     "The text as a web form sends it: + for a space, and %XX for all but letters, digits and "
     "-_.*.",
     .body = encode_param},
    {"URL_DECODE_PARAM(text STRING) -> STRING", "The reverse of URL_ENCODE_PARAM.",
     .body = decode_param},
    {0},
};

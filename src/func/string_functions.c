/* string_functions.c - Functions that measure, cut, join and search text. Many take BYTES too.
 *
 * Positions and lengths count UTF-16 units, from 1: see text_units.h. */
#include "base/text.h"
#include "base/utf8.h"
#include "data/map.h"
#include "func/families.h"
#include "func/letter_case.h"
#include "func/text_units.h"

static value len(UNUSED fn_call *call, const value *args) {
    return value_int((int32_t)units_length(args[0]));
}

static value ucase(fn_call *call, const value *args) {
    return text_in_upper_case(call->scratch, args[0]);
}

static value lcase(fn_call *call, const value *args) {
    return text_in_lower_case(call->scratch, args[0]);
}

static value initcap(fn_call *call, const value *args) {
    return text_in_title_case(call->scratch, args[0]);
}

static value trim(UNUSED fn_call *call, const value *args) {
    return value_string(text_trim(value_slice(args[0])));
}

static value substring(fn_call *call, const value *args) {
    int64_t position = args[1].integer;
    int64_t start = position < 0 ? (int64_t)units_length(args[0]) + position : position - 1;
    int64_t count = call->binding->arg_count > 2 ? args[2].integer : args[0].size;
    return units_range(call->scratch, args[0], (size_t)MAX(start, 0), (size_t)MAX(count, 0));
}

static value concat(fn_call *call, const value *args) {
    const fn_binding *binding = call->binding;
    return text_join(call->scratch, binding->result->kind, args, binding->arg_count, slice_of(""));
}

static value concat_ws(fn_call *call, const value *args) {
    size_t item_count = call->binding->arg_count - 1;
    if (item_count == 0) return value_error("there must be something to join after the separator");
    if (value_is_null(args[0])) return VALUE_NULL;
    return text_join(call->scratch, args[0].kind, args + 1, item_count, value_slice(args[0]));
}

static value replace(fn_call *call, const value *args) {
    slice old = value_slice(args[1]), replacement = value_slice(args[2]);
    if (slice_equal(old, replacement)) return args[0];
    if (old.size == 0 && args[0].size == 0) return args[2];
    /* An empty text occurs between any two units, and at both ends. */
    slice edge = old.size ? slice_of("") : replacement;
    splitter pieces = splitter_of(args[0], old);
    size_t count = splitter_count(pieces) - 1;
    if (count == 0 && old.size > 0) return args[0];
    size_t size = args[0].size - count * old.size + count * replacement.size + 2 * edge.size;
    if (size > VALUE_MAX_BYTES) return TEXT_TOO_LARGE;

    buffer out = buffer_in(call->scratch);
    buffer_reserve(&out, size);
    buffer_append(&out, edge);
    for (slice piece; splitter_next(&pieces, &piece);) {
        buffer_append(&out, piece);
        buffer_append(&out, pieces.is_done ? edge : replacement);
    }
    return value_from_buffer(TYPE_STRING, &out);
}

/* A search from either end by Knuth, Morris and Pratt, which finds even overlapping occurrences in
 * linear time. */
typedef struct text_search {
    slice wanted;
    bool is_backward;
    uint32_t *borders; /* For each prefix, the size of the longest other that also ends it. */
} text_search;

static char byte_in_order(const text_search *s, slice text, size_t index) {
    return text.data[s->is_backward ? text.size - 1 - index : index];
}

/* How much of the wanted text is matched after one more byte. */
static uint32_t extend_match(const text_search *s, uint32_t matched, char byte) {
    while (matched == s->wanted.size || byte_in_order(s, s->wanted, matched) != byte) {
        if (matched == 0) return 0;
        matched = s->borders[matched - 1];
    }
    return matched + 1;
}

/* Where the nth occurrence starts, or NULL. The wanted text is not empty. */
static const char *find_nth(const text_search *s, slice text, int64_t nth) {
    s->borders[0] = 0;
    for (size_t i = 1; i < s->wanted.size; i++)
        s->borders[i] = extend_match(s, s->borders[i - 1], byte_in_order(s, s->wanted, i));
    uint32_t matched = 0;
    for (size_t seen = 1; seen <= text.size; seen++) {
        matched = extend_match(s, matched, byte_in_order(s, text, seen - 1));
        if (matched == s->wanted.size && --nth == 0)
            return text.data + (s->is_backward ? text.size - seen : seen - matched);
    }
    return NULL;
}

static value instr(fn_call *call, const value *args) {
    value from = call->binding->arg_count > 2 ? args[2] : value_int(1);
    value nth = call->binding->arg_count > 3 ? args[3] : value_int(1);
    if (value_is_null(from) || value_is_null(nth)) return VALUE_NULL;
    if (value_is_null(args[0]) || value_is_null(args[1])) return value_int(0);
    int64_t length = (int64_t)units_length(args[0]);
    text_search search = {value_slice(args[1]), .is_backward = from.integer < 0};
    int64_t position = search.is_backward ? length + 1 + from.integer : from.integer;
    if (position < 1 || position > length || nth.integer < 1) return value_int(0);
    if (search.wanted.size == 0) return value_int((int32_t)(position + search.is_backward));

    size_t skipped = search.is_backward ? 0 : (size_t)position - 1;
    value part = units_range(call->scratch, args[0], skipped,
                             search.is_backward ? (size_t)position : args[0].size);
    search.borders = ARENA_ARRAY(call->scratch, uint32_t, search.wanted.size);
    if (value_is_error(part)) return part;
    if (!search.borders) return VALUE_NO_MEMORY;
    const char *found = find_nth(&search, value_slice(part), nth.integer);
    if (!found) return value_int(0);
    value before = value_string(slice_between(part.bytes, found));
    return value_int((int32_t)(skipped + units_length(before) + 1));
}

static value pad(arena *a, const value *args, bool pads_left) {
    value text = args[0], padding = args[2];
    if (args[1].integer < 0 || padding.size == 0) return VALUE_NULL;
    size_t wanted = (size_t)args[1].integer, length = units_length(text);
    if (length >= wanted) return units_range(a, text, 0, wanted);

    size_t missing = wanted - length, padding_length = units_length(padding);
    size_t repeats = missing / padding_length;
    value remainder = units_range(a, padding, 0, missing % padding_length);
    if (value_is_error(remainder)) return remainder;
    size_t size = text.size + repeats * padding.size + remainder.size;
    if (size > VALUE_MAX_BYTES) return TEXT_TOO_LARGE;

    buffer out = buffer_in(a);
    buffer_reserve(&out, size);
    if (!pads_left) buffer_append(&out, value_slice(text));
    for (size_t i = 0; i < repeats; i++) buffer_append(&out, value_slice(padding));
    buffer_append(&out, value_slice(remainder));
    if (pads_left) buffer_append(&out, value_slice(text));
    return value_from_buffer(text.kind, &out);
}

static value lpad(fn_call *call, const value *args) {
    return pad(call->scratch, args, true);
}

static value rpad(fn_call *call, const value *args) {
    return pad(call->scratch, args, false);
}

static value split(fn_call *call, const value *args) {
    splitter pieces = splitter_of(args[0], value_slice(args[1]));
    size_t count = splitter_count(pieces);
    if (count > VALUE_MAX_ITEMS) return TOO_MANY_PIECES;
    value *items = ARENA_ARRAY(call->scratch, value, count);
    if (!items) return VALUE_NO_MEMORY;
    slice piece;
    for (size_t i = 0; splitter_next(&pieces, &piece); i++)
        items[i] = value_text(args[0].kind, piece);
    return value_nested(TYPE_ARRAY, items, count);
}

static value split_to_map(fn_call *call, const value *args) {
    slice between_entries = value_slice(args[1]), after_key = value_slice(args[2]);
    if (between_entries.size == 0 || after_key.size == 0 || slice_equal(between_entries, after_key))
        return VALUE_NULL;
    splitter entries = splitter_of(args[0], between_entries);
    size_t most = splitter_count(entries), count = 0;
    if (most > VALUE_MAX_ITEMS) return TOO_MANY_PIECES;
    value *pairs = ARENA_ARRAY(call->scratch, value, 2 * most);
    if (!pairs) return VALUE_NO_MEMORY;
    for (slice entry, key, item; splitter_next(&entries, &entry);) {
        splitter parts = splitter_of(value_string(entry), after_key);
        if (!splitter_next(&parts, &key) || !splitter_next(&parts, &item)) continue;
        pairs[2 * count] = value_string(key);
        pairs[2 * count + 1] = value_string(item);
        count++;
    }
    return map_build(call->scratch, pairs, count);
}

static void append_character(buffer *out, uint32_t code_point) {
    utf8_append(out, is_surrogate(code_point) ? HALF_A_PAIR : code_point);
}

static value chr_of_number(fn_call *call, const value *args) {
    if (args[0].integer < 0 || args[0].integer > LAST_CODE_POINT) return VALUE_NULL;
    buffer out = buffer_in(call->scratch);
    append_character(&out, (uint32_t)args[0].integer);
    return value_from_buffer(TYPE_STRING, &out);
}

static value chr_of_escapes(fn_call *call, const value *args) {
    slice rest = value_slice(args[0]);
    if (!slice_starts_with(rest, "\\u")) return VALUE_NULL;
    buffer out = buffer_in(call->scratch);
    while (rest.size) {
        uint32_t code_point;
        if (rest.data[0] != '\\')
            code_point = take_code_point(&rest);
        else if (!take_unicode_escape(&rest, &code_point))
            return VALUE_NULL;
        append_character(&out, code_point);
    }
    return value_from_buffer(TYPE_STRING, &out);
}

static value elt(fn_call *call, const value *args) {
    if (value_is_null(args[0])) return VALUE_NULL;
    int64_t position = args[0].integer;
    return position >= 1 && position < (int64_t)call->binding->arg_count ? args[position]
                                                                         : VALUE_NULL;
}

static value field_position(fn_call *call, const value *args) {
    if (value_is_null(args[0])) return value_int(0);
    for (size_t i = 1; i < call->binding->arg_count; i++)
        if (value_equal(args[0], args[i])) return value_int((int32_t)i);
    return value_int(0);
}

const fn_def string_functions[] = {
    {"LEN(text STRING|BYTES) -> INT",
     "The length of a string in UTF-16 units, so that most emoji count twice, or the number of "
     "bytes.",
     .body = len},
    {"UCASE(text STRING) -> STRING", "The text in upper case.", .body = ucase},
    {"LCASE(text STRING) -> STRING", "The text in lower case.", .body = lcase},
    {"INITCAP(text STRING) -> STRING",
     "The text in lower case, with a capital at the start of each word. Whitespace separates "
     "words, and is dropped from the start.",
     .body = initcap},
    {"TRIM(text STRING) -> STRING", "The text without spaces and control characters at either end.",
     .body = trim},
    {"SUBSTRING(text T: STRING|BYTES, position INT, [length INT]) -> T",
     "The part from a position on, which counts from 1, or from the end if negative. Whatever lies "
     "outside the text is left out.",
     .body = substring},
    {"CONCAT(first T: STRING|BYTES, others T...) -> T",
     "The arguments one after another, skipping NULLs. The same as ||.", .body = concat,
     .flags = FN_SEES_NULL},
    {"CONCAT_WS(separator T: STRING|BYTES, items T...) -> T",
     "The items with the separator between them, skipping NULLs. A NULL separator gives NULL.",
     .body = concat_ws, .flags = FN_SEES_NULL},
    {"REPLACE(text STRING, old STRING, new STRING) -> STRING",
     "The text with every occurrence of one string replaced by another.", .body = replace},
    {"INSTR(text STRING, wanted STRING, [position INT, [occurrence INT]]) -> INT",
     "Where a string occurs in the text, counting from 1; 0 if it does not or either is NULL. The "
     "search starts at the position, and runs backwards if that is negative.",
     .body = instr, .flags = FN_SEES_NULL},
    {"LPAD(text T: STRING|BYTES, length INT, padding T) -> T",
     "The text, padded on the left or cut on the right to that length. Empty padding or a negative "
     "length gives NULL.",
     .body = lpad},
    {"RPAD(text T: STRING|BYTES, length INT, padding T) -> T",
     "The text, padded or cut on the right to that length. Empty padding or a negative length "
     "gives NULL.",
     .body = rpad},
    {"SPLIT(text T: STRING|BYTES, delimiter T) -> ARRAY<T>",
     "The pieces between delimiters, empty ones included. An empty delimiter splits at every "
     "position.",
     .body = split},
    {"SPLIT_TO_MAP(text STRING, entry_delimiter STRING, key_delimiter STRING) -> MAP<STRING, "
     "STRING>",
     "The entries of a text such as 'a=1;b=2'. One without the key delimiter is dropped, and the "
     "last of a key wins. Empty or equal delimiters give NULL.",
     .body = split_to_map},
    {"CHR(code_point INT) -> STRING",
     "The character with that Unicode number, or NULL if there is none.", .body = chr_of_number},
    {"CHR(escapes STRING) -> STRING",
     "The text that escapes such as '\\u00e9' stand for, or NULL if they are malformed.",
     .body = chr_of_escapes},
    {"ELT(position INT, items STRING...) -> STRING",
     "The item at a position, counting from 1, or NULL if there is none.", .body = elt,
     .flags = FN_SEES_NULL},
    {"FIELD(wanted STRING, items STRING...) -> INT",
     "The position of a string among the items, counting from 1; 0 if it is absent or NULL.",
     .body = field_position, .flags = FN_SEES_NULL},
    {0},
};

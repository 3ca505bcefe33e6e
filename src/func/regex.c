/* regex.c - The one place that calls PCRE2.
 *
 * A match that backtracks too much or needs too much memory fails its row, so one bad pattern
 * cannot stall a query. */
#include "func/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/utf8.h"
#include "func/java_pattern.h"

enum {
    MATCH_STEP_LIMIT = 10000000,
    MATCH_MEMORY_START_BYTES = 32 << 10,
    MATCH_MEMORY_LIMIT_BYTES = 8 << 20,
    LONGEST_GROUP_NAME = 128,
    MESSAGE_BYTES = 160,
};

/* This matches nothing and changes no result. Without a \r in the pattern, PCRE2 would never start
 * a match between the two characters of CRLF. The flag keeps a quantifier from applying to it. */
#define PATTERN_PROLOGUE "\\r{0}(?-x)"

struct regex {
    buffer pattern; /* As given. */
    bool has_pattern;
    pcre2_code *code; /* NULL if the pattern is malformed. */
    int compile_error;
    pcre2_match_data *match;
    pcre2_compile_context *compile_context;
    pcre2_match_context *match_context;
    pcre2_jit_stack *jit_stack;
};

static void forget_pattern(regex *r) {
    pcre2_match_data_free(r->match);
    pcre2_code_free(r->code);
    r->match = NULL;
    r->code = NULL;
    r->pattern.size = 0;
    r->has_pattern = false;
}

void regex_free(regex *r) {
    if (!r) return;
    forget_pattern(r);
    buffer_release(&r->pattern);
    pcre2_jit_stack_free(r->jit_stack);
    pcre2_match_context_free(r->match_context);
    pcre2_compile_context_free(r->compile_context);
    free(r);
}

static void release_cache(void *cache) {
    regex_free(cache);
}

static regex *regex_new(void) {
    regex *r = calloc(1, sizeof *r);
    if (!r) return NULL;
    r->compile_context = pcre2_compile_context_create(NULL);
    r->match_context = pcre2_match_context_create(NULL);
    if (!r->compile_context || !r->match_context) {
        regex_free(r);
        return NULL;
    }
    pcre2_set_newline(r->compile_context, PCRE2_NEWLINE_ANY);
    pcre2_set_match_limit(r->match_context, MATCH_STEP_LIMIT);
    pcre2_set_heap_limit(r->match_context, MATCH_MEMORY_LIMIT_BYTES >> 10);
    return r;
}

/* Where machine code cannot be made, PCRE2 goes on interpreting the pattern. */
static void try_jit(regex *r) {
    if (!r->jit_stack)
        r->jit_stack =
            pcre2_jit_stack_create(MATCH_MEMORY_START_BYTES, MATCH_MEMORY_LIMIT_BYTES, NULL);
    if (!r->jit_stack) return;
    pcre2_jit_stack_assign(r->match_context, NULL, r->jit_stack);
    pcre2_jit_compile(r->code, PCRE2_JIT_COMPLETE);
}

/* False only when out of memory. */
static bool compile(regex *r, arena *scratch, slice pattern) {
    forget_pattern(r);
    buffer_append(&r->pattern, pattern);
    buffer translated = buffer_in(scratch);
    buffer_append_text(&translated, PATTERN_PROLOGUE);
    bool wants_unicode_classes;
    java_pattern_translate(&translated, pattern, &wants_unicode_classes);
    if (r->pattern.exhausted || translated.exhausted) return false;

    uint32_t options =
        PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C | (wants_unicode_classes ? PCRE2_UCP : 0);
    /* PCRE2 10.42 misses matches when it takes the first character from a lookahead. */
    if (pattern.size && memmem(pattern.data, pattern.size, "(?=", strlen("(?=")))
        options |= PCRE2_NO_START_OPTIMIZE;
    PCRE2_SIZE error_offset;
    r->code = pcre2_compile((PCRE2_SPTR)translated.data, translated.size, options,
                            &r->compile_error, &error_offset, r->compile_context);
    if (r->code) r->match = pcre2_match_data_create_from_pattern(r->code, NULL);
    if (r->match) try_jit(r);
    r->has_pattern = r->code ? r->match != NULL : r->compile_error != PCRE2_ERROR_HEAP_FAILED;
    return r->has_pattern;
}

static value malformed(const regex *r, arena *a, slice pattern) {
    PCRE2_UCHAR message[MESSAGE_BYTES] = {0};
    pcre2_get_error_message(r->compile_error, message, sizeof message);
    return value_errorf(a, "'%.*s' is not a valid regular expression: %s",
                        SLICE_ARGS(text_excerpt(pattern)), (const char *)message);
}

regex *regex_for_call(fn_call *call, slice pattern, value *error) {
    if (!call->cache) {
        call->cache = regex_new();
        call->release_cache = call->cache ? release_cache : NULL;
    }
    regex *r = call->cache;
    bool is_compiled = r && r->has_pattern && slice_equal(buffer_slice(&r->pattern), pattern);
    if (!is_compiled && !(r && compile(r, call->scratch, pattern))) {
        call->scratch->exhausted = true; /* Fails the query, as any other lack of memory does. */
        *error = VALUE_NO_MEMORY;
        return NULL;
    }
    if (!r->code) {
        *error = malformed(r, call->scratch, pattern);
        return NULL;
    }
    return r;
}

oriel_status regex_compile(slice pattern, regex **out, oriel_error *err) {
    arena scratch = {0};
    oriel_status status = ORIEL_OK;
    regex *r = regex_new();
    if (!r || !compile(r, &scratch, pattern))
        status = fail_nomem(err);
    else if (!r->code)
        status = fail(err, ORIEL_INVALID_SQL, "%s", malformed(r, &scratch, pattern).bytes);
    if (scratch.exhausted) status = fail_nomem(err);
    arena_release(&scratch);
    if (status != ORIEL_OK) regex_free(r);
    *out = status == ORIEL_OK ? r : NULL;
    return status;
}

size_t regex_group_count(const regex *r) {
    return pcre2_get_ovector_count(r->match) - 1;
}

int regex_group_named(const regex *r, slice name) {
    char terminated[LONGEST_GROUP_NAME + 1] = {0};
    if (name.size == 0 || name.size > LONGEST_GROUP_NAME) return -1;
    memcpy(terminated, name.data, name.size);
    int group = pcre2_substring_number_from_name(r->code, (PCRE2_SPTR)terminated);
    return MAX(group, -1);
}

/* An entry of PCRE2's table is a number of two bytes, high first, and then the name. */
const char *regex_group_name(const regex *r, size_t group) {
    uint32_t count, entry_size;
    PCRE2_SPTR entry;
    pcre2_pattern_info(r->code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(r->code, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
    pcre2_pattern_info(r->code, PCRE2_INFO_NAMETABLE, (void *)&entry);
    for (uint32_t i = 0; i < count; i++, entry += entry_size)
        if ((size_t)(entry[0] << 8 | entry[1]) == group) return (const char *)entry + 2;
    return NULL;
}

bool regex_matches_empty_text(regex *r) {
    regex_search search = regex_search_in(r, slice_of(""));
    return regex_find(&search);
}

regex_search regex_search_in(regex *r, slice text) {
    return (regex_search){.regex = r, .text = text.size ? text : slice_of("")};
}

bool regex_find(regex_search *search) {
    regex *r = search->regex;
    slice text = search->text;
    if (search->next > text.size) return false;
    int outcome = pcre2_match(r->code, (PCRE2_SPTR)text.data, text.size, search->next,
                              PCRE2_NO_UTF_CHECK, r->match, r->match_context);
    if (outcome < 0) {
        if (outcome == PCRE2_ERROR_MATCHLIMIT)
            search->failure = "the regular expression backtracks too much on this text";
        else if (outcome != PCRE2_ERROR_NOMATCH)
            search->failure = "the regular expression needs too much memory for this text";
        return false;
    }
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(r->match);
    search->match = slice_between(text.data + bounds[0], text.data + bounds[1]);
    search->next = bounds[1];
    if (search->match.size > 0) return true;
    /* After an empty match, Java moves on by a character. */
    do {
        search->next++;
    } while (search->next < text.size && utf8_is_continuation(text.data[search->next]));
    return true;
}

value regex_group(const regex_search *search, size_t group) {
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(search->regex->match) + 2 * group;
    if (bounds[0] == PCRE2_UNSET) return VALUE_NULL;
    return value_string(
        slice_between(search->text.data + bounds[0], search->text.data + bounds[1]));
}

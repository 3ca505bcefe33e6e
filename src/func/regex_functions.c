/* regex_functions.c - Functions that search text with a regular expression. */
#include "base/take.h"
#include "func/families.h"
#include "func/regex.h"
#include "func/text_units.h"

/* The items of an ARRAY that is being built. The first failure stays in `error`. */
typedef struct item_list {
    value *items;
    size_t count;
    value error;
} item_list;

static bool list_add(item_list *list, arena *a, value item) {
    if (list->count == VALUE_MAX_ITEMS) {
        list->error = TOO_MANY_PIECES;
        return false;
    }
    list->items = arena_extend(a, list->items, list->count, sizeof item);
    if (!list->items) {
        list->error = VALUE_NO_MEMORY;
        return false;
    }
    list->items[list->count++] = item;
    return true;
}

static value list_result(const item_list *list, const regex_search *search) {
    if (search->failure) return value_error(search->failure);
    return value_is_error(list->error) ? list->error
                                       : value_nested(TYPE_ARRAY, list->items, list->count);
}

/* Readies either form of REGEXP_EXTRACT. If there is nothing to search for, *result says why. */
static bool start_extraction(fn_call *call, const value *args, regex_search *search, size_t *group,
                             value *result) {
    *result = VALUE_NULL;
    regex *r = regex_for_call(call, value_slice(args[0]), result);
    if (!r) return false;
    int64_t wanted = call->binding->arg_count > 2 ? args[2].integer : 0;
    if (wanted < 0) *result = value_error("a group's number cannot be negative");
    *search = regex_search_in(r, value_slice(args[1]));
    *group = (size_t)wanted;
    return wanted >= 0 && *group <= regex_group_count(r);
}

static value regexp_extract(fn_call *call, const value *args) {
    regex_search search;
    size_t group;
    value result;
    if (!start_extraction(call, args, &search, &group, &result)) return result;
    if (regex_find(&search)) return regex_group(&search, group);
    return search.failure ? value_error(search.failure) : VALUE_NULL;
}

static value regexp_extract_all(fn_call *call, const value *args) {
    regex_search search;
    size_t group;
    value result;
    if (!start_extraction(call, args, &search, &group, &result)) return result;
    item_list list = {0};
    while (regex_find(&search))
        if (!list_add(&list, call->scratch, regex_group(&search, group))) break;
    return list_result(&list, &search);
}

/* Takes what follows a $: {name}, or as many digits as still make a group's number. -1 if that is
 * no group. */
static int take_group(slice *rest, const regex *r) {
    if (take_char(rest, '{')) {
        const char *end = memchr(rest->data, '}', rest->size);
        if (!end) return -1;
        slice name = slice_between(rest->data, end);
        *rest = slice_skip(*rest, name.size + 1);
        return regex_group_named(r, name);
    }
    int group = -1;
    while (rest->size && is_digit(rest->data[0])) {
        int longer = MAX(group, 0) * 10 + (rest->data[0] - '0');
        if ((size_t)longer > regex_group_count(r)) break;
        group = longer;
        *rest = slice_skip(*rest, 1);
    }
    return group;
}

/* Returns NULL, or else what is wrong with the replacement. */
static const char *append_replacement(buffer *out, const regex_search *search, slice rest) {
    while (rest.size && out->size <= VALUE_MAX_BYTES) {
        if (take_char(&rest, '$')) {
            int group = take_group(&rest, search->regex);
            if (group < 0)
                return "a $ in the replacement must name a group; write \\$ for the sign";
            value text = regex_group(search, (size_t)group);
            if (!value_is_null(text)) buffer_append(out, value_slice(text));
            continue;
        }
        if (take_char(&rest, '\\') && rest.size == 0)
            return "the replacement cannot end in a backslash";
        buffer_append_char(out, rest.data[0]);
        rest = slice_skip(rest, 1);
    }
    return NULL;
}

static value regexp_replace(fn_call *call, const value *args) {
    value error;
    regex *r = regex_for_call(call, value_slice(args[1]), &error);
    if (!r) return error;
    regex_search search = regex_search_in(r, value_slice(args[0]));
    buffer out = buffer_in(call->scratch);
    const char *copied_to = search.text.data;
    while (out.size <= VALUE_MAX_BYTES && regex_find(&search)) {
        buffer_append(&out, slice_between(copied_to, search.match.data));
        const char *problem = append_replacement(&out, &search, value_slice(args[2]));
        if (problem) return value_error(problem);
        copied_to = search.match.data + search.match.size;
    }
    if (search.failure) return value_error(search.failure);
    buffer_append(&out, slice_between(copied_to, search.text.data + search.text.size));
    return value_from_buffer(TYPE_STRING, &out);
}

/* ksqlDB splits by Java's rules if the pattern matches the empty text, and otherwise by Guava's.
 * Java drops the empty pieces at the end, and one that an empty match makes at the start. Guava
 * drops every empty piece that an empty match ends. */
static value regexp_split_to_array(fn_call *call, const value *args) {
    item_list list = {0};
    regex *r = regex_for_call(call, value_slice(args[1]), &list.error);
    if (!r) return list.error;
    bool is_java = regex_matches_empty_text(r);
    regex_search search = regex_search_in(r, value_slice(args[0]));
    const char *start = search.text.data, *end = start + search.text.size;
    bool ends_in_empty_match = false;
    while (regex_find(&search)) {
        const char *match_end = search.match.data + search.match.size;
        ends_in_empty_match = search.match.data == end;
        if (match_end == (is_java ? search.text.data : start)) continue;
        if (!list_add(&list, call->scratch, value_string(slice_between(start, search.match.data))))
            return list.error;
        start = match_end;
    }
    if (is_java || !ends_in_empty_match)
        list_add(&list, call->scratch, value_string(slice_between(start, end)));
    if (is_java && search.text.size > 0 && !value_is_error(list.error))
        while (list.count > 0 && list.items[list.count - 1].size == 0) list.count--;
    return list_result(&list, &search);
}

const fn_def regex_functions[] = {
    {"REGEXP_EXTRACT(pattern STRING, text STRING, [group INT]) -> STRING",
     "The first match of a regular expression, or one group of it. NULL if there is no match or no "
     "such group. The pattern comes first.",
     .body = regexp_extract},
    {"REGEXP_EXTRACT_ALL(pattern STRING, text STRING, [group INT]) -> ARRAY<STRING>",
     "Every match of a regular expression, or one group of each. NULL if there is no such group. "
     "The pattern comes first.",
     .body = regexp_extract_all},
    {"REGEXP_REPLACE(text STRING, pattern STRING, replacement STRING) -> STRING",
     "The text with every match replaced. In the replacement, $1 stands for a group, and a "
     "backslash makes the next character plain.",
     .body = regexp_replace},
    {"REGEXP_SPLIT_TO_ARRAY(text STRING, pattern STRING) -> ARRAY<STRING>",
     "The pieces between matches. Empty ones are kept, except at the end when the pattern matches "
     "the empty text.",
     .body = regexp_split_to_array},
    {0},
};

/* json_path.c - Reads a path a step at a time. However a step is spelled, it is an index when it
 * meets an array and a name otherwise. */
#include "func/json_path.h"

#include "base/number.h"
#include "base/text.h"

static bool take(slice *path, const char *expected) {
    if (!slice_starts_with(*path, expected)) return false;
    *path = slice_skip(*path, strlen(expected));
    return true;
}

static bool is_bare_character(char c) {
    return is_letter(c) || is_digit(c) || (unsigned char)c >= 0x80 || (c && strchr("_-@:$", c));
}

static bool take_bare(slice *path, slice *step) {
    *step = (slice){path->data, 0};
    while (step->size < path->size && is_bare_character(path->data[step->size])) step->size++;
    *path = slice_skip(*path, step->size);
    return step->size > 0;
}

/* Starts after the opening quote. A backslash takes the next character as it is. */
static bool take_quoted(arena *a, slice *path, slice *step) {
    buffer name = buffer_in(a);
    while (!take(path, "\"")) {
        take(path, "\\");
        if (path->size == 0) return false;
        buffer_append_char(&name, path->data[0]);
        *path = slice_skip(*path, 1);
    }
    *step = buffer_slice(&name);
    return true;
}

static bool take_step(arena *a, slice *path, slice *step) {
    if (take(path, ".")) return take_bare(path, step);
    if (take(path, "[\"")) return take_quoted(a, path, step) && take(path, "]");
    return take(path, "[") && take_bare(path, step) && take(path, "]");
}

static const json *child_at(const json *node, slice step) {
    if (!node || node->kind != JSON_ARRAY) return json_member(node, step);
    int64_t index;
    if (!parse_int64(step, &index) || index < 0) return NULL;
    const json *item = node->first;
    for (; item && index > 0; index--) item = item->next;
    return item;
}

bool json_path_follow(arena *a, slice path, const json **node) {
    if (!take(&path, "$")) return false;
    while (path.size) {
        slice step;
        if (!take_step(a, &path, &step)) return false;
        *node = child_at(*node, step);
    }
    return true;
}

/* headers.c - A list is short, so it is searched from end to end. */
#include "server/http/headers.h"

#include "base/text.h"

header *header_find(const header_list *list, slice name) {
    for (size_t i = 0; i < list->count; i++) {
        header *h = &list->items[i];
        if (h->name.size == name.size && text_is(name, h->name.data)) return h;
    }
    return NULL;
}

header *header_add(header_list *list, arena *a, slice name) {
    char *lower = arena_text(a, name);
    header *items = lower ? arena_extend(a, list->items, list->count, sizeof *items) : NULL;
    if (!items) return NULL;
    for (size_t i = 0; i < name.size; i++) lower[i] = to_lower(lower[i]);
    list->items = items;
    items[list->count] = (header){{lower, name.size}, buffer_in(a)};
    return &items[list->count++];
}

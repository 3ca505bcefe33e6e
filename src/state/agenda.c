/* agenda.c - Takes the appointments of one moment, and puts them in order of key. */
#include "state/agenda.h"

#include "base/held.h"

enum { SMALLEST_CAPACITY = 16, LONGEST_INSERTION_SORT = 16 };

static oriel_status enlarge(due_list *list, oriel_error *err) {
    size_t capacity = MAX(list->capacity * 2, SMALLEST_CAPACITY);
    appointment *items = held_resize(list->items, capacity * sizeof *items);
    if (!items) return fail_nomem(err);
    list->items = items;
    list->capacity = capacity;
    return ORIEL_OK;
}

oriel_status agenda_take(agenda *a, int64_t due_ms, due_list *list, oriel_error *err) {
    const appointment *first;
    while ((first = timeline_first(&a->appointments)) && first->due_ms <= due_ms) {
        if (list->count == list->capacity) TRY(enlarge(list, err));
        list->items[list->count++] = *first;
        timeline_remove_first(&a->appointments);
    }
    return ORIEL_OK;
}

void agenda_release(agenda *a) {
    timeline_release(&a->appointments);
}

static inline int compare_keys(const void *left, const void *right) {
    const appointment *a = left, *b = right;
    if (a->key_prefix != b->key_prefix || a->state == b->state)
        return COMPARE(a->key_prefix, b->key_prefix);
    return slice_compare(key_of(a->state).bytes, key_of(b->state).bytes);
}

static bool is_sorted(const due_list *list) {
    for (size_t i = 1; i < list->count; i++)
        if (compare_keys(&list->items[i - 1], &list->items[i]) > 0) return false;
    return true;
}

static void insertion_sort(due_list *list) {
    for (size_t i = 1; i < list->count; i++) {
        appointment moved = list->items[i];
        size_t at = i;
        for (; at > 0 && compare_keys(&list->items[at - 1], &moved) > 0; at--)
            list->items[at] = list->items[at - 1];
        list->items[at] = moved;
    }
}

/* A list is mostly either tiny, or the keys of the previous window in the order they left. */
void due_list_sort(due_list *list) {
    if (list->count < 2) return;
    if (list->count <= LONGEST_INSERTION_SORT)
        insertion_sort(list);
    else if (!is_sorted(list))
        qsort(list->items, list->count, sizeof *list->items, compare_keys);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        list->items[kept] = list->items[i];
        kept += list->items[i].state != list->items[kept - 1].state;
    }
    list->count = kept;
}

void due_list_release(due_list *list) {
    held_free(list->items);
    *list = (due_list){0};
}

/* kept_list.c - An array of owned values that is cheap to shorten at either end. */
#include "func/kept_list.h"

#include "base/held.h"

/* Makes room for `more` items at the end. */
static oriel_status reserve(kept_list *list, size_t more, oriel_error *err) {
    size_t needed = list->count + more;
    if (needed > VALUE_MAX_ITEMS)
        return fail(err, ORIEL_FAILED,
                    "an aggregate would collect over %d items for one key; give it a limit, such "
                    "as ksql.functions.collect_list.limit, or a shorter window",
                    VALUE_MAX_ITEMS);
    if (list->first + needed <= list->capacity) return ORIEL_OK;

    /* Leaving as many free slots as there are items pays for the next move. */
    size_t capacity = needed + list->count;
    if (capacity > list->capacity) {
        kept_value *slots = held_resize(list->slots, capacity * sizeof *slots);
        if (!slots) return fail_nomem(err);
        list->slots = slots;
        list->capacity = (uint32_t)capacity;
    }
    memmove(list->slots, kept_list_at(list, 0), list->count * sizeof *list->slots);
    list->first = 0;
    return ORIEL_OK;
}

oriel_status kept_list_insert(kept_list *list, size_t index, value v, uint64_t sequence,
                              oriel_error *err) {
    kept_value item = {0};
    TRY(reserve(list, 1, err));
    TRY(kept_value_set(&item, v, sequence, err));
    kept_value *place = kept_list_at(list, index);
    memmove(place + 1, place, (list->count - index) * sizeof *place);
    *place = item;
    list->count++;
    return ORIEL_OK;
}

oriel_status kept_list_rotate(kept_list *list, value v, uint64_t sequence, oriel_error *err) {
    TRY(reserve(list, 1, err));
    kept_value *oldest = kept_list_at(list, 0);
    TRY(kept_value_set(oldest, v, sequence, err));
    oldest[list->count] = *oldest;
    list->first++;
    return ORIEL_OK;
}

oriel_status kept_list_merge(kept_list *list, const kept_list *other, kept_precedes *precedes,
                             oriel_error *err) {
    if (other->count == 0) return ORIEL_OK;
    TRY(reserve(list, other->count, err));
    kept_value *items = kept_list_at(list, 0);
    size_t own_left = list->count;
    memset(&items[own_left], 0, other->count * sizeof *items);
    list->count += other->count;

    /* From the back, so that items before all of the other's are never touched. */
    for (size_t other_left = other->count; other_left > 0;) {
        const kept_value *next = kept_list_at(other, other_left - 1);
        kept_value *place = &items[own_left + other_left - 1];
        if (own_left > 0 && precedes(next, &items[own_left - 1])) {
            *place = items[--own_left];
            items[own_left] = (kept_value){0};
        } else {
            TRY(kept_value_set(place, next->value, next->sequence, err));
            other_left--;
        }
    }
    return ORIEL_OK;
}

void kept_list_remove(kept_list *list, size_t index) {
    kept_value *place = kept_list_at(list, index);
    kept_value_release(place);
    list->count--;
    memmove(place, place + 1, (list->count - index) * sizeof *place);
}

void kept_list_keep_first(kept_list *list, size_t count) {
    while (list->count > count) kept_value_release(kept_list_at(list, --list->count));
}

void kept_list_keep_last(kept_list *list, size_t count) {
    for (; list->count > count; list->count--, list->first++)
        kept_value_release(kept_list_at(list, 0));
}

void kept_list_drop_repeats(kept_list *list) {
    uint32_t distinct = 0;
    for (size_t i = 0; i < list->count; i++) {
        kept_value *item = kept_list_at(list, i);
        if (distinct > 0 && value_equal(kept_list_at(list, distinct - 1)->value, item->value))
            kept_value_release(item);
        else
            *kept_list_at(list, distinct++) = *item;
    }
    list->count = distinct;
}

value kept_list_to_array(const kept_list *list, arena *a) {
    value *items = ARENA_ARRAY(a, value, list->count);
    if (!items) return VALUE_NO_MEMORY;
    for (size_t i = 0; i < list->count; i++) items[i] = kept_list_at(list, i)->value;
    return value_nested(TYPE_ARRAY, items, list->count);
}

void kept_list_save(const kept_list *list, buffer *out) {
    wire_put_unsigned(out, list->count);
    uint64_t sequence = 0;
    for (size_t i = 0; i < list->count; i++) {
        const kept_value *item = kept_list_at(list, i);
        wire_put_signed(out, (int64_t)(item->sequence - sequence));
        wire_put_value(out, item->value);
        sequence = item->sequence;
    }
}

oriel_status kept_list_load(kept_list *list, const sql_type *type, wire_reader *in, arena *scratch,
                            oriel_error *err) {
    size_t count = wire_take_count(in);
    TRY(reserve(list, count, err));
    uint64_t sequence = 0;
    for (size_t i = 0; i < count; i++) {
        sequence += (uint64_t)wire_take_signed(in);
        TRY(kept_list_insert(list, i, wire_take_typed(in, type, scratch), sequence, err));
    }
    return ORIEL_OK;
}

void kept_list_release(void *state) {
    kept_list *list = state;
    kept_list_keep_first(list, 0);
    held_free(list->slots);
    *list = (kept_list){0};
}

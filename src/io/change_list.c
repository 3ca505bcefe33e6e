/* change_list.c - Sorts gathered changes into a batch. */
#include "io/change_list.h"

#include <stdlib.h>

typedef struct change {
    size_t start; /* Of the key in the list's bytes. The value follows it. */
    size_t key_size, value_size;
    bool is_removal;
} change;

void change_list_add(change_list *list, slice key, const slice *bytes) {
    change added = {list->bytes.size, key.size, bytes ? bytes->size : 0, !bytes};
    buffer_append(&list->changes, (slice){(const char *)&added, sizeof added});
    buffer_append(&list->bytes, key);
    if (bytes) buffer_append(&list->bytes, *bytes);
}

static int compare_changes(const void *left, const void *right, void *bytes) {
    const change *a = left, *b = right;
    const char *base = bytes;
    int order =
        slice_compare((slice){base + a->start, a->key_size}, (slice){base + b->start, b->key_size});
    return order ? order : COMPARE(a->start, b->start);
}

oriel_status change_list_move(change_list *list, rocksdb_writebatch_t *batch, oriel_error *err) {
    TRY(buffer_check(&list->changes, err));
    TRY(buffer_check(&list->bytes, err));
    change *changes = (change *)list->changes.data;
    size_t count = list->changes.size / sizeof *changes;
    if (count == 0) return ORIEL_OK;
    qsort_r(changes, count, sizeof *changes, compare_changes, list->bytes.data);
    for (const change *c = changes; c < changes + count; c++) {
        const char *key = list->bytes.data + c->start;
        if (c->is_removal)
            rocksdb_writebatch_delete(batch, key, c->key_size);
        else
            rocksdb_writebatch_put(batch, key, c->key_size, key + c->key_size, c->value_size);
    }
    list->changes.size = list->bytes.size = 0;
    return ORIEL_OK;
}

void change_list_release(change_list *list) {
    buffer_release(&list->changes);
    buffer_release(&list->bytes);
}

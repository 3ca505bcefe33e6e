/* change_list.h - Puts and removals, gathered so that RocksDB gets them in order of key.
 *
 * Its memtable is a skip list, where keys in no order miss the processor's cache at every step. */
#pragma once

#include <rocksdb/c.h>

#include "base/buffer.h"

/* A zeroed one is empty. */
typedef struct change_list {
    buffer changes;
    buffer bytes; /* Their keys and values. */
} change_list;

/* `bytes` is NULL for a removal. A list that could not grow fails when it is moved. */
void change_list_add(change_list *list, slice key, const slice *bytes);

static inline size_t change_list_size(const change_list *list) {
    return list->changes.size + list->bytes.size;
}

/* Empties the list into the batch. The changes to one key stay in their order. */
oriel_status change_list_move(change_list *list, rocksdb_writebatch_t *batch, oriel_error *err);

void change_list_release(change_list *list);

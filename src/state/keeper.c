/* keeper.c - Applies one operation to each of an operator's shelves. */
#include "state/keeper.h"

#include "state/shelf_storage.h"

oriel_status keeper_restore(keeper *k, const task_storage *storage, oriel_error *err) {
    k->storage = *storage;
    k->is_weighed |= storage->memory_limit != 0;
    meter *previous = meter_switch(keeper_meter(k));
    oriel_status status = ORIEL_OK;
    for (shelf *s = k->shelves; s && status == ORIEL_OK; s = s->next)
        status = shelf_restore(s, err);
    meter_switch(previous);
    return status;
}

oriel_status keeper_save(keeper *k, oriel_error *err) {
    for (shelf *s = k->shelves; s; s = s->next) TRY(shelf_save(s, err));
    return ORIEL_OK;
}

oriel_status keeper_evict(keeper *k, oriel_error *err) {
    for (shelf *s = k->shelves; s; s = s->next) TRY(shelf_evict(s, err));
    return ORIEL_OK;
}

uint64_t keeper_count_windows(const keeper *k) {
    uint64_t count = 0;
    for (const shelf *s = k->shelves; s; s = s->next) count += shelf_count_windows(s);
    return count;
}

void keeper_release(keeper *k) {
    for (shelf *s = k->shelves; s; s = s->next) shelf_release(s);
    buffer_release(&k->name);
    buffer_release(&k->record);
    buffer_release(&k->body);
    arena_release(&k->scratch);
}

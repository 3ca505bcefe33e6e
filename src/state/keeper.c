/* keeper.c - Applies one operation to each of an operator's shelves. */
#include "state/keeper.h"

#include "state/shelf_storage.h"

oriel_status keeper_restore(keeper *k, const task_storage *storage, oriel_error *err) {
    k->storage = *storage;
    for (shelf *s = k->shelves; s; s = s->next) TRY(shelf_restore(s, err));
    return ORIEL_OK;
}

oriel_status keeper_save(keeper *k, oriel_error *err) {
    for (shelf *s = k->shelves; s; s = s->next) TRY(shelf_save(s, err));
    return ORIEL_OK;
}

oriel_status keeper_evict(keeper *k, oriel_error *err) {
    for (shelf *s = k->shelves; s; s = s->next) TRY(shelf_evict(s, err));
    return ORIEL_OK;
}

void keeper_release(keeper *k) {
    for (shelf *s = k->shelves; s; s = s->next) shelf_release(s);
    buffer_release(&k->name);
    buffer_release(&k->record);
    buffer_release(&k->body);
    arena_release(&k->scratch);
}

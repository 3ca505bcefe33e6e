/* kept_value.c - One owned value in a block that is reused. */
#include "func/kept_value.h"

#include "base/held.h"

oriel_status kept_value_set(kept_value *kept, value v, uint64_t sequence, oriel_error *err) {
    size_t extent = value_extent(v);
    char *space = kept->capacity ? (char *)kept->value.bytes : NULL;
    if (extent == 0 || extent > kept->capacity) {
        space = extent ? held_alloc(extent) : NULL;
        if (extent && !space) return fail_nomem(err);
        kept_value_release(kept);
        kept->capacity = extent;
    }
    kept->value = value_copy_to(v, &space);
    kept->sequence = sequence;
    return ORIEL_OK;
}

void kept_value_release(void *state) {
    kept_value *kept = state;
    if (kept->capacity) held_free((void *)kept->value.bytes);
    *kept = (kept_value){0};
}

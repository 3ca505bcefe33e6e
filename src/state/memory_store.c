/* memory_store.c - A skip list. It uses plain malloc, since it is no part of a task's memory. */
#include "state/memory_store.h"

#include <stdlib.h>

#include "base/random.h"

enum { LEVELS = 16 };

typedef struct node {
    slice key, bytes; /* They follow the links. */
    struct node *next[];
} node;

typedef struct memory_store {
    state_store base;
    node *first[LEVELS];
    uint64_t random;
} memory_store;

/* Returns the first node at or after `key`, and leaves in `links` what leads there on each level.
 */
static node *seek(memory_store *s, slice key, node **links[LEVELS]) {
    node **next = s->first;
    for (size_t level = LEVELS; level-- > 0;) {
        while (next[level] && slice_compare(next[level]->key, key) < 0) next = next[level]->next;
        links[level] = &next[level];
    }
    return next[0];
}

static void unlink_key(memory_store *s, slice key, node **links[LEVELS]) {
    node *found = seek(s, key, links);
    if (!found || !slice_equal(found->key, key)) return;
    for (size_t level = 0; level < LEVELS && *links[level] == found; level++)
        *links[level] = found->next[level];
    free(found);
}

static slice copy_to(char *place, slice bytes) {
    if (bytes.size) memcpy(place, bytes.data, bytes.size);
    return (slice){place, bytes.size};
}

static oriel_status put(state_store *self, slice key, slice bytes, oriel_error *err) {
    memory_store *s = (memory_store *)self;
    size_t height = 1;
    for (uint64_t bits = random_next(&s->random); height < LEVELS && bits % 4 == 0; bits /= 4)
        height++;
    node *added = malloc(sizeof *added + height * sizeof(node *) + key.size + bytes.size);
    if (!added) return fail_nomem(err);
    char *text = (char *)&added->next[height];
    added->key = copy_to(text, key);
    added->bytes = copy_to(text + key.size, bytes);
    node **links[LEVELS];
    unlink_key(s, key, links);
    for (size_t level = 0; level < height; level++) {
        added->next[level] = *links[level];
        *links[level] = added;
    }
    return ORIEL_OK;
}

static oriel_status remove_key(state_store *self, slice key, UNUSED oriel_error *err) {
    node **links[LEVELS];
    unlink_key((memory_store *)self, key, links);
    return ORIEL_OK;
}

static oriel_status get(state_store *self, slice key, buffer *out, bool *found, oriel_error *err) {
    node **links[LEVELS];
    const node *nearest = seek((memory_store *)self, key, links);
    *found = nearest && slice_equal(nearest->key, key);
    if (*found) buffer_append(out, nearest->bytes);
    return buffer_check(out, err);
}

static oriel_status scan(state_store *self, slice prefix, slice from, store_visit_fn *visit,
                         void *context, oriel_error *err) {
    node **links[LEVELS];
    bool stop = false;
    for (const node *n = seek((memory_store *)self, from, links);
         n && !stop && slice_has_prefix(n->key, prefix); n = n->next[0])
        TRY(visit(context, n->key, n->bytes, &stop, err));
    return ORIEL_OK;
}

state_store *memory_store_new(void) {
    memory_store *s = calloc(1, sizeof *s);
    if (!s) return NULL;
    s->base = (state_store){put, remove_key, get, scan};
    return &s->base;
}

void memory_store_free(state_store *store) {
    memory_store *s = (memory_store *)store;
    for (node *n = s ? s->first[0] : NULL, *next; n; n = next) {
        next = n->next[0];
        free(n);
    }
    free(s);
}

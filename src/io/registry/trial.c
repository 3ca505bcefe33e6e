/* trial.c - A list of the changes, which is searched before the real registry is asked. */
#include "io/registry/trial.h"

typedef struct trial_change {
    const char *subject;
    const schema_text *added; /* NULL if the subject was deleted. */
    int32_t number;
    const struct trial_change *earlier;
} trial_change;

static trial_registry *trial_of(schema_registry *self) {
    return CONTAINER_OF(self, trial_registry, base);
}

static const trial_change *last_change(const trial_registry *t, const char *subject) {
    const trial_change *c = t->newest;
    while (c && strcmp(c->subject, subject) != 0) c = c->earlier;
    return c;
}

static oriel_status note_change(trial_registry *t, const char *subject, const schema_text *added,
                                oriel_error *err) {
    const trial_change *earlier = t->newest;
    trial_change *c;
    TRY(ALLOCATE(t->arena, c, 1, err));
    *c = (trial_change){arena_text(t->arena, slice_of(subject)), added,
                        earlier ? earlier->number + 1 : 1, earlier};
    if (!c->subject) return fail_nomem(err);
    t->newest = c;
    return ORIEL_OK;
}

static oriel_status find_id(schema_registry *self, int32_t id, const schema_text **out,
                            oriel_error *err) {
    trial_registry *t = trial_of(self);
    for (const trial_change *c = t->newest; c; c = c->earlier) {
        if (!c->added || c->added->id != id) continue;
        *out = c->added;
        return ORIEL_OK;
    }
    return t->link->base.find_id(&t->link->base, id, out, err);
}

static oriel_status find_latest(schema_registry *self, const char *subject, const schema_text **out,
                                oriel_error *err) {
    trial_registry *t = trial_of(self);
    const trial_change *c = last_change(t, subject);
    if (!c) return t->link->base.find_latest(&t->link->base, subject, out, err);
    *out = c->added;
    return ORIEL_OK;
}

/* The real registry can judge only a subject that is still as it knows it. */
static oriel_status add(schema_registry *self, const char *subject, const schema_text *proposed,
                        const schema_text **out, oriel_error *err) {
    trial_registry *t = trial_of(self);
    const trial_change *newest = t->newest;
    if (!last_change(t, subject)) TRY(registry_link_check(t->link, subject, proposed, err));
    schema_text *copy;
    TRY(ALLOCATE(t->arena, copy, 1, err));
    TRY(schema_text_copy(proposed, t->arena, copy, err));
    if (copy->id == 0) copy->id = INT32_MAX - (newest ? newest->number : 0);
    *out = copy;
    return note_change(t, subject, copy, err);
}

/* The question shows whether the real registry could be reached. */
static oriel_status delete_subject(schema_registry *self, const char *subject, oriel_error *err) {
    const schema_text *unused;
    TRY(find_latest(self, subject, &unused, err));
    return note_change(trial_of(self), subject, NULL, err);
}

void trial_registry_init(trial_registry *t, registry_link *link, arena *a) {
    *t = (trial_registry){{find_id, find_latest, add, delete_subject}, link, a, NULL};
}

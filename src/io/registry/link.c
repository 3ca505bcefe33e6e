/* link.c - Every call is a question, which is put to the chosen registry until it answers. */
#include "io/registry/link.h"

#include <poll.h>

#include "base/hash.h"
#include "format/memory_registry.h"
#include "io/clock.h"
#include "io/database.h"
#include "io/registry/client.h"
#include "plan/settings.h"

#define DISOWNED                                                                                 \
    "this server's own schema registry lacks schemas that its statements were run with. All of " \
    "a cluster needs one registry: set " SETTING_REGISTRY_URL                                    \
    ", perhaps to one server's /registry"

enum { PAUSE_MS = 50, WARNING_INTERVAL_MS = 30000 };

typedef enum question_kind { FIND_ID, FIND_LATEST, ADD, CHECK, HAS, DELETE_SUBJECT } question_kind;

typedef struct question {
    question_kind kind;
    int32_t id;
    const char *subject;
    const schema_text *proposed, **out;
    bool *truth;
} question;

static void warn(const registry_link *l, const char *message) {
    if (l->options.warn) l->options.warn(l->options.context, message);
}

/* ---- Opening ---- */

/* On a broker, records outlive this process and are read by others. */
static oriel_status check_reach(const registry_link *l, oriel_error *err) {
    if (!settings_text(l->options.settings, SETTING_BROKERS)) return ORIEL_OK;
    if (!l->options.data_dir)
        return fail(err, ORIEL_MISUSE,
                    "on a broker, schemas must outlast this process: set " SETTING_REGISTRY_URL
                    ", or name a data directory to keep them in");
    if (!l->options.served_at)
        warn(l, "no " SETTING_REGISTRY_URL " is set, so schemas are kept in the data directory, "
                "and their ids mean nothing to other users of the broker");
    return ORIEL_OK;
}

/* Opening its database is what shows a directory to be Oriel's, or makes it so. */
static oriel_status open_journal(registry_link *l, oriel_error *err) {
    if (!l->options.is_directory_open) {
        database *db;
        TRY(database_open(l->options.data_dir, 0, &db, err));
        database_close(db);
    }
    oriel_status status =
        journal_open(l->options.data_dir, memory_registry_lock(l->embedded), &l->journal, err);
    memory_registry_unlock(l->embedded);
    return status;
}

static slice stated_url(const registry_link *l) {
    const char *url = settings_text(l->options.settings, SETTING_REGISTRY_URL);
    return slice_of(url ? url : "");
}

/* So every server of a cluster can have the same settings. */
static bool names_another(const registry_link *l, slice url) {
    if (slice_ends_with(url, "/")) url.size--;
    const char *own = l->options.served_at;
    return url.size > 0 && !(own && slice_equal(url, slice_of(own)));
}

/* A SET may have come since it was opened. */
static oriel_status check_unchanged(const registry_link *l, oriel_error *err) {
    slice url = stated_url(l);
    if (l->client ? l->url_hash == hash_bytes(url, 0) : !names_another(l, url)) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE,
                SETTING_REGISTRY_URL " cannot change once a schema has been used");
}

oriel_status registry_link_open(registry_link *l, oriel_error *err) {
    if (atomic_load(&l->is_disowned)) return fail(err, ORIEL_UNAVAILABLE, DISOWNED);
    if (l->client || l->embedded) return ORIEL_OK;
    if (names_another(l, stated_url(l))) {
        l->url_hash = hash_bytes(stated_url(l), 0);
        return registry_client_open(l->options.settings, &l->client, err);
    }
    TRY(check_reach(l, err));
    TRY(memory_registry_new(&l->embedded, err));
    oriel_status status = l->options.data_dir ? open_journal(l, err) : ORIEL_OK;
    if (status != ORIEL_OK) registry_link_close(l);
    return status;
}

void registry_link_close(registry_link *l) {
    registry_client_close(l->client);
    memory_registry_free(l->embedded);
    journal_close(l->journal);
    l->client = l->embedded = NULL;
    l->journal = NULL;
}

void registry_link_expect(registry_link *l, const schema_text *text) {
    if (l->client || atomic_load(&l->is_disowned)) return;
    bool is_known = false;
    if (l->embedded) {
        const stored_schema *own =
            schema_store_find_any(memory_registry_lock(l->embedded), text->id);
        is_known = own && slice_equal(own->text.text, text->text);
        memory_registry_unlock(l->embedded);
    }
    if (is_known) return;
    atomic_store(&l->is_disowned, true);
    warn(l, DISOWNED);
}

/* ---- Asking ---- */

static oriel_status ask_once(registry_link *l, const question *q, bool is_hurried,
                             oriel_error *err) {
    schema_registry *r = l->client ? l->client : l->embedded;
    switch (q->kind) {
    case FIND_ID:
        return l->client && !is_hurried ? registry_client_await_id(r, q->id, q->out, err)
                                        : r->find_id(r, q->id, q->out, err);
    case FIND_LATEST: return r->find_latest(r, q->subject, q->out, err);
    case ADD: return r->add(r, q->subject, q->proposed, q->out, err);
    case CHECK:
        return l->client ? registry_client_check(r, q->subject, q->proposed, err)
                         : memory_registry_check(r, q->subject, q->proposed, err);
    case HAS:
        if (l->client) return registry_client_has(r, q->subject, q->id, q->truth, err);
        *q->truth = memory_registry_has(r, q->subject, q->id);
        return ORIEL_OK;
    default: return r->delete_subject(r, q->subject, err);
    }
}

static void warn_of_wait(registry_link *l, oriel_error why) {
    if (monotonic_ms() < atomic_load(&l->next_warning_ms)) return;
    atomic_store(&l->next_warning_ms, monotonic_ms() + WARNING_INTERVAL_MS);
    error_append(&why, "; waiting, and trying again");
    warn(l, why.message);
}

static oriel_status ask(schema_registry *self, question q, oriel_error *err) {
    registry_link *l = CONTAINER_OF(self, registry_link, base);
    const link_options *owner = &l->options;
    TRY(registry_link_open(l, err));
    bool is_hurried = owner->is_hurried && owner->is_hurried(owner->context);
    if (!is_hurried && q.subject) TRY(check_unchanged(l, err));
    for (int64_t start_ms = monotonic_ms();; poll(NULL, 0, PAUSE_MS)) {
        oriel_status status = ask_once(l, &q, is_hurried, err);
        if (status != ORIEL_UNAVAILABLE || is_hurried || !owner->keeps_waiting) return status;
        if (!owner->keeps_waiting(owner->context, monotonic_ms() - start_ms)) return status;
        warn_of_wait(l, *err);
    }
}

static oriel_status find_id(schema_registry *self, int32_t id, const schema_text **out,
                            oriel_error *err) {
    return ask(self, (question){FIND_ID, .id = id, .out = out}, err);
}

static oriel_status find_latest(schema_registry *self, const char *subject, const schema_text **out,
                                oriel_error *err) {
    return ask(self, (question){FIND_LATEST, .subject = subject, .out = out}, err);
}

static oriel_status add(schema_registry *self, const char *subject, const schema_text *proposed,
                        const schema_text **out, oriel_error *err) {
    return ask(self, (question){ADD, .subject = subject, .proposed = proposed, .out = out}, err);
}

static oriel_status delete_subject(schema_registry *self, const char *subject, oriel_error *err) {
    return ask(self, (question){DELETE_SUBJECT, .subject = subject}, err);
}

oriel_status registry_link_check(registry_link *l, const char *subject, const schema_text *proposed,
                                 oriel_error *err) {
    return ask(&l->base, (question){CHECK, .subject = subject, .proposed = proposed}, err);
}

oriel_status registry_link_has(registry_link *l, const char *subject, int32_t id, bool *out,
                               oriel_error *err) {
    return ask(&l->base, (question){HAS, .id = id, .subject = subject, .truth = out}, err);
}

void registry_link_init(registry_link *l, const link_options *options) {
    *l = (registry_link){.base = {find_id, find_latest, add, delete_subject}, .options = *options};
}

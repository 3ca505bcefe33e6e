/* build.c - Cuts a builder's graph into queries, one for each step whose records leave a query.
 *
 * Steps with no state are repeated in every query that needs them. State never is: where its
 * records go two ways, or to the right side of a join, they pass through a relay, which is a topic
 * of its own. So do those of a topic that one query would otherwise read twice. */
#include "api/handle.h"
#include "api/steps.h"
#include "plan/chain.h"
#include "runtime/internal_name.h"

typedef struct build {
    oriel_engine *handle;
    const catalog *catalog;
    arena *arena;
    oriel_error *err;
} build;

static bool is_end(const step *s) {
    return s->kind == STEP_TO || s->kind == STEP_FOR_EACH || s->kind == STEP_NAME;
}

static bool leads_somewhere(const step *s) {
    return is_end(s) || s->user_count > 0;
}

static void count_users(const oriel_builder *b) {
    for (size_t i = b->step_count; i-- > 0;) {
        const step *s = b->steps[i];
        if (!leads_somewhere(s)) continue;
        if (s->input) s->input->user_count++;
        if (s->right) s->right->user_count++;
    }
}

static const char *first_topic(const step *s) {
    while (s->input) s = s->input;
    return s->name;
}

/* `stem`, or else the first of stem-2, stem-3 ... that no stream or table has. */
static oriel_status choose_name(const build *b, const char *stem, const char **out) {
    *out = stem;
    for (int number = 2; *out && catalog_find_source(b->catalog, *out); number++)
        *out = arena_printf(b->arena, "%s-%d", stem, number);
    return *out ? ORIEL_OK : fail_nomem(b->err);
}

static oriel_status name_relay_topic(const build *b, source_def *def) {
    buffer topic = buffer_in(b->arena);
    append_internal_name(&topic, &b->catalog->settings, slice_of(def->name));
    def->topic = buffer_text(&topic);
    return buffer_check(&topic, b->err);
}

/* It is named so that SQL's streams keep their names. Two on one topic have the same name, which
 * does not depend on their order. */
static oriel_status define_source(const build *b, step *s) {
    source_def *def;
    TRY(ALLOCATE(b->arena, def, 1, b->err));
    *def = plain_source((schema){.is_table = s->is_table, .may_delete = s->is_table});
    def->name = arena_printf(b->arena, "from:%s", s->name);
    def->topic = s->name;
    def->sql = "-- a builder's source";
    def->time.extract = s->callback.extract ? apply_extractor : NULL;
    def->time.context = &s->callback;
    s->stored = def;
    TRY(arena_check(b->arena, b->err));
    return engine_define_source(b->handle->engine, def, b->err);
}

/* With no topic it gets one of its own. */
static oriel_status define_sink(const build *b, source_def *def, const char *stem) {
    if (def->topic) stem = arena_printf(b->arena, "to:%s", stem);
    TRY(choose_name(b, stem, &def->name));
    if (!def->topic) TRY(name_relay_topic(b, def));
    def->sql = arena_printf(b->arena, "-- a builder's %s", def->name);
    TRY(arena_check(b->arena, b->err));
    return engine_define_source(b->handle->engine, def, b->err);
}

static oriel_status add_step(const build *b, chain *c, step *s);

/* Begins a chain, and takes it as far as the records of `s`. */
static oriel_status reach(const build *b, chain *c, step *s) {
    return s->stored ? chain_read(c, s->stored) : add_step(b, c, s);
}

static oriel_status plan_up_to(const build *b, step *s, plan **out) {
    chain *c;
    TRY(chain_new(b->catalog, &c, b->err));
    TRY(reach(b, c, s));
    return chain_end(c, out);
}

/* Starts a query that writes the records of `s` to a topic, or to a relay if that is NULL. */
static oriel_status write_to(const build *b, step *s, const char *stem, const char *topic,
                             const source_def **out) {
    plan *p;
    query *started;
    TRY(plan_up_to(b, s, &p));
    source_def *def;
    TRY(ALLOCATE(b->arena, def, 1, b->err));
    *out = def;
    *def = plain_source(p->schema);
    def->topic = topic;
    def->is_derived = true;
    def->window_retention_ms = s->key_window.retention_ms;
    TRY(define_sink(b, def, stem));
    query_title title = {.name = topic ? topic : def->name, .sql = def->sql};
    oriel_status status = engine_start_plan(b->handle->engine, title, p, def, &started, b->err);
    return status == ORIEL_INVALID_SQL ? ORIEL_FAILED : status;
}

static oriel_status relay(const build *b, step *s, const source_def **out) {
    const char *stem = arena_printf(b->arena, "%s-relay", first_topic(s));
    return stem ? write_to(b, s, stem, NULL, out) : fail_nomem(b->err);
}

static bool can_be_right_side(const chain *c, const step *s) {
    if (s->has_state) return false;
    while (!s->stored) s = s->input;
    return !chain_reads_topic(c, s->stored->topic);
}

static oriel_status add_join(const build *b, chain *c, const step *s) {
    chain *right;
    TRY(chain_new_side(c, &right));
    if (can_be_right_side(c, s->right)) {
        TRY(reach(b, right, s->right));
    } else {
        const source_def *copy;
        TRY(relay(b, s->right, &copy));
        TRY(chain_read(right, copy));
    }
    return chain_join(c, right, s->join_node, s->join, s->transform);
}

/* An aggregate that holds its own rows back needs no buffer, and has faster ways to them. */
static bool is_just_final(const step *s) {
    const suppress_rule *rule = &s->suppression;
    return s->kind == STEP_SUPPRESS && s->input->kind == STEP_AGGREGATE && !s->input->stored &&
           rule->window.kind != WINDOW_NONE && rule->max_rows == UINT64_MAX &&
           rule->max_bytes == UINT64_MAX;
}

static oriel_status add_step(const build *b, chain *c, step *s) {
    if (is_just_final(s)) {
        s->input->key_window.is_final = true;
        return add_step(b, c, s->input);
    }
    TRY(reach(b, c, s->input));
    switch (s->kind) {
    case STEP_TRANSFORM: return chain_transform(c, s->transform);
    case STEP_TO_STREAM: chain_to_stream(c); return ORIEL_OK;
    case STEP_AGGREGATE:
        return chain_aggregate(c, &s->key_window, s->aggregate, s->aggregate != &count_as_bytes);
    case STEP_SUPPRESS: return chain_suppress(c, &s->suppression);
    case STEP_JOIN: return add_join(b, c, s);
    default: return ORIEL_OK;
    }
}

static oriel_status start_for_each(const build *b, step *s) {
    plan *p;
    query *started;
    record_consumer *consumer;
    TRY(plan_up_to(b, s->input, &p));
    TRY(ALLOCATE(b->arena, consumer, 1, b->err));
    *consumer = (record_consumer){s->callback.consume, s->callback.context, &p->schema};
    query_title title = {.name = arena_printf(b->arena, "%s-for-each", first_topic(s)),
                         .sql = "-- a builder's oriel_for_each",
                         .is_shared = true};
    TRY(arena_check(b->arena, b->err));
    engine *e = b->handle->engine;
    TRY(engine_start_plan(e, title, p, NULL, &started, b->err));
    return engine_watch_query(e, started, (row_sink){record_consumer_write, consumer}, b->err);
}

/* Its inputs have had their turn. */
static oriel_status build_step(const build *b, step *s) {
    const source_def *sink;
    switch (s->kind) {
    case STEP_SOURCE: return define_source(b, s);
    case STEP_NAME: return write_to(b, s->input, s->name, NULL, &s->stored);
    case STEP_TO: return write_to(b, s->input, s->name, s->name, &sink);
    case STEP_FOR_EACH: return start_for_each(b, s);
    default: break;
    }
    s->has_state = s->input->has_state || s->kind == STEP_AGGREGATE || s->kind == STEP_SUPPRESS ||
                   s->kind == STEP_JOIN;
    if (!s->has_state || s->user_count == 1) return ORIEL_OK;
    TRY(relay(b, s, &sink));
    s->stored = sink;
    s->has_state = false;
    return ORIEL_OK;
}

static oriel_status check_name_is_free(const catalog *c, const oriel_builder *builder,
                                       const step *named, oriel_error *err) {
    bool is_taken = catalog_find_source(c, named->name) != NULL;
    for (size_t i = 0; i < builder->step_count; i++) {
        const step *s = builder->steps[i];
        is_taken |= s != named && s->kind == STEP_NAME && strcmp(s->name, named->name) == 0;
    }
    if (!is_taken) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "oriel_named: a stream or table is called %s already",
                named->name);
}

static oriel_status check_builder(oriel_engine *h, const oriel_builder *builder, oriel_error *err) {
    if (!builder) return fail_nomem(err);
    if (builder->failure != ORIEL_OK) *err = builder->error;
    TRY(builder->failure);
    bool has_end = false;
    for (size_t i = 0; i < builder->step_count; i++) {
        const step *s = builder->steps[i];
        if (s->kind == STEP_NAME)
            TRY(check_name_is_free(engine_catalog(h->engine), builder, s, err));
        has_end |= is_end(s);
    }
    if (has_end) return life_check_definable(h, err);
    return fail(err, ORIEL_MISUSE,
                "the steps lead nowhere: end them with oriel_to, oriel_for_each or oriel_named");
}

static oriel_status build_all(oriel_engine *h, oriel_builder *builder, oriel_error *err) {
    build b = {h, engine_catalog(h->engine), &builder->arena, err};
    builder->next = h->builders;
    h->builders = builder;
    call_work(h);
    count_users(builder);
    for (size_t i = 0; i < builder->step_count; i++)
        if (leads_somewhere(builder->steps[i])) TRY(build_step(&b, builder->steps[i]));
    return ORIEL_OK;
}

oriel_status oriel_build(oriel_engine *h, oriel_builder *builder, oriel_error *err) {
    oriel_status status = call_begin(h, err);
    if (status != ORIEL_OK) {
        builders_free(builder);
        return status;
    }
    status = check_builder(h, builder, &h->error);
    if (status == ORIEL_OK) return call_end(h, build_all(h, builder, &h->error), err);
    builders_free(builder);
    return call_end(h, status, err);
}

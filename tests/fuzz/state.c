/* state.c - The input is a byte that chooses one of samples/queries.txt, and then keys and records
 * in turn, as a changelog has them. The query must refuse that state, or go on from it through the
 * second half of some traffic. The seeds are what it saves after the first half. */
#include "script.h"
#include "state/memory_store.h"

enum { MOST_QUERIES = 32, HALF_OF_TRAFFIC = 14, MOST_ROWS = 1000 };
enum { EVICTS = 0x80 }; /* In the first byte: keys are read one by one, as they are needed. */

typedef struct sample {
    slice sources, query;
} sample;

static sample samples[MOST_QUERIES];

static size_t count_samples(void) {
    static arena lasting;
    static size_t count;
    if (count > 0) return count;
    slice rest = read_whole_file("tests/fuzz/samples/queries.txt", &lasting);
    slice sources = take_part(&rest, &lasting);
    while (rest.size > 0) {
        REQUIRE(count < MOST_QUERIES);
        samples[count++] = (sample){.sources = sources, .query = take_part(&rest, &lasting)};
    }
    return count;
}

typedef struct trial {
    engine *engine;
    engine_storage storage;
    const schema *result;
    size_t row_count;
} trial;

/* A stored time can rightly leave a great many windows to fill. */
static oriel_status take_rows(void *context, const batch *rows, oriel_error *err) {
    trial *t = context;
    FOR_EACH_ROW (rows, row) {
        for (size_t i = 0; i < t->result->column_count; i++) {
            value v = rows->columns[i][row];
            REQUIRE(value_is_null(v) || v.kind == t->result->columns[i].type->kind);
        }
    }
    t->row_count += rows->row_count;
    return t->row_count > MOST_ROWS ? fail(err, ORIEL_IO, "enough rows") : ORIEL_OK;
}

static void start(trial *t, const sample *s, bool evicts) {
    oriel_error err;
    *t = (trial){.storage = {memory_store_new(), memory_store_new(), .memory_limit = evicts}};
    REQUIRE(t->storage.store && t->storage.notes);
    engine_options options = {.batch_rows = 8,
                              .has_manual_clock = true,
                              .starts_clock_at_zero = true,
                              .storage = &t->storage};
    REQUIRE_OK(engine_new(&options, &t->engine, &err));
    execute_script(t->engine, s->sources);
    query *q = execute_script(t->engine, s->query);
    t->result = &query_describe(q).format->schema;
    REQUIRE_OK(engine_watch_query(t->engine, q, (row_sink){take_rows, t}, &err));
}

static void stop(trial *t) {
    engine_free(t->engine);
    memory_store_free(t->storage.store);
    memory_store_free(t->storage.notes);
}

/* Three keys, about a second apart and a little out of order, on each topic that is read. */
static oriel_status send_traffic(engine *e, int first, arena *a, oriel_error *err) {
    static const char *const topics[] = {"s", "o", "g", "z"};
    for (int i = first; i < first + HALF_OF_TRAFFIC; i++) {
        const char *text = arena_printf(
            a, "{\"n\":%d,\"d\":%d.5,\"m\":%de20,\"t\":\"k%d\",\"a\":[%d]}", i % 5, i, i, i % 4, i);
        for (int t = 0; t < (int)LENGTH(topics); t++) {
            if (!engine_describe_topic(e, topics[t]).is_read) continue;
            record r = {.key = slice_of(arena_printf(a, "k%d", (i + t * (i / 4)) % 3)),
                        .value = slice_of(text),
                        .time_ms = 1000 * (i % 4 == 3 ? i - 3 : i) + t};
            TRY(engine_queue(e, topics[t], &r, err));
        }
    }
    TRY(engine_drain(e, err));
    return engine_save(e, err);
}

static void replay(state_store *store, slice input, arena *a) {
    oriel_error err;
    while (input.size > 0) {
        slice key = take_part(&input, a), bytes = take_part(&input, a);
        REQUIRE_OK(bytes.size ? store->put(store, key, bytes, &err)
                              : store->remove(store, key, &err));
    }
}

static oriel_status go_on(engine *e, arena *a, oriel_error *err) {
    TRY(engine_restore(e, err));
    TRY(send_traffic(e, HALF_OF_TRAFFIC, a, err));
    TRY(engine_advance_clock(e, 60000, err));
    return engine_finish(e, err);
}

static oriel_status restart(slice input, arena *a, oriel_error *err) {
    uint8_t choice = take_byte(&input);
    trial t;
    start(&t, &samples[(choice & ~EVICTS) % count_samples()], choice & EVICTS);
    replay(t.storage.store, input, a);
    oriel_status status = go_on(t.engine, a, err);
    stop(&t);
    return status;
}

static void run(slice input, arena *a) {
    oriel_error err = {0};
    oriel_status status = restart(input, a, &err);
    REQUIRE(status == ORIEL_OK || (status != ORIEL_NOMEM && err.message[0]));
}

/* A task may lack its terms, which are long, and which few changes would get past. */
static oriel_status append_record(void *seed, slice key, slice bytes, UNUSED bool *stop,
                                  oriel_error *err) {
    buffer *out = seed;
    bool is_terms = key.size == 3 && key.data[0] == 'q' && key.data[2] == '.';
    if (is_terms && out->data[0] != 0) return ORIEL_OK;
    buffer_append(out, key);
    buffer_append_text(out, PART_BREAK);
    buffer_append(out, bytes);
    buffer_append_text(out, PART_BREAK);
    return buffer_check(out, err);
}

static void add_saved_state(size_t choice, arena *a) {
    oriel_error err;
    trial t;
    buffer seed = buffer_in(a);
    buffer_append_char(&seed, (char)choice);
    start(&t, &samples[choice & ~EVICTS], false);
    REQUIRE_OK(send_traffic(t.engine, 0, a, &err));
    state_store *saved = t.storage.store;
    REQUIRE_OK(saved->scan(saved, slice_of(""), slice_of(""), append_record, &seed, &err));
    stop(&t);
    REQUIRE_OK(restart(buffer_slice(&seed), a, &err));
    add_seed(buffer_slice(&seed));
}

static void make_seeds(arena *a) {
    for (size_t i = 0; i < count_samples(); i++) {
        add_saved_state(i, a);
        add_saved_state(i | EVICTS, a);
    }
}

const fuzz_target state_target = {"state", run, make_seeds};

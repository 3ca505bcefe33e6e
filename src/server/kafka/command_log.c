/* command_log.c - Writes and reads the command topic. */
#include "server/kafka/command_log.h"

#include "io/clock.h"
#include "runtime/internal_name.h"

enum {
    QUEUE_BYTES = 4 << 20,
    WAIT_MS = 50,
    PATIENCE_MS = 10000, /* With a broker that has commands and sends none. */
    RETRY_PAUSE_MS = 30000,
};

static oriel_status ensure_topic(command_log *c, oriel_error *err) {
    const settings *s = c->link->platform->options.settings;
    append_internal_name(&c->topic, s, slice_of("commands"));
    topic_recipe recipe = {.name = buffer_text(&c->topic),
                           .partitions = 1,
                           .replicas = (int)settings_number(s, SETTING_REPLICATION),
                           .cleanup = "delete",
                           .retention_ms = -1};
    TRY(buffer_check(&c->topic, err));
    int count;
    TRY(admin_count_partitions(c->link->admin, recipe.name, &count, err));
    return count ? ORIEL_OK : admin_create_topic(c->link->admin, &recipe, err);
}

static oriel_status open_producer(command_log *c, oriel_error *err) {
    kafka_options options = link_client_options(c->link);
    producer_options own = {.queue_bytes = QUEUE_BYTES, .is_awaited = true};
    return producer_open(&options, own, &c->producer, err);
}

oriel_status command_log_open(command_log *c, oriel_error *err) {
    TRY(open_producer(c, err));
    TRY(ensure_topic(c, err));
    kafka_options options = link_client_options(c->link);
    return fetcher_open(&options, QUEUE_BYTES, &c->fetcher, err);
}

void command_log_close(command_log *c) {
    partition_reader_close(c->reader);
    link_drop_fetcher(c->link, c->fetcher);
    link_drop_producer(c->link, c->producer);
    arena_release(&c->arena);
    buffer_release(&c->topic);
}

void command_log_tick(command_log *c) {
    oriel_error none; /* Nothing is on its way between two calls of command_log_add. */
    if (c->producer) producer_poll(c->producer, &none);
    fetcher_wait(c->fetcher, 0);
}

static oriel_status deliver(command_log *c, slice command, receipt *proof, oriel_error *err) {
    if (!c->producer) TRY(open_producer(c, err));
    producer_topic *target;
    TRY(producer_find_topic(c->producer, buffer_text(&c->topic), &target, err));
    record r = {.value = command, .time_ms = wall_clock_ms()};
    TRY(producer_send(c->producer, target, 0, &r, proof, err));
    return producer_flush(c->producer, err);
}

/* A producer that is being closed leaves its receipts alone. */
oriel_status command_log_add(command_log *c, slice command, int64_t *number, oriel_error *err) {
    TRY(link_require(c->link, err));
    receipt proof = {0};
    oriel_status status = deliver(c, command, &proof, err);
    *number = proof.end_offset - 1;
    if (status == ORIEL_OK) return ORIEL_OK;
    link_drop_producer(c->link, c->producer);
    c->producer = NULL;
    if (status == ORIEL_UNAVAILABLE) error_append(err, "; the statement may yet take effect");
    return status;
}

int64_t command_log_position(const command_log *c) {
    const fetched *got = &c->fetched;
    return c->given_count < got->count ? got->offsets[c->given_count] : got->next_offset;
}

static oriel_status fetch(command_log *c, oriel_error *err) {
    int64_t offset = c->fetched.next_offset;
    if (!c->reader)
        TRY(fetcher_read(c->fetcher, buffer_text(&c->topic), 0, offset, &c->reader, err));
    arena_reset(&c->arena);
    c->given_count = 0;
    oriel_status status = partition_reader_take(c->reader, &c->arena, &c->fetched, err);
    if (status == ORIEL_OK) return ORIEL_OK;
    c->fetched = (fetched){.next_offset = offset};
    partition_reader_close(c->reader);
    c->reader = NULL;
    return status;
}

static oriel_status give_fetched(command_log *c, command_fn *take, void *context,
                                 oriel_error *err) {
    while (c->given_count < c->fetched.count) {
        size_t i = c->given_count++;
        TRY(take(context, c->fetched.offsets[i], c->fetched.records[i].value, err));
    }
    return ORIEL_OK;
}

/* A server that cannot hear of new commands can still go on with those that it has. */
static oriel_status read_at_hand(command_log *c, command_fn *take, void *context,
                                 oriel_error *err) {
    TRY(give_fetched(c, take, context, err));
    if (!c->reader && monotonic_ms() < c->next_try_ms) return ORIEL_OK;
    if (fetch(c, err) != ORIEL_OK) {
        link_warn(c->link, "%s; trying again later", err->message);
        c->next_try_ms = monotonic_ms() + RETRY_PAUSE_MS;
    }
    if (c->fetched.count > 0) link_ring(c->link);
    return give_fetched(c, take, context, err);
}

static oriel_status find_end(command_log *c, int64_t *out, oriel_error *err) {
    const char *name = buffer_text(&c->topic);
    offset_range range;
    TRY(link_require(c->link, err));
    TRY(admin_offsets(c->link->admin, name, 0, &range, err));
    *out = range.end;
    if (command_log_position(c) >= range.start && command_log_position(c) <= range.end)
        return ORIEL_OK;
    return fail(err, ORIEL_FAILED,
                "topic %s has lost some of its records, which were the service's statements; it "
                "must never expire or be deleted",
                name);
}

static oriel_status await_more(command_log *c, oriel_error *err) {
    int64_t offset = command_log_position(c);
    for (int64_t deadline_ms = monotonic_ms() + PATIENCE_MS; monotonic_ms() < deadline_ms;) {
        TRY(fetch(c, err));
        if (c->fetched.next_offset > offset) return ORIEL_OK;
        TRY(link_require(c->link, err));
        fetcher_wait(c->fetcher, WAIT_MS);
    }
    return fail(err, ORIEL_UNAVAILABLE, "cannot read topic %s: the broker sends nothing",
                buffer_text(&c->topic));
}

oriel_status command_log_read(command_log *c, bool to_the_end, command_fn *take, void *context,
                              oriel_error *err) {
    if (!to_the_end) return read_at_hand(c, take, context, err);
    int64_t end;
    TRY(find_end(c, &end, err));
    TRY(give_fetched(c, take, context, err));
    while (command_log_position(c) < end) {
        TRY(await_more(c, err));
        link_ring(c->link);
        TRY(give_fetched(c, take, context, err));
    }
    return ORIEL_OK;
}

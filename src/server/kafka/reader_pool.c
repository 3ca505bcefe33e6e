/* reader_pool.c - A cursor looks for its feed each time that it is asked, and prefers the first
 * lane that is near. That is all it takes for two feeds that meet to become one. */
#include "server/kafka/reader_pool.h"

#include <stdlib.h>

#include "io/clock.h"
#include "server/kafka/feed.h"

enum {
    LANE_COUNT = 8,
    QUEUE_BYTES = 4 << 20,
    TURN_MS = 1000,
    MOST_IDLE_MS = 10000, /* Of a fetcher that reads nothing. */
    NO_LANE = -1,
};

typedef struct cursor cursor;

typedef struct lane {
    fetcher *fetcher; /* NULL while it is not needed. */
    size_t feed_count;
    int64_t idle_since_ms;
} lane;

typedef struct pooled_partition {
    pooled_topic *topic;
    int number;
    cursor *cursors; /* A list. */
    feed feeds[LANE_COUNT];
    size_t cursor_counts[LANE_COUNT];
    int64_t turn_ends_ms[LANE_COUNT];
    struct pooled_partition *next;
} pooled_partition;

struct pooled_topic {
    broker_link *link;
    lane lanes[LANE_COUNT];
    pooled_partition *partitions; /* A list. */
    uint64_t ticket_count;
    bool has_waiter;
    pooled_topic *next;
    char name[];
};

struct cursor {
    partition_reader base;
    pooled_partition *partition;
    int64_t offset;
    int lane;
    uint64_t ticket; /* While it waits for a lane; else 0. */
    feed_chunk *held;
    promise promise;
    cursor *next;
};

static void close_feed(pooled_partition *p, int number) {
    for (cursor *c = p->cursors; c; c = c->next)
        if (c->lane == number) c->lane = NO_LANE;
    p->cursor_counts[number] = 0;
    feed_close(&p->feeds[number]);
    p->topic->lanes[number].feed_count--;
    p->topic->lanes[number].idle_since_ms = monotonic_ms();
}

static oriel_status open_feed(pooled_partition *p, int number, int64_t offset, oriel_error *err) {
    lane *l = &p->topic->lanes[number];
    kafka_options options = link_client_options(p->topic->link);
    oriel_status status =
        l->fetcher ? ORIEL_OK : fetcher_open(&options, QUEUE_BYTES, &l->fetcher, err);
    if (status != ORIEL_OK) {
        fetcher_close(l->fetcher);
        l->fetcher = NULL;
        return status;
    }
    partition_reader *source;
    TRY(fetcher_read(l->fetcher, p->topic->name, p->number, offset, &source, err));
    feed_open(&p->feeds[number], source, offset);
    p->turn_ends_ms[number] = monotonic_ms() + TURN_MS;
    l->feed_count++;
    return ORIEL_OK;
}

static void move_cursor(cursor *c, int number) {
    pooled_partition *p = c->partition;
    int old = c->lane;
    c->lane = number;
    if (number != NO_LANE) {
        p->cursor_counts[number]++;
        c->ticket = 0;
    }
    if (old != NO_LANE && --p->cursor_counts[old] == 0) close_feed(p, old);
}

static int lane_near(const pooled_partition *p, int64_t offset) {
    for (int i = 0; i < LANE_COUNT; i++)
        if (feed_is_near(&p->feeds[i], offset)) return i;
    return NO_LANE;
}

static bool is_better_to_give_up(const pooled_partition *p, int one, int other) {
    if (p->cursor_counts[one] != p->cursor_counts[other])
        return p->cursor_counts[one] < p->cursor_counts[other];
    return p->turn_ends_ms[one] < p->turn_ends_ms[other];
}

/* A free lane; or else the one with the fewest cursors, once its turn is over. */
static int lane_to_take(const pooled_partition *p) {
    int best = 0;
    for (int i = 0; i < LANE_COUNT; i++) {
        if (!p->feeds[i].reader) return i;
        if (is_better_to_give_up(p, i, best)) best = i;
    }
    return monotonic_ms() >= p->turn_ends_ms[best] ? best : NO_LANE;
}

/* Whoever asks, a lane goes to the cursor that has waited longest. */
static oriel_status ask_for_lane(cursor *asker, oriel_error *err) {
    pooled_partition *p = asker->partition;
    if (!asker->ticket) asker->ticket = ++p->topic->ticket_count;
    cursor *first = asker;
    for (cursor *c = p->cursors; c; c = c->next)
        if (c->ticket && c->ticket < first->ticket) first = c;
    int number = lane_to_take(p);
    p->topic->has_waiter |= number == NO_LANE || first != asker;
    if (number == NO_LANE) return ORIEL_OK;
    if (p->feeds[number].reader) close_feed(p, number);
    TRY(open_feed(p, number, first->offset, err));
    move_cursor(first, number);
    return ORIEL_OK;
}

static int64_t least_offset(const pooled_partition *p, int number) {
    int64_t least = INT64_MAX;
    for (const cursor *c = p->cursors; c; c = c->next)
        if (c->lane == number) least = MIN(least, c->offset);
    return least;
}

/* After a failure, the feed's other cursors find out for themselves. */
static oriel_status fetch_more(pooled_partition *p, int number, oriel_error *err) {
    bool has_grown = false;
    oriel_status status = feed_fetch(&p->feeds[number], &has_grown, err);
    if (has_grown) feed_trim(&p->feeds[number], least_offset(p, number));
    if (status != ORIEL_OK) close_feed(p, number);
    if (has_grown || status != ORIEL_OK) link_ring(p->topic->link);
    return status;
}

static oriel_status take(partition_reader *self, UNUSED arena *a, fetched *out, oriel_error *err) {
    cursor *c = (cursor *)self;
    pooled_partition *p = c->partition;
    feed_chunk_let_go(c->held);
    c->held = NULL;
    *out = (fetched){.next_offset = c->offset};
    move_cursor(c, lane_near(p, c->offset));
    if (c->lane == NO_LANE) TRY(ask_for_lane(c, err));
    if (c->lane == NO_LANE) return ORIEL_OK;
    feed *f = &p->feeds[c->lane];
    if (!feed_has_records(f, c->offset)) TRY(fetch_more(p, c->lane, err));
    c->held = feed_give(f, c->offset, out);
    c->offset = out->next_offset;
    return ORIEL_OK;
}

static void close_cursor(partition_reader *self) {
    cursor *c = (cursor *)self;
    pooled_partition *p = c->partition;
    move_cursor(c, NO_LANE);
    feed_chunk_let_go(c->held);
    cursor **place = &p->cursors;
    while (*place != c) place = &(*place)->next;
    *place = c->next;
    free(c);
}

static pooled_topic *topic_for(reader_pool *pool, const char *name) {
    for (pooled_topic *t = pool->topics; t; t = t->next)
        if (strcmp(t->name, name) == 0) return t;
    pooled_topic *t = malloc(sizeof *t + strlen(name) + 1);
    if (!t) return NULL;
    *t = (pooled_topic){.link = pool->link, .next = pool->topics};
    memcpy(t->name, name, strlen(name) + 1);
    return pool->topics = t;
}

static pooled_partition *partition_for(pooled_topic *t, int number) {
    for (pooled_partition *p = t->partitions; p; p = p->next)
        if (p->number == number) return p;
    pooled_partition *p = malloc(sizeof *p);
    if (!p) return NULL;
    *p = (pooled_partition){.topic = t, .number = number, .next = t->partitions};
    return t->partitions = p;
}

oriel_status reader_pool_read(reader_pool *pool, const char *topic_name, int partition,
                              int64_t offset, partition_reader **out, oriel_error *err) {
    pooled_topic *t = topic_for(pool, topic_name);
    pooled_partition *p = t ? partition_for(t, partition) : NULL;
    cursor *c = p ? malloc(sizeof *c) : NULL;
    if (!c) return fail_nomem(err);
    *c = (cursor){.base = {take, close_cursor},
                  .partition = p,
                  .offset = offset,
                  .lane = NO_LANE,
                  .promise = NO_PROMISE,
                  .next = p->cursors};
    p->cursors = c;
    *out = &c->base;
    link_ring(pool->link);
    return ORIEL_OK;
}

promise *pooled_reader_promise(partition_reader *r) {
    return &((cursor *)r)->promise;
}

static void free_unread_partitions(pooled_topic *t) {
    for (pooled_partition **place = &t->partitions, *p; (p = *place);) {
        if (p->cursors) {
            place = &p->next;
        } else {
            *place = p->next;
            free(p);
        }
    }
}

/* Gives whether anything is left of it. */
static bool tend_topic(pooled_topic *t, int64_t most_idle_ms) {
    if (t->has_waiter) link_ring(t->link);
    t->has_waiter = false;
    free_unread_partitions(t);
    bool is_used = t->partitions != NULL;
    for (lane *l = t->lanes; l < t->lanes + LANE_COUNT; l++) {
        if (!l->fetcher) continue;
        fetcher_wait(l->fetcher, 0);
        if (l->feed_count == 0 && monotonic_ms() - l->idle_since_ms >= most_idle_ms) {
            link_drop_fetcher(t->link, l->fetcher);
            l->fetcher = NULL;
        }
        is_used |= l->fetcher != NULL;
    }
    return is_used;
}

static void tend(reader_pool *pool, int64_t most_idle_ms) {
    for (pooled_topic **place = &pool->topics, *t; (t = *place);) {
        if (tend_topic(t, most_idle_ms)) {
            place = &t->next;
        } else {
            *place = t->next;
            free(t);
        }
    }
}

void reader_pool_tick(reader_pool *pool) {
    tend(pool, MOST_IDLE_MS);
}

void reader_pool_drop_idle(reader_pool *pool) {
    tend(pool, 0);
}

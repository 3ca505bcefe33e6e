/* handoff.c - A list of the workers that are waiting, each with an entry on its own stack. */
#include "runtime/kafka/handoff.h"

struct handoff {
    const query *query;
    const batch *rows;
    bool is_answered, is_taken;
    handoff *next;
};

oriel_status handoff_give(cluster *c, const query *q, const batch *rows, oriel_error *err) {
    handoff own = {.query = q, .rows = rows};
    pthread_mutex_lock(&c->lock);
    own.next = c->handoffs;
    c->handoffs = &own;
    cluster_ring(c);
    pthread_cond_broadcast(&c->handoff_news);
    while (!own.is_answered) pthread_cond_wait(&c->handoff_news, &c->lock);
    pthread_mutex_unlock(&c->lock);
    return own.is_taken ? ORIEL_OK : fail(err, ORIEL_FAILED, "nobody takes its rows any more");
}

static bool take(cluster *c, const handoff *h) {
    oriel_error err;
    oriel_status status = watchers_write(&h->query->watchers, h->rows, &err);
    if (status != ORIEL_OK) cluster_fail(c, status, &err);
    return status == ORIEL_OK;
}

/* Holds the lock, except while the watchers run. Those who come meanwhile wait for the next turn.
 */
static void answer_all(cluster *c) {
    handoff *next = c->handoffs;
    c->handoffs = NULL;
    for (handoff *h; (h = next);) {
        next = h->next;
        bool has_failed = c->failure != ORIEL_OK;
        pthread_mutex_unlock(&c->lock);
        bool is_taken = !has_failed && take(c, h);
        pthread_mutex_lock(&c->lock);
        h->is_taken = is_taken;
        h->is_answered = true;
        pthread_cond_broadcast(&c->handoff_news);
    }
}

void handoff_take_all(cluster *c) {
    pthread_mutex_lock(&c->lock);
    answer_all(c);
    pthread_mutex_unlock(&c->lock);
}

void handoff_take_until_none(cluster *c, const size_t *worker_count) {
    pthread_mutex_lock(&c->lock);
    while (*worker_count > 0) {
        if (!c->handoffs) pthread_cond_wait(&c->handoff_news, &c->lock);
        answer_all(c);
    }
    pthread_mutex_unlock(&c->lock);
}

void handoff_leave(cluster *c, size_t *worker_count) {
    pthread_mutex_lock(&c->lock);
    --*worker_count;
    pthread_cond_broadcast(&c->handoff_news);
    pthread_mutex_unlock(&c->lock);
}

/* forward_pool.c - libcurl says which sockets to watch and when to call it, and the loop does. */
#include "server/rest/forward_pool.h"

#include <stdlib.h>

enum { MOST_IDLE_CONNECTIONS = 64 };

struct forward_pool {
    uv_timer_t timer;
    CURLM *multi;
};

typedef struct socket_watch {
    uv_poll_t poll;
    forward_pool *pool;
    curl_socket_t socket;
} socket_watch;

static void act(forward_pool *pool, curl_socket_t socket, int events) {
    int count;
    curl_multi_socket_action(pool->multi, socket, events, &count);
    for (const CURLMsg *news; (news = curl_multi_info_read(pool->multi, &count));) {
        char *own;
        curl_easy_getinfo(news->easy_handle, CURLINFO_PRIVATE, &own);
        transfer *t = (transfer *)own;
        if (news->msg == CURLMSG_DONE) t->on_done(t, news->data.result);
    }
}

static void on_timeout(uv_timer_t *timer) {
    act((forward_pool *)timer, CURL_SOCKET_TIMEOUT, 0);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    const socket_watch *watch = (socket_watch *)poll;
    int ready = (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0);
    act(watch->pool, watch->socket, status < 0 ? CURL_CSELECT_ERR : ready);
}

static int set_timer(UNUSED CURLM *multi, long timeout_ms, void *context) {
    forward_pool *pool = context;
    if (timeout_ms < 0) return uv_timer_stop(&pool->timer);
    return uv_timer_start(&pool->timer, on_timeout, (uint64_t)timeout_ms, 0);
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static socket_watch *watch_new(forward_pool *pool, curl_socket_t socket) {
    socket_watch *watch = malloc(sizeof *watch);
    if (!watch) return NULL;
    *watch = (socket_watch){.pool = pool, .socket = socket};
    if (uv_poll_init_socket(pool->timer.loop, &watch->poll, socket) != 0) {
        free(watch);
        return NULL;
    }
    curl_multi_assign(pool->multi, socket, watch);
    return watch;
}

/* A socket that cannot be watched runs into its transfer's deadline. To return a failure would end
 * all the others too. */
static int watch_socket(UNUSED CURL *easy, curl_socket_t socket, int wanted, void *context,
                        void *assigned) {
    socket_watch *watch = assigned;
    if (wanted == CURL_POLL_REMOVE) {
        if (watch) uv_close((uv_handle_t *)watch, free_handle);
        return 0;
    }
    if (!watch) watch = watch_new(context, socket);
    int events =
        (wanted & CURL_POLL_IN ? UV_READABLE : 0) | (wanted & CURL_POLL_OUT ? UV_WRITABLE : 0);
    if (watch) uv_poll_start(&watch->poll, events, on_ready);
    return 0;
}

oriel_status forward_pool_open(uv_loop_t *loop, forward_pool **out, oriel_error *err) {
    forward_pool *pool = malloc(sizeof *pool);
    CURLM *multi = pool ? curl_multi_init() : NULL;
    if (!multi) {
        free(pool);
        return fail_nomem(err);
    }
    pool->multi = multi;
    uv_timer_init(loop, &pool->timer);
    curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(multi, CURLMOPT_SOCKETDATA, pool);
    curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(multi, CURLMOPT_TIMERDATA, pool);
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)MOST_IDLE_CONNECTIONS);
    *out = pool;
    return ORIEL_OK;
}

void forward_pool_close(forward_pool *pool) {
    if (!pool) return;
    curl_multi_cleanup(pool->multi);
    uv_close((uv_handle_t *)pool, free_handle);
}

oriel_status transfer_begin(transfer *t, forward_pool *pool, oriel_error *err) {
    curl_easy_setopt(t->easy, CURLOPT_PRIVATE, t);
    CURLMcode code = curl_multi_add_handle(pool->multi, t->easy);
    if (code) return fail(err, ORIEL_IO, "cannot begin a request: %s", curl_multi_strerror(code));
    t->pool = pool;
    return ORIEL_OK;
}

void transfer_close(transfer *t) {
    if (t->pool) curl_multi_remove_handle(t->pool->multi, t->easy);
    curl_easy_cleanup(t->easy);
    *t = (transfer){0};
}

/* errand.c - Starts errands' threads, and joins them. */
#include "server/kafka/errand.h"

#include <stdlib.h>

#include "io/thread.h"

static void *run_errand(void *argument) {
    errand *e = argument;
    e->run(e);
    atomic_store(&e->has_run, true);
    uv_async_send(e->bell);
    return NULL;
}

void errand_send(errand_list *list, errand *e) {
    e->is_out = true;
    atomic_store(&e->has_run, false);
    e->bell = list->bell;
    e->next = list->first;
    list->first = e;
    e->has_thread = thread_start(&e->thread, run_errand, e) == 0;
    if (!e->has_thread) run_errand(e);
}

typedef struct disposal {
    errand errand;
    void (*dispose)(void *object);
    void *object;
} disposal;

static void run_disposal(errand *self) {
    const disposal *d = (disposal *)self;
    d->dispose(d->object);
}

static void free_disposal(errand *self) {
    free(self);
}

void errand_dispose(errand_list *list, void (*dispose)(void *object), void *object) {
    if (!object) return;
    disposal *d = malloc(sizeof *d);
    if (!d) {
        dispose(object);
        return;
    }
    *d = (disposal){{.run = run_disposal, .finish = free_disposal}, dispose, object};
    errand_send(list, &d->errand);
}

static void finish_at(errand **place) {
    errand *e = *place;
    *place = e->next;
    if (e->has_thread) pthread_join(e->thread, NULL);
    e->is_out = false;
    e->finish(e);
}

void errands_collect(errand_list *list) {
    for (errand **place = &list->first; *place;) {
        if (atomic_load(&(*place)->has_run))
            finish_at(place);
        else
            place = &(*place)->next;
    }
}

void errands_await(errand_list *list) {
    while (list->first) finish_at(&list->first);
}

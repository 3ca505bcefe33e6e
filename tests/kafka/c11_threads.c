/* c11_threads.c - C11's threads in terms of POSIX's, for a program under ThreadSanitizer.
 *
 * librdkafka uses the former. glibc implements them where ThreadSanitizer cannot see it, so it
 * would know neither those threads nor their locks. */
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <threads.h>

typedef struct start {
    thrd_start_t function;
    void *argument;
    int result;
} start;

static int result_of(int error) {
    if (error == ETIMEDOUT) return thrd_timedout;
    return error ? thrd_error : thrd_success;
}

static void *run(void *argument) {
    start *s = argument;
    s->result = s->function(s->argument);
    return s;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
int thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
    start *s = malloc(sizeof *s);
    if (!s) return thrd_nomem;
    *s = (start){function, argument, 0};
    int error = pthread_create(thread, NULL, run, s);
    if (error) free(s);
    return result_of(error);
}

int thrd_join(thrd_t thread, int *result) {
    void *ended = NULL;
    int error = pthread_join(thread, &ended);
    if (ended && result) *result = ((start *)ended)->result;
    free(ended);
    return result_of(error);
}

int mtx_init(mtx_t *mutex, int type) {
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    if (type & mtx_recursive) pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_RECURSIVE);
    return result_of(pthread_mutex_init((pthread_mutex_t *)mutex, &kind));
}

int mtx_lock(mtx_t *mutex) {
    return result_of(pthread_mutex_lock((pthread_mutex_t *)mutex));
}

int mtx_unlock(mtx_t *mutex) {
    return result_of(pthread_mutex_unlock((pthread_mutex_t *)mutex));
}

void mtx_destroy(mtx_t *mutex) {
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

int cnd_wait(cnd_t *condition, mtx_t *mutex) {
    return result_of(pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex));
}

int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *until) {
    return result_of(
        pthread_cond_timedwait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex, until));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

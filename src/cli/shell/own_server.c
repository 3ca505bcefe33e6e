/* own_server.c - A server on a Unix socket, in a directory of mode 0700 that goes when it stops. */
#include "cli/shell/own_server.h"

#include <errno.h>
#include <ftw.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/cli.h"
#include "server/server.h"

enum { MOST_WARNING_BYTES = 8 << 10, WALK_DESCRIPTORS = 8 };

#define DIRECTORY_PATTERN "/oriel-shell-XXXXXX"
#define SOCKET_NAME "/socket"

struct own_server {
    arena arena;
    const char *directory; /* NULL until it exists. */
    server_options options;
    pthread_t thread;
    bool has_thread;
    int opened_fd; /* Readable once the thread has set the next two. */
    server *server;
    bool is_open;
    oriel_status status; /* The thread's, until it is joined. */
    oriel_error err;

    pthread_mutex_t lock;
    buffer warnings; /* Each ends in NUL. */
    size_t unkept_count;
};

static void keep_warning(void *context, const char *message) {
    own_server *s = context;
    pthread_mutex_lock(&s->lock);
    size_t size = s->warnings.size;
    if (size < MOST_WARNING_BYTES)
        buffer_append(&s->warnings, (slice){message, strlen(message) + 1});
    s->unkept_count += s->warnings.size == size;
    pthread_mutex_unlock(&s->lock);
}

void own_server_print_warnings(own_server *s) {
    if (!s) return;
    pthread_mutex_lock(&s->lock);
    buffer warnings = s->warnings;
    size_t unkept_count = s->unkept_count;
    s->warnings = (buffer){0};
    s->unkept_count = 0;
    pthread_mutex_unlock(&s->lock);

    for (size_t at = 0; at < warnings.size; at += strlen(warnings.data + at) + 1)
        print_diagnostic(SEVERITY_WARNING, NULL, NO_POS, warnings.data + at);
    buffer_release(&warnings);
    if (unkept_count) fprintf(stderr, "and %zu more warnings\n", unkept_count);
}

static void *serve(void *context) {
    own_server *s = context;
    s->status = server_open(&s->options, &s->server, &s->err);
    s->is_open = s->status == ORIEL_OK;
    eventfd_write(s->opened_fd, 1);
    if (s->is_open) s->status = server_run(s->server, &s->err);
    return NULL;
}

/* A socket's path has room for about 100 bytes, which a TMPDIR can exceed. */
static const char *temporary_root(void) {
    const char *root = getenv("TMPDIR");
    size_t room = sizeof((struct sockaddr_un){0}.sun_path) - sizeof(DIRECTORY_PATTERN SOCKET_NAME);
    return root && *root && strlen(root) <= room ? root : "/tmp";
}

static oriel_status make_directory(own_server *s, oriel_error *err) {
    char *path = arena_printf(&s->arena, "%s" DIRECTORY_PATTERN, temporary_root());
    if (!path) return fail_nomem(err);
    if (!mkdtemp(path))
        return fail(err, ORIEL_IO, "cannot make a directory in %s: %s", temporary_root(),
                    strerror(errno));
    s->directory = path;
    s->options.socket_path = arena_printf(&s->arena, "%s" SOCKET_NAME, path);
    if (!s->options.data_dir) s->options.data_dir = arena_printf(&s->arena, "%s/data", path);
    return arena_check(&s->arena, err);
}

static int remove_entry(const char *path, UNUSED const struct stat *info, UNUSED int kind,
                        UNUSED struct FTW *place) {
    return remove(path);
}

static oriel_status remove_directory(const own_server *s, oriel_error *err) {
    if (!s->directory ||
        nftw(s->directory, remove_entry, WALK_DESCRIPTORS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0)
        return ORIEL_OK;
    return fail(err, ORIEL_IO, "cannot remove %s: %s", s->directory, strerror(errno));
}

/* Opening may wait long for a broker, and nothing but the end of the process cuts it short. */
static void await_opening(own_server *s, signal_watch *signals) {
    oriel_error err;
    if (signal_watch_await_input(signals, s->opened_fd, &err) == ORIEL_OK) return;
    int exit_code = report_status(ORIEL_FAILED, NULL, &err);
    report_status(remove_directory(s, &err), NULL, &err);
    _exit(exit_code);
}

static oriel_status join(own_server *s, oriel_error *err) {
    if (!s->has_thread) return ORIEL_OK;
    s->has_thread = false;
    if (s->is_open) server_stop(s->server);
    pthread_join(s->thread, NULL);
    if (s->status != ORIEL_OK) *err = s->err;
    return s->status;
}

oriel_status own_server_start(const settings *given, const char *data_dir, signal_watch *signals,
                              own_server **out, oriel_error *err) {
    own_server *s = *out = malloc(sizeof *s);
    if (!s) return fail_nomem(err);
    *s = (own_server){
        .options = {.settings = given, .data_dir = data_dir, .warn = keep_warning, .context = s},
        .opened_fd = eventfd(0, EFD_CLOEXEC),
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    if (s->opened_fd < 0) return fail(err, ORIEL_IO, "cannot start a server: %s", strerror(errno));
    TRY(make_directory(s, err));
    int fault = pthread_create(&s->thread, NULL, serve, s);
    if (fault) return fail(err, ORIEL_FAILED, "cannot start a server: %s", strerror(fault));
    s->has_thread = true;
    await_opening(s, signals);
    return s->is_open ? ORIEL_OK : join(s, err);
}

const char *own_server_socket_path(const own_server *s) {
    return s->options.socket_path;
}

oriel_status own_server_stop(own_server *s, oriel_error *err) {
    if (!s) return ORIEL_OK;
    oriel_status status = join(s, err);
    server_close(s->server);
    own_server_print_warnings(s);
    oriel_error second_failure;
    oriel_status removal = remove_directory(s, status == ORIEL_OK ? err : &second_failure);
    if (s->opened_fd >= 0) close(s->opened_fd);
    arena_release(&s->arena);
    free(s);
    return status == ORIEL_OK ? removal : status;
}

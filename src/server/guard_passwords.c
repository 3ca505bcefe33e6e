/* guard_passwords.c - Checks passwords without holding up the loop.
 *
 * A hash takes tens of milliseconds and megabytes, so one is made at a time, on another thread,
 * while requests queue. Credentials that prove right are remembered by a digest under a random
 * key, and from then on never queue: a flood of guesses delays only those who are new. */
#include "server/guard_passwords.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "base/base64.h"
#include "base/bytes.h"
#include "base/text.h"
#include "server/password_file.h"

enum { MOST_WAITERS = 512, LONGEST_CREDENTIALS_BYTES = 1024 };

typedef struct digest {
    unsigned char bytes[32];
} digest;

typedef struct credentials {
    char text[LONGEST_CREDENTIALS_BYTES + 1]; /* user:password */
    size_t user_size;
    digest digest;
} credentials;

typedef struct waiter {
    TAILQ_ENTRY(waiter) link;
    authenticator *owner;
    http_exchange *x;
    credentials credentials;
} waiter;

/* It belongs to the other thread while it is under way. */
typedef struct trial {
    uv_work_t work;
    credentials credentials;
    const account *account;
    bool is_decoy, matches;
} trial;

struct authenticator {
    uv_loop_t *loop;
    guard_options options;
    arena arena;
    password_file file;
    digest *proven; /* For each account; zeroes until then. */
    digest key;
    EVP_MD *sha256;
    EVP_MD_CTX *hasher;

    TAILQ_HEAD(, waiter) waiters;
    size_t waiter_count;
    trial trial;
    bool is_trying;
};

/* No digest leaves the process, so a key in front does all that an HMAC would. */
static bool make_digest(authenticator *a, slice text, digest *out) {
    return EVP_DigestInit_ex(a->hasher, a->sha256, NULL) &&
           EVP_DigestUpdate(a->hasher, &a->key, sizeof a->key) &&
           EVP_DigestUpdate(a->hasher, text.data, text.size) &&
           EVP_DigestFinal_ex(a->hasher, out->bytes, NULL);
}

static bool digest_equal(const digest *a, const digest *b) {
    return CRYPTO_memcmp(a, b, sizeof *a) == 0;
}

static bool read_credentials(authenticator *a, const http_exchange *x, credentials *out) {
    const char *header = http_header(x, "authorization");
    const char *space = header ? strchr(header, ' ') : NULL;
    if (!space || !text_is(slice_between(header, space), "Basic")) return false;

    uint64_t words[LONGEST_CREDENTIALS_BYTES / sizeof(uint64_t)];
    arena scratch = arena_over(words, LENGTH(words));
    buffer decoded = buffer_in(&scratch);
    bool is_valid = base64_decode(&decoded, text_trim(slice_of(space))) && !decoded.exhausted &&
                    decoded.size < sizeof out->text &&
                    strlen(buffer_text(&decoded)) == decoded.size &&
                    strchr(buffer_text(&decoded), ':');
    if (is_valid) {
        memcpy(out->text, decoded.data, decoded.size + 1);
        out->user_size = strcspn(out->text, ":");
    }
    arena_release(&scratch);
    return is_valid && make_digest(a, slice_of(out->text), &out->digest);
}

static bool is_proven(const authenticator *a, const credentials *c) {
    for (size_t i = 0; i < a->file.count; i++)
        if (digest_equal(&a->proven[i], &c->digest)) return true;
    return false;
}

static void challenge(http_exchange *x) {
    http_add_header(x, "www-authenticate", "Basic realm=\"oriel\", charset=\"UTF-8\"");
    http_refuse(x, 40100, "The user name or the password is missing or wrong");
}

static void dismiss(void *context) {
    waiter *w = context;
    TAILQ_REMOVE(&w->owner->waiters, w, link);
    w->owner->waiter_count--;
    OPENSSL_clear_free(w, sizeof *w);
}

static void answer(authenticator *a, waiter *w, bool is_right) {
    static const http_handler nobody = {0};
    http_exchange *x = w->x;
    dismiss(w);
    http_handle(x, &nobody, NULL);
    http_hold_body(x, false);
    if (is_right)
        a->options.on_admit(a->options.context, x);
    else
        challenge(x);
}

/* An unknown user is tried against somebody's hash, always the same one, to take as long. */
static void choose_account(authenticator *a, trial *t) {
    slice user = {t->credentials.text, t->credentials.user_size};
    digest choice = {0};
    make_digest(a, user, &choice);
    t->account = &a->file.accounts[load_le32((const char *)choice.bytes) % a->file.count];
    t->is_decoy = true;
    for (size_t i = 0; i < a->file.count; i++) {
        if (!slice_equal(user, slice_of(a->file.accounts[i].user))) continue;
        t->account = &a->file.accounts[i];
        t->is_decoy = false;
    }
}

static void run_trial(uv_work_t *work) {
    trial *t = CONTAINER_OF(work, trial, work);
    const char *password = t->credentials.text + t->credentials.user_size + 1;
    t->matches = password_matches(password, t->account->hash);
}

static void end_trial(uv_work_t *work, int result);

static void start_trial(authenticator *a) {
    if (a->is_trying || TAILQ_EMPTY(&a->waiters)) return;
    a->is_trying = true;
    a->trial = (trial){.credentials = TAILQ_FIRST(&a->waiters)->credentials};
    choose_account(a, &a->trial);
    uv_queue_work(a->loop, &a->trial.work, run_trial, end_trial);
}

static void end_trial(uv_work_t *work, UNUSED int result) {
    authenticator *a = CONTAINER_OF(work, authenticator, trial.work);
    trial *t = &a->trial;
    bool is_right = t->matches && !t->is_decoy;
    if (is_right) a->proven[t->account - a->file.accounts] = t->credentials.digest;
    for (waiter *w = TAILQ_FIRST(&a->waiters), *next; w; w = next) {
        next = TAILQ_NEXT(w, link);
        if (digest_equal(&w->credentials.digest, &t->credentials.digest)) answer(a, w, is_right);
    }
    OPENSSL_cleanse(&t->credentials, sizeof t->credentials);
    a->is_trying = false;
    start_trial(a);
}

static void enqueue(authenticator *a, http_exchange *x, const credentials *c) {
    static const http_handler waiting = {.on_close = dismiss};
    waiter *w = a->waiter_count < MOST_WAITERS ? OPENSSL_malloc(sizeof *w) : NULL;
    if (!w) {
        http_add_header(x, "retry-after", "1");
        http_refuse(x, 42900, "Too many passwords are waiting to be checked");
        return;
    }
    *w = (waiter){.owner = a, .x = x, .credentials = *c};
    TAILQ_INSERT_TAIL(&a->waiters, w, link);
    a->waiter_count++;
    http_hold_body(x, true);
    http_handle(x, &waiting, w);
    start_trial(a);
}

void authenticator_check(authenticator *a, http_exchange *x) {
    credentials c;
    if (!read_credentials(a, x, &c))
        challenge(x);
    else if (is_proven(a, &c))
        a->options.on_admit(a->options.context, x);
    else
        enqueue(a, x, &c);
}

oriel_status authenticator_open(uv_loop_t *loop, const guard_options *options, authenticator **out,
                                oriel_error *err) {
    authenticator *a = *out = calloc(1, sizeof *a);
    if (!a) return fail_nomem(err);
    a->loop = loop;
    a->options = *options;
    TAILQ_INIT(&a->waiters);
    TRY(password_file_read(options->password_path, &a->arena, &a->file, err));
    TRY(ALLOCATE(&a->arena, a->proven, a->file.count, err));
    a->sha256 = EVP_MD_fetch(NULL, "SHA256", NULL);
    a->hasher = EVP_MD_CTX_new();
    if (!a->sha256 || !a->hasher || RAND_bytes(a->key.bytes, sizeof a->key) != 1)
        return fail(err, ORIEL_FAILED, "OpenSSL cannot give SHA-256 and a random key");
    return ORIEL_OK;
}

void authenticator_close(authenticator *a) {
    if (!a) return;
    EVP_MD_CTX_free(a->hasher);
    EVP_MD_free(a->sha256);
    arena_release(&a->arena);
    free(a);
}

/* fault_injector.c - A library to preload, which makes one call of the program go wrong.
 *
 * FAULT_KIND says which calls are numbered, and FAULT_POINT which of them fails, from 1. The file
 * FAULT_REPORT is made at that moment, and gets the callers.
 *
 *     write       A call that writes, syncs, makes or renames a file gives EIO, once.
 *     disk        It gives ENOSPC, after half of its bytes if it has any. So do all later ones.
 *     pipe        The other end of a socket or of standard output goes away just before a write.
 *     allocation  One by the program's own code, and not a library's, fails once. Of those with the
 *                 same callers, only the first has a number.
 *     memory      It fails, and so do all later ones. */
// NOLINTBEGIN(clang-diagnostic-reserved-macro-identifier)
#undef _FILE_OFFSET_BITS /* It would rename some of the functions that are defined here. */
#undef _FORTIFY_SOURCE
// NOLINTEND(clang-diagnostic-reserved-macro-identifier)

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { CHAIN_DEPTH = 8, CHAIN_SLOTS = 1 << 18, REPORTED_CALLERS = 32 };

typedef enum target { TARGET_NONE, TARGET_FILES, TARGET_PIPES, TARGET_HEAP } target;

typedef struct fault_kind {
    const char *name;
    target target;
    int error;
    bool lasts;
} fault_kind;

static const fault_kind kinds[] = {
    {"write", TARGET_FILES, EIO, false},   {"disk", TARGET_FILES, ENOSPC, true},
    {"pipe", TARGET_PIPES, EPIPE, false},  {"allocation", TARGET_HEAP, ENOMEM, false},
    {"memory", TARGET_HEAP, ENOMEM, true},
};

static fault_kind kind;
static long point;
static const char *report_path;
static uintptr_t program_start, program_end; /* Of its code. */
static atomic_long call_count;
static atomic_bool has_struck;
static _Atomic uint64_t chains[CHAIN_SLOTS]; /* A set of hashes of callers. */
static _Thread_local bool is_busy;           /* The injector's own calls are left alone. */

/* The function that this library hides. */
#define REAL(name)                                                     \
    __extension__({                                                    \
        static __typeof__(name) *real;                                 \
        if (!real) real = (__typeof__(name) *)dlsym(RTLD_NEXT, #name); \
        real;                                                          \
    })

/* The first object that is listed is the program. */
static int find_program(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size, (void)context;
    program_start = object->dlpi_addr;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++)
        if (part->p_flags & PF_X && part->p_type == PT_LOAD)
            program_end = program_start + part->p_vaddr + part->p_memsz;
    return 1;
}

static bool is_in_program(const void *address) {
    return (uintptr_t)address >= program_start && (uintptr_t)address < program_end;
}

__attribute__((constructor)) static void read_plan(void) {
    const char *name = getenv("FAULT_KIND"), *number = getenv("FAULT_POINT");
    report_path = getenv("FAULT_REPORT");
    if (!name || !number || !report_path) return;
    point = strtol(number, NULL, 10);
    dl_iterate_phdr(find_program, NULL);
    backtrace(&(void *){NULL}, 1); /* Its first call loads a library. */
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (!strcmp(kinds[i].name, name)) kind = kinds[i];
}

static void report(void) {
    is_busy = true;
    void *callers[REPORTED_CALLERS];
    int file = open(report_path, O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
    backtrace_symbols_fd(callers, backtrace(callers, REPORTED_CALLERS), file);
    close(file);
    is_busy = false;
}

static bool is_aimed_at(target wanted) {
    return kind.target == wanted && !is_busy;
}

/* Gives a call its number. */
static bool is_struck(void) {
    if (++call_count == point) {
        report();
        has_struck = true;
    } else if (!has_struck || !kind.lasts) {
        return false;
    }
    errno = kind.error;
    return true;
}

static mode_t type_of(int descriptor) {
    struct stat about;
    return fstat(descriptor, &about) == 0 ? about.st_mode & S_IFMT : 0;
}

/* Or a copy of it. */
static bool is_standard_output(int descriptor) {
    struct stat one, other;
    return fstat(descriptor, &one) == 0 && fstat(STDOUT_FILENO, &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

static bool path_fails(void) {
    return is_aimed_at(TARGET_FILES) && is_struck();
}

static bool file_fails(int descriptor) {
    if (!is_aimed_at(TARGET_FILES) || descriptor <= STDERR_FILENO) return false;
    mode_t type = type_of(descriptor);
    return (type == S_IFREG || type == S_IFDIR) && is_struck();
}

/* How many bytes of a write go through, or -1. */
static ssize_t room_for(int descriptor, size_t size) {
    bool was_full = has_struck;
    if (!file_fails(descriptor)) return (ssize_t)size;
    return kind.lasts && !was_full && size > 1 ? (ssize_t)size / 2 : -1;
}

static void close_other_end_if_due(int descriptor) {
    if (!is_aimed_at(TARGET_PIPES)) return;
    int ends[2];
    if (type_of(descriptor) == S_IFSOCK) {
        if (is_struck()) shutdown(descriptor, SHUT_RDWR);
    } else if (is_standard_output(descriptor) && is_struck() && pipe(ends) == 0) {
        dup2(ends[1], descriptor);
        close(ends[0]);
        close(ends[1]);
    }
}

static bool has_new_callers(void) {
    void *callers[CHAIN_DEPTH];
    int count = backtrace(callers, CHAIN_DEPTH);
    uint64_t hash = 0;
    for (int i = 0; i < count; i++) hash = (hash + (uintptr_t)callers[i]) * 0x9E3779B97F4A7C15;
    for (size_t slot = (hash >> 32) % CHAIN_SLOTS;; slot = (slot + 1) % CHAIN_SLOTS) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&chains[slot], &found, hash)) return true;
        if (found == hash) return false;
    }
}

static bool allocation_fails(const void *caller) {
    if (!is_aimed_at(TARGET_HEAP) || (has_struck && !kind.lasts)) return false;
    is_busy = true;
    bool has_number = is_in_program(caller) && (has_struck || has_new_callers());
    is_busy = false;
    return has_number && is_struck();
}

#define ALLOCATION_FAILS() allocation_fails(__builtin_return_address(0))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size) {
    return ALLOCATION_FAILS() ? NULL : REAL(malloc)(size);
}

void *calloc(size_t count, size_t size) {
    return ALLOCATION_FAILS() ? NULL : REAL(calloc)(count, size);
}

void *realloc(void *block, size_t size) {
    return ALLOCATION_FAILS() ? NULL : REAL(realloc)(block, size);
}

char *strdup(const char *text) {
    return ALLOCATION_FAILS() ? NULL : REAL(strdup)(text);
}

ssize_t write(int descriptor, const void *bytes, size_t size) {
    close_other_end_if_due(descriptor);
    ssize_t room = room_for(descriptor, size);
    return room < 0 ? -1 : REAL(write)(descriptor, bytes, (size_t)room);
}

/* A file's first bytes are the mark of a commit, in a part of one sector, which no disk tears. */
ssize_t pwrite64(int descriptor, const void *bytes, size_t size, off64_t offset) {
    ssize_t room = room_for(descriptor, size);
    if (room < 0 || (offset == 0 && (size_t)room < size)) return -1;
    return REAL(pwrite64)(descriptor, bytes, (size_t)room, offset);
}

ssize_t writev(int descriptor, const struct iovec *pieces, int count) {
    close_other_end_if_due(descriptor);
    return REAL(writev)(descriptor, pieces, count);
}

ssize_t sendmsg(int descriptor, const struct msghdr *message, int flags) {
    close_other_end_if_due(descriptor);
    return REAL(sendmsg)(descriptor, message, flags);
}

int fsync(int descriptor) {
    return file_fails(descriptor) ? -1 : REAL(fsync)(descriptor);
}

int fdatasync(int descriptor) {
    return file_fails(descriptor) ? -1 : REAL(fdatasync)(descriptor);
}

int ftruncate64(int descriptor, off64_t size) {
    return file_fails(descriptor) ? -1 : REAL(ftruncate64)(descriptor, size);
}

int mkdir(const char *path, mode_t mode) {
    return access(path, F_OK) != 0 && path_fails() ? -1 : REAL(mkdir)(path, mode);
}

int rename(const char *from, const char *to) {
    return path_fails() ? -1 : REAL(rename)(from, to);
}

int renameat(int from_folder, const char *from, int to_folder, const char *to) {
    return path_fails() ? -1 : REAL(renameat)(from_folder, from, to_folder, to);
}

static int open_in(int folder, const char *path, int flags, va_list rest) {
    bool may_create = flags & O_CREAT;
    mode_t mode = may_create || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    if (may_create && faccessat(folder, path, F_OK, 0) != 0 && path_fails()) return -1;
    return REAL(openat64)(folder, path, flags, mode);
}

int openat64(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int descriptor = open_in(folder, path, flags, rest);
    va_end(rest);
    return descriptor;
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int descriptor = open_in(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return descriptor;
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

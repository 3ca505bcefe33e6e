/* sweep.c - The runs are made in a child process, so that a crash is one more fault, with a name
 * and a number. Another child then goes on from the next run. */
#include "sweep.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "failing_heap.h"

enum { MAX_FAULTS = 20, MAX_RUN_SECONDS = 60 };

/* Shared with the child. */
typedef struct progress {
    size_t scenario_index;
    failure current; /* Its number is 0 until the undisturbed run has been made. */
    size_t allocation_count, run_count, fault_count;
} progress;

/* Shared too, for a scenario that needs a new process for each run. */
static struct runs {
    run expected, expected_recovery, actual;
    size_t allocation_count;
    int depth;
    bool is_chosen[MAX_ALLOCATIONS];
} * runs;

static void count_fault(progress *p, const char *name, const char *fault) {
    fprintf(stderr, "FAULT: %s, allocation %zu%s: %s\n", name, p->current.number,
            p->current.lasts ? " and all after it" : "", fault);
    p->fault_count++;
}

static void print_difference(const run *wanted, const run *got) {
    size_t line = 0;
    for (size_t i = 0; i < got->size && got->transcript[i] == wanted->transcript[i]; i++)
        if (got->transcript[i] == '\n') line = i + 1;
    const char *a = wanted->transcript + line, *b = got->transcript + line;
    fprintf(stderr, "wanted: %.*s\n   got: %.*s\n", (int)strcspn(a, "\n"), a, (int)strcspn(b, "\n"),
            b);
}

static bool agrees(const run *wanted, const run *got) {
    bool has_right_size =
        got->is_out_of_memory ? got->size <= wanted->size : got->size == wanted->size;
    if (has_right_size && memcmp(wanted->transcript, got->transcript, got->size) == 0) return true;
    print_difference(wanted, got);
    return false;
}

static bool ends_well(pid_t child) {
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void play_here(const scenario *s, failure planned, run *r) {
    alarm(MAX_RUN_SECONDS);
    run_reset(r);
    heap_plan(planned);
    if (planned.number == 0) heap_survey(runs->depth, runs->is_chosen);
    s->play(r, s->input);
    heap_pause();
    runs->allocation_count = heap_allocation_count();
}

static void play(const scenario *s, failure planned, run *r) {
    if (!s->needs_new_process) {
        play_here(s, planned, r);
        return;
    }
    pid_t child = fork();
    if (child == 0) {
        play_here(s, planned, r);
        _exit(EXIT_SUCCESS);
    }
    if (!ends_well(child)) r->fault = "the process crashed";
}

static void recover(const scenario *s, run *r) {
    run_reset(r);
    if (s->recover) s->recover(r, s->input);
}

static const char *find_fault(const scenario *s, failure planned) {
    long live_blocks = heap_live_blocks();
    play(s, planned, &runs->actual);
    const char *fault =
        agrees(&runs->expected, &runs->actual) ? runs->actual.fault : "the transcript differs";
    recover(s, &runs->actual);
    if (fault) return fault;
    if (runs->actual.is_out_of_memory || !agrees(&runs->expected_recovery, &runs->actual))
        return "recovery differs";
    return heap_live_blocks() == live_blocks ? NULL : "memory leaked";
}

static bool is_sound(const scenario *s, const run *r) {
    if (!r->fault && !r->is_out_of_memory && (s->may_be_refused || !r->refusal_count)) return true;
    const char *refusal = strstr(r->transcript, "\nstatus ");
    if (refusal) fprintf(stderr, "%.*s\n", (int)strcspn(refusal + 1, "\n"), refusal + 1);
    return false;
}

static failure next_failure(failure f) {
    return f.lasts ? (failure){f.number + 1, false} : (failure){f.number, true};
}

static void sweep_scenario(const scenario *s, progress *p) {
    play(s, (failure){0}, &runs->expected);
    size_t allocation_count = runs->allocation_count;
    recover(s, &runs->expected_recovery);
    if (!is_sound(s, &runs->expected) || !is_sound(s, &runs->expected_recovery)) {
        count_fault(p, s->name, "it fails undisturbed");
        return;
    }
    if (p->current.number == 0) p->current.number = 1;
    for (; p->current.number <= allocation_count; p->current = next_failure(p->current)) {
        if (!runs->is_chosen[p->current.number] || p->fault_count >= MAX_FAULTS) continue;
        p->run_count++;
        const char *fault = find_fault(s, p->current);
        if (fault) {
            count_fault(p, s->name, fault);
            heap_print_failure();
        }
    }
    p->allocation_count += allocation_count;
}

static void next_scenario(progress *p) {
    p->scenario_index++;
    p->current = (failure){0};
}

/* Returns whether the child ended well. At its exit, LeakSanitizer looks at dependencies too. */
static bool sweep_in_child(const scenario *scenarios, size_t count, progress *p) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        const int caught_by_cmocka[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
        for (size_t i = 0; i < sizeof caught_by_cmocka / sizeof *caught_by_cmocka; i++)
            signal(caught_by_cmocka[i], SIG_DFL);
        for (; p->scenario_index < count; next_scenario(p))
            sweep_scenario(&scenarios[p->scenario_index], p);
        exit(EXIT_SUCCESS);
    }
    return ends_well(child);
}

static void skip_crash(const scenario *scenarios, size_t count, progress *p) {
    if (p->scenario_index == count) {
        count_fault(p, "the exit", "the process failed");
        return;
    }
    count_fault(p, scenarios[p->scenario_index].name, "the process crashed");
    if (p->current.number == 0)
        next_scenario(p);
    else
        p->current = next_failure(p->current);
}

static void *share(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) abort();
    return memory;
}

size_t sweep(const scenario *scenarios, size_t count, int depth) {
    progress *p = share(sizeof *p);
    runs = share(sizeof *runs);
    runs->depth = getenv("ORIEL_EVERY_ALLOCATION") ? EVERY_ONE : depth;
    while (p->scenario_index < count && p->fault_count < MAX_FAULTS)
        if (!sweep_in_child(scenarios, count, p)) skip_crash(scenarios, count, p);
    printf("%zu scenarios, %zu allocations, %zu runs with a failure\n", count, p->allocation_count,
           p->run_count);
    size_t fault_count = p->fault_count;
    munmap(p, sizeof *p);
    munmap(runs, sizeof *runs);
    return fault_count;
}

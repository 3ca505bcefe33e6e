/* tzif.c - The input is a time zone's file. Whatever is accepted must give a usable local time at
 * every instant. */
#include "base/tzif.h"

#include <stdlib.h>

#include "base/calendar.h"
#include "fuzz.h"

#define LAST_SECOND (INT64_MAX / MS_PER_SECOND)
#define FIRST_SECOND (-LAST_SECOND - 1)

static void check_instant(const zone_rules *rules, int64_t epoch_seconds) {
    const local_time *local = zone_rules_at(rules, epoch_seconds);
    REQUIRE(llabs(local->offset_seconds) <= LOCAL_TIME_MAX_OFFSET_SECONDS);
    REQUIRE(memchr(local->abbreviation, '\0', sizeof local->abbreviation));
}

static void check_transition(const zone_rules *rules, size_t index) {
    const zone_transition *change = &rules->transitions[index];
    REQUIRE(index == 0 || change[-1].epoch_seconds < change->epoch_seconds);
    if (change->epoch_seconds <= FIRST_SECOND || change->epoch_seconds > LAST_SECOND) return;
    check_instant(rules, change->epoch_seconds);
    const local_time *before = index ? &change[-1].after : &rules->first;
    REQUIRE(zone_rules_at(rules, change->epoch_seconds - 1)->offset_seconds ==
            before->offset_seconds);
}

static void run(slice input, UNUSED arena *a) {
    static const int64_t instants[] = {FIRST_SECOND, -1, 0, 1720000000, 4102444800, LAST_SECOND};
    oriel_error err;
    zone_rules rules;
    if (!ACCEPTS(tzif_parse(input, &rules, &err), ORIEL_BAD_DATA)) return;
    for (size_t i = 0; i < LENGTH(instants); i++) check_instant(&rules, instants[i]);
    for (size_t i = 0; i < rules.transition_count; i++) check_transition(&rules, i);
    zone_rules_release(&rules);
}

static void make_seeds(arena *a) {
    static const char *const zones[] = {"Etc/UTC", "Asia/Kathmandu", "Antarctica/Troll",
                                        "America/Nuuk", "Australia/Lord_Howe"};
    for (size_t i = 0; i < LENGTH(zones); i++)
        add_seed(read_whole_file(arena_printf(a, "/usr/share/zoneinfo/%s", zones[i]), a));
}

const fuzz_target tzif_target = {"tzif", run, make_seeds};

/* time_zone.c - Finds zones by name, and keeps each one that it has loaded.
 *
 * A name may come from anybody's data. Only one that looks like an IANA id becomes a path: it has
 * no dot and starts with a capital, so it stays inside the zoneinfo folder and cannot name the
 * `localtime` link there. The cache holds only zones that exist, each under its one id. */
#include "base/time_zone.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/calendar.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/tzif.h"

enum {
    ID_BYTES = TIME_ZONE_MAX_NAME_BYTES + 1,
    MAX_FILE_BYTES = 64 << 10, /* Real ones have under 4 KB. */
    BUCKET_COUNT = 1024,
    /* Above all offsets and IANA ids together: only a file system that ignores case gets here. */
    MAX_CACHED_ZONES = 16384,
};

#define DEFAULT_ZONE_FOLDER "/usr/share/zoneinfo"
#define SYSTEM_ZONE_FILE "/etc/localtime"

struct time_zone {
    char id[ID_BYTES];
    zone_rules rules;
    time_zone *next; /* In its bucket. */
};

static const time_zone utc = {.id = "UTC", .rules.first.abbreviation = "UTC"};
static const time_zone gmt = {.id = "GMT", .rules.first.abbreviation = "GMT"};

static struct {
    pthread_mutex_t lock;
    time_zone *buckets[BUCKET_COUNT];
    size_t count;
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct {
    pthread_mutex_t lock;
    const time_zone *_Atomic zone;
    time_zone unlisted; /* For a zone that has no IANA id. */
} local = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool lacked_memory;

bool time_zone_lacked_memory(void) {
    bool answer = lacked_memory;
    lacked_memory = false;
    return answer;
}

static bool load_file(const char *path, zone_rules *out) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        lacked_memory |= errno == ENOMEM;
        return false;
    }
    char *bytes = malloc(MAX_FILE_BYTES);
    size_t size = bytes ? fread(bytes, 1, MAX_FILE_BYTES, file) : 0;
    oriel_error ignored;
    oriel_status status = size ? tzif_parse((slice){bytes, size}, out, &ignored) : ORIEL_BAD_DATA;
    lacked_memory |= !bytes || status == ORIEL_NOMEM;
    free(bytes);
    fclose(file);
    return status == ORIEL_OK;
}

static bool load_region(time_zone *zone) {
    const char *folder = getenv("TZDIR");
    char path[PATH_MAX];
    int size = snprintf(path, sizeof path, "%s/%s",
                        folder && *folder ? folder : DEFAULT_ZONE_FOLDER, zone->id);
    return size > 0 && size < PATH_MAX && load_file(path, &zone->rules);
}

/* Copies `name` to the zone if it has the form of an IANA id. */
static bool name_region(slice name, time_zone *zone) {
    if (name.size == 0 || name.size > TIME_ZONE_MAX_NAME_BYTES) return false;
    bool starts_part = true;
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        bool is_allowed =
            is_letter(c) || is_digit(c) || c == '_' || c == '+' || c == '-' || c == '/';
        if (starts_part ? c < 'A' || c > 'Z' : !is_allowed) return false;
        starts_part = c == '/';
        zone->id[i] = c;
    }
    return true;
}

/* The UTC, GMT or UT that `name` starts with, or "". */
static const char *offset_prefix(slice name) {
    static const char *const prefixes[] = {"UTC", "GMT", "UT"};
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (slice_starts_with(name, prefixes[i])) return prefixes[i];
    return "";
}

/* Fills in the zone if `name` is a prefix, an offset or both. */
static bool make_fixed(slice name, time_zone *zone) {
    const char *prefix = offset_prefix(name);
    slice offset = slice_skip(name, strlen(prefix));
    int64_t offset_ms = 0;
    bool is_bare_prefix = *prefix && offset.size == 0;
    if (!is_bare_prefix && !parse_utc_offset(offset, &offset_ms)) return false;
    if (offset_ms % MS_PER_MINUTE != 0) return false;

    local_time *time = &zone->rules.first;
    time->offset_seconds = (int32_t)(offset_ms / MS_PER_SECOND);
    unsigned minutes = (uint16_t)(llabs(offset_ms) / MS_PER_MINUTE);
    if (minutes == 0)
        snprintf(time->abbreviation, sizeof time->abbreviation, "%s", *prefix ? prefix : "Z");
    else
        snprintf(time->abbreviation, sizeof time->abbreviation, "%s%c%02u:%02u", prefix,
                 offset_ms < 0 ? '-' : '+', minutes / 60, minutes % 60);
    memcpy(zone->id, time->abbreviation, sizeof time->abbreviation);
    return true;
}

/* The caller holds the lock. `wanted` has its id, and its rules too if `is_fixed`. */
static const time_zone *find_or_add(time_zone *wanted, bool is_fixed) {
    time_zone **bucket = &cache.buckets[hash_bytes(slice_of(wanted->id), 0) % BUCKET_COUNT];
    for (const time_zone *zone = *bucket; zone; zone = zone->next)
        if (strcmp(zone->id, wanted->id) == 0) return zone;

    if (cache.count == MAX_CACHED_ZONES || (!is_fixed && !load_region(wanted))) return NULL;
    time_zone *added = malloc(sizeof *added);
    if (!added) {
        lacked_memory = true;
        zone_rules_release(&wanted->rules);
        return NULL;
    }
    *added = *wanted;
    added->next = *bucket;
    *bucket = added;
    cache.count++;
    return added;
}

const time_zone *time_zone_find(slice name) {
    if (name.size == 0) return NULL;
    if (slice_equal(name, slice_of(utc.id))) return &utc;
    if (slice_equal(name, slice_of(gmt.id))) return &gmt;
    time_zone wanted = {0};
    bool is_fixed = make_fixed(name, &wanted);
    if (!is_fixed && !name_region(name, &wanted)) return NULL;

    pthread_mutex_lock(&cache.lock);
    const time_zone *zone = find_or_add(&wanted, is_fixed);
    pthread_mutex_unlock(&cache.lock);
    return zone;
}

const time_zone *time_zone_utc(void) {
    return &utc;
}

const time_zone *time_zone_gmt(void) {
    return &gmt;
}

static const time_zone *name_unlisted_zone(void) {
    local_time time = *zone_rules_at(&local.unlisted.rules, 0);
    memcpy(local.unlisted.id, time.abbreviation, sizeof time.abbreviation);
    return &local.unlisted;
}

/* By its IANA id if the file is a link into a zoneinfo folder, as it usually is. */
static const time_zone *local_zone_in_file(const char *path) {
    static const char folder[] = "zoneinfo/";
    char target[PATH_MAX] = {0};
    const char *id = readlink(path, target, sizeof target - 1) > 0 ? strstr(target, folder) : NULL;
    const time_zone *zone = id ? time_zone_find(slice_of(id + strlen(folder))) : NULL;
    if (zone || lacked_memory) return zone;
    return load_file(path, &local.unlisted.rules) ? name_unlisted_zone() : NULL;
}

/* TZ belongs to whoever started the process, so unlike a name in data it may be a path. */
static const time_zone *local_zone_from(const char *setting) {
    if (*setting == ':') setting++;
    if (*setting == '/') return local_zone_in_file(setting);
    zone_rules *rules = &local.unlisted.rules;
    rules->has_yearly_rule = posix_tz_parse(slice_of(setting), &rules->yearly_rule);
    return rules->has_yearly_rule ? name_unlisted_zone() : time_zone_find(slice_of(setting));
}

/* Lack of memory leaves the choice open, or UTC would stand in for the life of the process. */
static void choose_local_zone(void) {
    const char *setting = getenv("TZ");
    const time_zone *zone = local_zone_from(setting ? setting : SYSTEM_ZONE_FILE);
    if (zone || !lacked_memory) local.zone = zone ? zone : &utc;
}

const time_zone *time_zone_local(void) {
    if (local.zone) return local.zone;
    pthread_mutex_lock(&local.lock);
    if (!local.zone) choose_local_zone();
    pthread_mutex_unlock(&local.lock);
    return local.zone ? local.zone : &utc;
}

const char *time_zone_id(const time_zone *zone) {
    return zone->id;
}

const char *time_zone_abbreviation(const time_zone *zone, int64_t epoch_ms) {
    return zone_rules_at(&zone->rules, floor_div(epoch_ms, MS_PER_SECOND))->abbreviation;
}

static int32_t offset_seconds_at(const time_zone *zone, int64_t epoch_seconds) {
    return zone_rules_at(&zone->rules, epoch_seconds)->offset_seconds;
}

int64_t time_zone_offset_ms(const time_zone *zone, int64_t epoch_ms) {
    return offset_seconds_at(zone, floor_div(epoch_ms, MS_PER_SECOND)) * MS_PER_SECOND;
}

int64_t time_zone_to_epoch_ms(const time_zone *zone, int64_t local_ms) {
    int64_t seconds = floor_div(local_ms, MS_PER_SECOND);
    /* The offset from before any change near this time holds, unless the time is past that change
     * by the old clock and by the new one. That rule gives both of Java's choices. */
    int32_t old = offset_seconds_at(zone, seconds - LOCAL_TIME_MAX_OFFSET_SECONDS);
    int32_t offset = offset_seconds_at(zone, seconds - old);
    if (offset != old && offset_seconds_at(zone, seconds - offset) != offset) offset = old;
    return (int64_t)((uint64_t)local_ms - (uint64_t)(offset * MS_PER_SECOND));
}

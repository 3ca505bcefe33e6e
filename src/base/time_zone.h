/* time_zone.h - Time zones from the system's TZif files, with no process-wide current zone. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

/* Immutable, shared between threads, and never freed. */
typedef struct time_zone time_zone;

enum { TIME_ZONE_MAX_NAME_BYTES = 63 };

/* An IANA id, UTC, GMT or an offset in whole minutes such as +01:00 or GMT+1. NULL if there is no
 * such zone. Any bytes are safe as a name. */
const time_zone *time_zone_find(slice name);
const time_zone *time_zone_utc(void);
/* UTC by the name that ksqlDB's functions default to. */
const time_zone *time_zone_gmt(void);
/* The zone that TZ or the system names, else UTC. */
const time_zone *time_zone_local(void);
/* Whether a zone was not found on this thread only for lack of memory, since it last asked. Zones
 * are looked up deep inside parsers, so whoever can fail the query asks once, afterwards. */
bool time_zone_lacked_memory(void);

/* The name as Java spells it: Europe/Berlin, UTC, Z, +01:00, GMT+01:00. */
const char *time_zone_id(const time_zone *zone);
/* What the zone's file calls local time at an instant: CET, or just +03. An offset has its id. */
const char *time_zone_abbreviation(const time_zone *zone, int64_t epoch_ms);

/* Local time minus UTC at an instant. */
int64_t time_zone_offset_ms(const time_zone *zone, int64_t epoch_ms);
/* The instant of a local time. As in Java, a skipped time moves on by the length of the gap and a
 * repeated one takes the earlier instant. */
int64_t time_zone_to_epoch_ms(const time_zone *zone, int64_t local_ms);

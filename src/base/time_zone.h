/* time_zone.h - Time zones from the system's TZif files, with no process-wide current zone. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

/* Immutable, shared between threads, and never freed. */
typedef struct time_zone time_zone;

/* An IANA id, UTC, GMT or an offset such as +01:00. NULL if there is no such zone. */
const time_zone *time_zone_find(slice name);
const time_zone *time_zone_utc(void);
/* The zone that TZ or the system names, else UTC. */
const time_zone *time_zone_local(void);

/* Local time minus UTC at an instant. */
int64_t time_zone_offset_ms(const time_zone *zone, int64_t epoch_ms);
/* The instant of a local time. As in Java, a skipped time moves on by the length of the gap and a
 * repeated one takes the earlier instant. */
int64_t time_zone_to_epoch_ms(const time_zone *zone, int64_t local_ms);

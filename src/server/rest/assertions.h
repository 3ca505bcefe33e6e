/* assertions.h - ASSERT TOPIC and ASSERT SCHEMA, which wait for a while for what they say. */
#pragma once

#include "server/rest/call.h"

typedef enum verdict { VERDICT_OPEN, VERDICT_HOLDS, VERDICT_FAILS } verdict;

bool is_assertion(const statement *s);

/* If it holds, its entity is added. If it has run out of time, the error says what is so. */
oriel_status assertion_check(service *owner, const statement *s, int64_t waited_ms,
                             buffer *entities, verdict *out, oriel_error *err);

/* test_definitions.h - The ASSERT statements that look at the catalog and not at rows. */
#pragma once

#include "cli/test_difference.h"
#include "plan/catalog.h"
#include "sql/ast.h"

/* ASSERT STREAM and ASSERT TABLE. What does not hold is ORIEL_FAILED, and may fill `d`. */
oriel_status assert_source(const catalog *c, const statement *s, difference *d, oriel_error *err);
/* ASSERT [NOT EXISTS] TOPIC, likewise. */
oriel_status assert_topic(const catalog *c, const statement *s, difference *d, oriel_error *err);

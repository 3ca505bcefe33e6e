/* entities.h - Shows what /ksql answers. Lists and descriptions go to standard output, and
 * confirmations and warnings to standard error. */
#pragma once

#include "cli/shell/shell.h"

/* Fails if the entity tells of a failure. */
oriel_status show_entity(const turn *t, const json *entity, oriel_error *err);

/* properties.h - The settings that a request may give. None names a file, a host or a secret. */
#pragma once

#include "plan/settings.h"

typedef enum property_use {
    PROPERTY_OF_SERVER, /* No request may give it. */
    PROPERTY_IGNORED,   /* ksqlDB's clients send it, and here it means nothing. */
    PROPERTY_OF_QUERY,
} property_use;

property_use property_use_of(const char *name);
/* ORIEL_MISUSE unless a request may give it. */
oriel_status property_check(const char *name, oriel_error *err);
/* As setting_put, for a request. */
oriel_status property_put(catalog *c, const char *name, const char *text, oriel_error *err);

/* Those that decide what a statement means. The list ends with NULL. */
extern const char *const defining_properties[];

/* properties_file.h - Reads the syntax of Java's .properties files. */
#pragma once

#include "plan/catalog.h"

/* Start from {.rest = the file's text, .arena = a}. */
typedef struct properties_file {
    slice rest;
    arena *arena;
    size_t lines_taken;
    size_t line; /* Where the latest entry began. */
} properties_file;

/* Gives the next entry, in the arena; its name is NULL at the end. A bad one is ORIEL_MISUSE, with
 * a message that quotes nothing. */
oriel_status properties_file_next(properties_file *f, named_text *out, oriel_error *err);

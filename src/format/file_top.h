/* file_top.h - What the start of a file says about the rest: its dialect, and where its records
 * begin. */
#pragma once

#include "format/file_dialect.h"
#include "format/record.h"

typedef struct file_start {
    slice name;           /* Of the file, less any compression suffix. */
    slice text;           /* As much as is at hand. */
    bool is_whole;        /* No more is to be had. The text then ends in a newline. */
    stated_header header; /* If no columns are declared. Otherwise their format has it. */
} file_start;

/* Its slices point into the start's text. */
typedef struct file_top {
    bool is_found; /* If not, the text is blank, or more of it is needed. */
    file_dialect dialect;
    size_t size;          /* Of the lines that hold no record: a sep= line, a title, a header. */
    size_t title_lines;   /* How many lines are above the header, if some are a title. */
    slice first;          /* The header, or else the first record. Empty in an empty array. */
    slice records;        /* The text at hand, from the first record on. */
    char rival_delimiter; /* One that suits the text as well as the dialect's, or 0. */
} file_top;

/* `format` is NULL if no columns are declared. A kind of file that cannot be read is
 * ORIEL_BAD_DATA. */
oriel_status file_top_find(const record_format *format, const file_start *start, arena *scratch,
                           file_top *out, oriel_error *err);

/* Words the warning about a rival delimiter. NULL when out of memory. */
const char *file_top_word_tie(char delimiter, char rival, arena *a);

/* In any letter case. */
bool has_extension(slice file_name, const char *extension);
/* Whether the extension is one of JSON's. */
bool is_named_json(slice file_name);
/* Whether it is .csv or .tsv. */
bool is_named_csv(slice file_name);
/* Whether its lines are those of a plain log. `format` may be NULL. */
bool is_log_file(const record_format *format, slice file_name);

/* Whether a record that is not UTF-8 is to be tried as Windows-1252. `format` may be NULL. */
static inline bool may_recode(const record_format *format) {
    return !format || !format->file.encoding;
}

/* fields.h - The fields that a sample of a file has, and the type that fits each. */
#pragma once

#include "data/type.h"
#include "runtime/file_sample.h"

typedef struct sampled_field {
    slice name;           /* As the file has it. */
    const char *spelling; /* As SQL must write it, with any backquotes. */
    type_kind kind;
    struct sampled_field *fields; /* A STRUCT's; or one, for the items of an ARRAY or a MAP. */
    size_t field_count;
    slice *texts; /* Of its values that are neither NULL nor nested. */
    size_t text_count;
} sampled_field;

/* What the functions of this folder work with. */
typedef struct inference {
    arena *arena;
    const char *file_name; /* For messages. */
    stated_header header;
    oriel_error *err;
} inference;

/* Makes *columns a STRUCT of the sample's columns, with types that STRICT_TYPES can read all of
 * their values as. Warns of fields that are left out since SQL cannot name them. A header
 * that proves to be a record joins the sample's records. */
oriel_status fields_of_sample(const inference *in, file_sample *sample, sampled_field *columns);

/* Whether it is an ISO 8601 date with a time. */
bool has_time_of_day(slice text);

/* header.c, for CSV whose header is not stated. */
/* Makes a record of a header that holds a time. */
oriel_status header_reconsider(const inference *in, file_sample *sample);
/* Warns if the sample could as well have been read with a header, or without. */
void header_warn_if_guessed(const inference *in, const file_sample *sample,
                            const sampled_field *columns);

/* field_names.c */
/* Gives each field of a STRUCT its spelling, or else removes it with a warning. */
oriel_status fields_spell(const inference *in, sampled_field *parent, bool are_columns);
/* After that, for a header of CSV: spells `Order ID` as Order_ID, if that can name nothing else. */
oriel_status fields_join_words(const inference *in, sampled_field *columns);
/* Prints a warning about the file. */
void inference_warn(const inference *in, const char *message);

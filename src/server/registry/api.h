/* api.h - One request to /registry, as the function of its route sees it. The store is locked. */
#pragma once

#include "base/json_out.h"
#include "format/registry_rules.h"
#include "server/rest/call.h"

typedef struct api_call {
    registry_visit visit;
    call *call;
    const char *subject; /* From the path, like the next; empty if it has none. */
    const char *number;  /* An id or a version. */
    buffer reply;
} api_call;

typedef oriel_status api_fn(api_call *c);

/* api.c */
bool api_flag(api_call *c, const char *name);
/* The value of a parameter; empty if it is not given. */
slice api_parameter(api_call *c, const char *name);
/* The path's number as a version, which may be VERSION_LATEST. */
oriel_status api_version(api_call *c, int32_t *out);
/* The body, as an object or as the schema that it spells. */
oriel_status api_body(api_call *c, const json **out);
oriel_status api_schema(api_call *c, schema_text *out);

/* api_schemas.c */
/* A schema in the form that the request asks for. */
oriel_status api_present(api_call *c, const schema_text *text, schema_text *out);
/* A Protobuf schema's descriptor, as base64. */
oriel_status api_serialize(api_call *c, const schema_text *text, slice *out);
/* Puts an object with a version's subject, number, id and schema. */
oriel_status api_put_version(api_call *c, const char *subject, const subject_version *version);
api_fn api_list_types, api_list_schemas, api_get_schema, api_get_schema_text;
api_fn api_list_schema_subjects, api_list_schema_versions;

/* api_subjects.c */
api_fn api_list_subjects, api_list_versions, api_get_version, api_get_version_text;
api_fn api_list_referrers, api_register, api_look_up, api_delete_subject, api_delete_version;

/* api_config.c */
api_fn api_check, api_get_level, api_put_level, api_delete_level, api_get_mode;

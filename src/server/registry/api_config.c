/* api_config.c - /registry/compatibility, /registry/config and /registry/mode */
#include "server/registry/api.h"

/* Sets *out to VERSION_ALL if the subject's level is to say which versions count. Anything is
 * compatible with the latest version of a subject that has none. */
static oriel_status find_rival(api_call *c, int32_t *out) {
    *out = VERSION_ALL;
    if (*c->number) TRY(api_version(c, out));
    if (*out == VERSION_ALL) return ORIEL_OK;
    const subject_version *rival =
        subject_find_version(schema_store_find_subject(c->visit.store, c->subject), *out, false);
    if (!rival && *out != VERSION_LATEST)
        return registry_refuse(&c->visit, REGISTRY_NO_VERSION, "subject %s has no version %d",
                               c->subject, *out);
    *out = rival ? rival->number : VERSION_ALL;
    return ORIEL_OK;
}

oriel_status api_check(api_call *c) {
    int32_t version;
    schema_text given, text;
    TRY(find_rival(c, &version));
    TRY(api_schema(c, &given));
    TRY(registry_prepare(&c->visit, &given, &text));
    oriel_status status = registry_check(&c->visit, c->subject, version, &text);
    if (c->visit.code != REGISTRY_INCOMPATIBLE) TRY(status);
    open_object(&c->reply, NULL);
    put_flag(&c->reply, "is_compatible", status == ORIEL_OK);
    if (api_flag(c, "verbose")) {
        open_array(&c->reply, "messages");
        if (status != ORIEL_OK) put_text(&c->reply, NULL, c->visit.err->message);
        close_array(&c->reply);
    }
    close_object(&c->reply);
    return ORIEL_OK;
}

static oriel_status reply_with(api_call *c, const char *name, const char *text) {
    open_object(&c->reply, NULL);
    put_text(&c->reply, name, text);
    close_object(&c->reply);
    return ORIEL_OK;
}

oriel_status api_get_level(api_call *c) {
    const schema_subject *s = schema_store_find_subject(c->visit.store, c->subject);
    if (*c->subject && (!s || s->level == LEVEL_UNSET) && !api_flag(c, "defaultToGlobal"))
        return registry_refuse(&c->visit, REGISTRY_NO_LEVEL,
                               "subject %s has no compatibility level of its own", c->subject);
    return reply_with(c, "compatibilityLevel",
                      level_name(level_in_force(c->visit.store, c->subject)));
}

static oriel_status set_level(api_call *c, compatibility_level level) {
    store_change change = {.kind = STORE_SET_LEVEL, .subject = c->subject, .level = level};
    return schema_store_apply(c->visit.store, &change, c->visit.err);
}

oriel_status api_put_level(api_call *c) {
    const json *body;
    TRY(api_body(c, &body));
    const json *name = json_member(body, slice_of("compatibility"));
    compatibility_level level = name ? level_find(name->text) : LEVEL_UNSET;
    if (level == LEVEL_UNSET)
        return registry_refuse(
            &c->visit, REGISTRY_INVALID_LEVEL,
            "\"compatibility\" must be NONE, BACKWARD, FORWARD or FULL, the last "
            "three perhaps with _TRANSITIVE");
    TRY(set_level(c, level));
    return reply_with(c, "compatibility", level_name(level));
}

oriel_status api_delete_level(api_call *c) {
    TRY(api_get_level(c));
    return set_level(c, LEVEL_UNSET);
}

oriel_status api_get_mode(api_call *c) {
    return reply_with(c, "mode", "READWRITE");
}

/* properties.c - The table of WITH properties. */
#include "plan/properties.h"

#include "base/number.h"
#include "base/text.h"
#include "data/cast.h"
#include "sql/parser.h"

typedef enum property_type { TEXT, COUNT, NUMBER, FLAG, SPAN } property_type;

enum {
    IN_CREATE = 1 << STATEMENT_CREATE,
    IN_INSERT = 1 << STATEMENT_INSERT_SELECT,
    IN_CREATE_AS = 1 << STATEMENT_CREATE_AS,
    IN_ANY_CREATE = IN_CREATE | IN_CREATE_AS,
};

static const struct {
    const char *name;
    property_type type;
    unsigned statements;
} known[PROPERTY_COUNT] = {
    [PROPERTY_KAFKA_TOPIC] = {"KAFKA_TOPIC", TEXT, IN_ANY_CREATE},
    [PROPERTY_PARTITIONS] = {"PARTITIONS", COUNT, IN_ANY_CREATE},
    [PROPERTY_REPLICAS] = {"REPLICAS", COUNT, IN_ANY_CREATE},
    [PROPERTY_RETENTION_MS] = {"RETENTION_MS", NUMBER, IN_ANY_CREATE},
    [PROPERTY_FORMAT] = {"FORMAT", TEXT, IN_ANY_CREATE},
    [PROPERTY_KEY_FORMAT] = {"KEY_FORMAT", TEXT, IN_ANY_CREATE},
    [PROPERTY_VALUE_FORMAT] = {"VALUE_FORMAT", TEXT, IN_ANY_CREATE},
    [PROPERTY_KEY_DELIMITER] = {"KEY_DELIMITER", TEXT, IN_ANY_CREATE},
    [PROPERTY_VALUE_DELIMITER] = {"VALUE_DELIMITER", TEXT, IN_ANY_CREATE},
    [PROPERTY_VALUE_PATTERN] = {"VALUE_PATTERN", TEXT, IN_CREATE},
    [PROPERTY_WRAP_SINGLE_VALUE] = {"WRAP_SINGLE_VALUE", FLAG, IN_ANY_CREATE},
    [PROPERTY_STRICT_TYPES] = {"STRICT_TYPES", FLAG, IN_CREATE},
    [PROPERTY_FILE_ENCODING] = {"FILE_ENCODING", TEXT, IN_CREATE},
    [PROPERTY_FILE_DECIMAL_MARK] = {"FILE_DECIMAL_MARK", TEXT, IN_CREATE},
    [PROPERTY_FILE_NULL_TEXT] = {"FILE_NULL_TEXT", TEXT, IN_CREATE},
    [PROPERTY_FILE_HEADER_LINE] = {"FILE_HEADER_LINE", NUMBER, IN_CREATE},
    [PROPERTY_KEY_SCHEMA_ID] = {"KEY_SCHEMA_ID", COUNT, IN_ANY_CREATE},
    [PROPERTY_VALUE_SCHEMA_ID] = {"VALUE_SCHEMA_ID", COUNT, IN_ANY_CREATE},
    [PROPERTY_KEY_SCHEMA_FULL_NAME] = {"KEY_SCHEMA_FULL_NAME", TEXT, IN_ANY_CREATE},
    [PROPERTY_VALUE_SCHEMA_FULL_NAME] = {"VALUE_SCHEMA_FULL_NAME", TEXT, IN_ANY_CREATE},
    [PROPERTY_VALUE_AVRO_SCHEMA_FULL_NAME] = {"VALUE_AVRO_SCHEMA_FULL_NAME", TEXT, IN_ANY_CREATE},
    [PROPERTY_KEY_NULLABLE] = {"KEY_PROTOBUF_NULLABLE_REPRESENTATION", TEXT, IN_ANY_CREATE},
    [PROPERTY_VALUE_NULLABLE] = {"VALUE_PROTOBUF_NULLABLE_REPRESENTATION", TEXT, IN_ANY_CREATE},
    [PROPERTY_TIMESTAMP] = {"TIMESTAMP", TEXT, IN_ANY_CREATE},
    [PROPERTY_TIMESTAMP_FORMAT] = {"TIMESTAMP_FORMAT", TEXT, IN_ANY_CREATE},
    [PROPERTY_TIMESTAMP_UNIT] = {"TIMESTAMP_UNIT", TEXT, IN_ANY_CREATE},
    [PROPERTY_TIMESTAMP_MAX_AHEAD] = {"TIMESTAMP_MAX_AHEAD", SPAN, IN_CREATE},
    [PROPERTY_IDLE_TIMEOUT] = {"IDLE_TIMEOUT", SPAN, IN_ANY_CREATE},
    [PROPERTY_LATE_TOPIC] = {"LATE_TOPIC", TEXT, IN_CREATE_AS},
    [PROPERTY_WINDOW_TYPE] = {"WINDOW_TYPE", TEXT, IN_CREATE},
    [PROPERTY_WINDOW_SIZE] = {"WINDOW_SIZE", TEXT, IN_CREATE},
    [PROPERTY_SOURCE_CONNECTOR] = {"SOURCE_CONNECTOR", TEXT, IN_CREATE},
    [PROPERTY_SOURCED_BY_CONNECTOR] = {"SOURCED_BY_CONNECTOR", TEXT, IN_CREATE},
    [PROPERTY_QUERY_ID] = {"QUERY_ID", TEXT, IN_INSERT},
};

static oriel_status fail_unknown(ast_name name, oriel_error *err) {
    if (strcmp(name.text, "CLEANUP_POLICY") == 0)
        return fail_sql(err, name.pos, "CLEANUP_POLICY cannot be given: it follows from the kind");
    suggestion nearest = {.wanted = name.text};
    for (size_t i = 0; i < PROPERTY_COUNT; i++) suggestion_offer(&nearest, known[i].name);
    error_set(err, name.pos, "there is no property %s", name.text);
    suggestion_append(&nearest, err);
    return ORIEL_INVALID_SQL;
}

static oriel_status fail_misplaced(property_id id, ast_name name, oriel_error *err) {
    error_set(err, name.pos, "this statement does not take %s", name.text);
    if (known[id].statements == IN_CREATE) error_append(err, "; it goes with a list of columns");
    if (known[id].statements == IN_CREATE_AS) error_append(err, "; it goes with CREATE ... AS");
    return ORIEL_INVALID_SQL;
}

static oriel_status read_value(property_id id, const ast_expr *literal, arena *a, property *out,
                               oriel_error *err) {
    const char *name = known[id].name;
    if (value_is_null(literal->literal)) return fail_sql(err, literal->pos, "%s is NULL", name);
    buffer written = buffer_in(a);
    cast_append_text(&written, literal->literal, literal->type);
    *out = (property){.text = buffer_text(&written), .pos = literal->pos};
    TRY(buffer_check(&written, err));

    slice text = text_trim(slice_of(out->text));
    property_type type = known[id].type;
    if (type == FLAG) {
        out->number = text_is(text, "true");
        if (!out->number && !text_is(text, "false"))
            return fail_sql(err, out->pos, "%s must be true or false", name);
    } else if (type == SPAN) {
        TRY(error_place(sql_parse_span(text, &out->number, err), err, out->pos));
        if (out->number == 0) return fail_sql(err, out->pos, "%s must be at least 1 ms", name);
    } else if (type != TEXT && !parse_int64(text, &out->number)) {
        return fail_sql(err, out->pos, "%s must be a whole number", name);
    } else if (type == COUNT && (out->number < 1 || out->number > INT32_MAX)) {
        return fail_sql(err, out->pos, "%s must be from 1 to %d", name, INT32_MAX);
    }
    return ORIEL_OK;
}

oriel_status properties_read(const statement *s, arena *a, property *out, oriel_error *err) {
    memset(out, 0, PROPERTY_COUNT * sizeof *out);
    for (size_t i = 0; i < s->property_count; i++) {
        ast_name name = s->properties[i].name;
        property_id id = 0;
        while (id < PROPERTY_COUNT && strcmp(known[id].name, name.text) != 0) id++;
        if (id == PROPERTY_COUNT) return fail_unknown(name, err);
        if (!(known[id].statements & 1U << s->kind)) return fail_misplaced(id, name, err);
        TRY(read_value(id, s->properties[i].value, a, &out[id], err));
    }
    return ORIEL_OK;
}

/* avro_to_json.c - A payload as JSON, in the shape of the SQL type that its schema stands for. */
#include "format/avro/avro_input.h"
#include "format/json_writer.h"

/* A payload stands for at most this much text, beside a multiple of its size. Only fields that take
 * no bytes, and very long names, come near it. */
enum { FREE_TEXT_BYTES = 1 << 20, TEXT_PER_BYTE = 1000 };

typedef struct json_printer {
    avro_input in;
    buffer *out;
    size_t size_limit;
} json_printer;

static void print(json_printer *p, const avro_type *t);

static void print_scalar(json_printer *p, value v) {
    json_append_value(p->out, v, NULL, TIMES_AS_NUMBERS);
}

static void print_name(json_printer *p, slice name, bool is_first) {
    if (!is_first) buffer_append_char(p->out, ',');
    json_append_string(p->out, name);
    buffer_append_char(p->out, ':');
}

/* JSON has only strings for names. */
static void print_key(json_printer *p, const avro_type *t, bool is_first) {
    value key = avro_take_scalar(&p->in, t->kind == AVRO_UNION ? avro_take_branch(&p->in, t) : t);
    buffer text = buffer_in(p->in.arena);
    if (value_is_null(key))
        buffer_append_text(&text, "null");
    else
        append_scalar(&text, key, TIMES_AS_NUMBERS);
    print_name(p, buffer_slice(&text), is_first);
}

static void print_items(json_printer *p, const avro_type *t) {
    bool is_map = t->kind == AVRO_MAP || t->meaning == TYPE_MAP, is_first = true;
    buffer_append_char(p->out, is_map ? '{' : '[');
    for (size_t count; (count = avro_take_count(&p->in, t)) > 0;) {
        for (size_t i = 0; i < count && !p->in.problem; i++, is_first = false) {
            if (is_map)
                print_key(p, avro_map_keys(t), is_first);
            else if (!is_first)
                buffer_append_char(p->out, ',');
            print(p, is_map ? avro_map_values(t) : t->item);
        }
    }
    buffer_append_char(p->out, is_map ? '}' : ']');
}

/* Of a union, the branches but `chosen` are null. */
static void print_members(json_printer *p, const avro_type *t, const avro_type *chosen) {
    bool is_first = true;
    buffer_append_char(p->out, '{');
    for (size_t i = 0; i < t->member_count && !p->in.problem; i++) {
        if ((int)i == t->null_branch) continue;
        const avro_member *m = &t->members[i];
        print_name(p, slice_of(m->name), is_first);
        print(p, !chosen || chosen == m->type ? m->type : avro_plain_type(AVRO_NULL));
        is_first = false;
    }
    buffer_append_char(p->out, '}');
}

static void print(json_printer *p, const avro_type *t) {
    if (p->out->size > p->size_limit) avro_fail(&p->in, value_error("it stands for too much text"));
    if (p->out->exhausted) avro_fail(&p->in, VALUE_NO_MEMORY);
    const avro_type *chosen = t->kind == AVRO_UNION ? avro_take_branch(&p->in, t) : NULL;
    if (chosen && (t->item || chosen->kind == AVRO_NULL)) {
        print(p, chosen);
    } else if (t->kind <= AVRO_ENUM) {
        print_scalar(p, avro_take_scalar(&p->in, t));
    } else if (avro_descend(&p->in)) {
        if (avro_is_struct(t))
            print_members(p, t, chosen);
        else
            print_items(p, t);
        p->in.depth--;
    }
}

oriel_status avro_to_json(const parsed_schema *s, slice payload, buffer *out, oriel_error *err) {
    uint64_t words[128];
    arena a = arena_over(words, LENGTH(words));
    json_printer p = {avro_input_of(payload, &a), out,
                      out->size + FREE_TEXT_BYTES + payload.size * TEXT_PER_BYTE};
    const avro_type *root = avro_root(s);
    if (avro_is_raw(root))
        print_scalar(&p, avro_value_of_bytes(&p.in, root, payload));
    else
        print(&p, root);
    oriel_status status = p.in.problem ? fail(err, ORIEL_BAD_DATA, "%s", p.in.problem) : ORIEL_OK;
    if (a.exhausted || out->exhausted) status = fail_nomem(err);
    arena_release(&a);
    return status;
}

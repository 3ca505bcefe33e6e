/* pull_scope.c - Finds the keys and the windows that a WHERE asks for.
 *
 * The condition is multiplied out into alternatives, each a list of comparisons that must all hold.
 * If every alternative fixes the whole key, those keys are looked up. Otherwise it is a scan. */
#include "server/service/pull_plan.h"

enum {
    MOST_ALTERNATIVES = 10000, /* Past that, a scan is no slower. */
    MOST_PRODUCTS = 100000,    /* Of two alternatives, in the whole condition. */
};

/* A key column or a window bound, compared with a constant. */
typedef struct comparison {
    size_t column;
    ast_kind relation;
    value constant; /* NULL if it is that of a bound, and no number. */
    sql_pos pos;
} comparison;

typedef struct alternative {
    const comparison *comparison; /* One, and then those of both the others. */
    const struct alternative *left, *right;
    size_t size; /* How many in all. */
} alternative;

typedef struct choice {
    const alternative **alternatives;
    size_t count;
} choice;

typedef struct analysis {
    engine *engine;
    const schema *table;
    size_t product_count;
    const value **seen_keys; /* A hash table, which is never more than half full. */
    size_t seen_capacity;
    oriel_error *err;
} analysis;

static const alternative anything = {0};

static oriel_status add(analysis *a, choice *c, const alternative *item) {
    return APPEND(&a->engine->arena, c->alternatives, c->count, item, a->err);
}

static oriel_status add_joined(analysis *a, choice *c, alternative joined) {
    alternative *copy;
    TRY(ALLOCATE(&a->engine->arena, copy, 1, a->err));
    *copy = joined;
    return add(a, c, copy);
}

/* What would make it too large is left out, which only widens the scope. */
static oriel_status conjoin(analysis *a, choice *all, choice more) {
    size_t count = all->count * more.count;
    if (count > MOST_ALTERNATIVES || a->product_count + count > MOST_PRODUCTS) return ORIEL_OK;
    a->product_count += count;
    choice product = {0};
    for (size_t i = 0; i < count; i++) {
        const alternative *left = all->alternatives[i / more.count];
        const alternative *right = more.alternatives[i % more.count];
        size_t size = left->size + right->size;
        TRY(size > SQL_MAX_DEPTH || right->size == 0
                ? add(a, &product, left)
                : add_joined(a, &product, (alternative){NULL, left, right, size}));
    }
    *all = product;
    return ORIEL_OK;
}

static oriel_status combine(analysis *a, bool needs_both, choice *all, choice more) {
    if (all->count == 0) {
        *all = more;
        return ORIEL_OK;
    }
    if (needs_both) return conjoin(a, all, more);
    if (all->count + more.count > MOST_ALTERNATIVES) {
        *all = (choice){0};
        return add(a, all, &anything);
    }
    for (size_t i = 0; i < more.count; i++) TRY(add(a, all, more.alternatives[i]));
    return ORIEL_OK;
}

static bool is_constant(const ast_expr *e) {
    bool is = e->kind != AST_COLUMN;
    for (size_t i = 0; is && i < e->operand_count; i++) is = is_constant(e->operands[i]);
    return is;
}

static bool is_bound(const schema *table, size_t column) {
    return column >= table->column_count;
}

static size_t key_or_bound(const schema *table, const ast_expr *e) {
    if (e->kind != AST_COLUMN) return NO_COLUMN;
    int index = schema_find(table, e->name);
    if (index >= 0) return table->columns[index].role == COLUMN_KEY ? (size_t)index : NO_COLUMN;
    for (pseudocolumn which = PSEUDO_WINDOWSTART; which <= PSEUDO_WINDOWEND; which++)
        if (strcmp(e->name, schema_column(table, schema_pseudo(table, which))->name) == 0)
            return schema_pseudo(table, which);
    return NO_COLUMN;
}

static ast_kind negation_of(ast_kind relation) {
    static const ast_kind negations[] = {
        [AST_EQUAL] = AST_NOT_EQUAL,       [AST_NOT_EQUAL] = AST_EQUAL,
        [AST_LESS] = AST_GREATER_OR_EQUAL, [AST_GREATER_OR_EQUAL] = AST_LESS,
        [AST_GREATER] = AST_LESS_OR_EQUAL, [AST_LESS_OR_EQUAL] = AST_GREATER};
    return negations[relation];
}

static ast_kind mirror_of(ast_kind relation) {
    static const ast_kind mirrors[] = {
        [AST_EQUAL] = AST_EQUAL,  [AST_NOT_EQUAL] = AST_NOT_EQUAL,
        [AST_LESS] = AST_GREATER, [AST_LESS_OR_EQUAL] = AST_GREATER_OR_EQUAL,
        [AST_GREATER] = AST_LESS, [AST_GREATER_OR_EQUAL] = AST_LESS_OR_EQUAL};
    return mirrors[relation];
}

static oriel_status evaluate_bound(analysis *a, comparison *c, const ast_expr *constant) {
    if (c->relation == AST_NOT_EQUAL)
        return fail_sql(a->err, c->pos, "a pull query cannot test a window's bound with <>");
    oriel_status status =
        engine_evaluate(a->engine, constant, type_of(TYPE_BIGINT), &c->constant, a->err);
    if (status != ORIEL_INVALID_SQL) return status;
    c->constant = VALUE_NULL;
    return ORIEL_OK;
}

static oriel_status evaluate_key(analysis *a, comparison *c, const ast_expr *constant) {
    const column_def *key = &a->table->columns[c->column];
    oriel_status status = engine_evaluate(a->engine, constant, key->type, &c->constant, a->err);
    if (status != ORIEL_OK) error_prefix(a->err, "key column %s", key->name);
    TRY(status);
    if (!value_is_null(c->constant)) return ORIEL_OK;
    return fail_sql(a->err, ast_start(constant), "key column %s is never NULL", key->name);
}

static oriel_status compare(analysis *a, const ast_expr *left, ast_kind relation,
                            const ast_expr *right, choice *out) {
    *out = (choice){0};
    if (left->kind != AST_COLUMN && right->kind == AST_COLUMN)
        return compare(a, right, mirror_of(relation), left, out);
    size_t column = key_or_bound(a->table, left);
    if (column == NO_COLUMN || !is_constant(right)) return add(a, out, &anything);
    if (!is_bound(a->table, column) && relation != AST_EQUAL) return add(a, out, &anything);
    comparison *c;
    TRY(ALLOCATE(&a->engine->arena, c, 1, a->err));
    *c = (comparison){.column = column, .relation = relation, .pos = left->pos};
    TRY(is_bound(a->table, column) ? evaluate_bound(a, c, right) : evaluate_key(a, c, right));
    return add_joined(a, out, (alternative){.comparison = c, .size = 1});
}

/* The first operand against each of the others: a comparison, BETWEEN or IN. */
static oriel_status compare_each(analysis *a, const ast_expr *e, bool is_negated, choice *out) {
    for (size_t i = 1; i < e->operand_count; i++) {
        ast_kind relation = e->kind == AST_IN ? AST_EQUAL : e->kind;
        if (e->kind == AST_BETWEEN) relation = i == 1 ? AST_GREATER_OR_EQUAL : AST_LESS_OR_EQUAL;
        choice one;
        TRY(compare(a, e->operands[0], is_negated ? negation_of(relation) : relation,
                    e->operands[i], &one));
        TRY(combine(a, (e->kind == AST_BETWEEN) != is_negated, out, one));
    }
    return ORIEL_OK;
}

static oriel_status multiply_out(analysis *a, const ast_expr *e, bool is_negated, choice *out) {
    *out = (choice){0};
    if (e->kind == AST_NOT) return multiply_out(a, e->operands[0], !is_negated, out);
    bool is_comparison = e->kind >= AST_EQUAL && e->kind <= AST_GREATER_OR_EQUAL;
    if (is_comparison || e->kind == AST_BETWEEN || e->kind == AST_IN)
        return compare_each(a, e, is_negated, out);
    if (e->kind == AST_IS_DISTINCT || (e->kind == AST_LIKE && e->operands[1]->kind == AST_LITERAL))
        return add(a, out, &anything);
    if (e->kind != AST_AND && e->kind != AST_OR)
        return fail_sql(a->err, ast_start(e),
                        "the WHERE of a pull query on a table takes only comparisons, IN, BETWEEN "
                        "and LIKE with a literal pattern, joined by AND, OR and NOT");
    for (size_t i = 0; i < e->operand_count; i++) {
        choice one;
        TRY(multiply_out(a, e->operands[i], is_negated, &one));
        TRY(combine(a, (e->kind == AST_AND) != is_negated, out, one));
    }
    return ORIEL_OK;
}

/* What one alternative says. */
typedef struct findings {
    value *row; /* The key's values, at their columns. */
    int64_t from_ms, to_ms;
    bool has_lower[2], has_upper[2]; /* For each bound. */
    const comparison *repeated;
} findings;

static void note_bound(const schema *table, const comparison *c, findings *f) {
    size_t which = c->column - table->column_count;
    bool is_lower = c->relation != AST_LESS && c->relation != AST_LESS_OR_EQUAL;
    bool is_upper = c->relation != AST_GREATER && c->relation != AST_GREATER_OR_EQUAL;
    if ((is_lower && f->has_lower[which]) || (is_upper && f->has_upper[which])) f->repeated = c;
    f->has_lower[which] |= is_lower;
    f->has_upper[which] |= is_upper;
    if (value_is_null(c->constant)) return;
    if (is_upper) f->to_ms = MIN(f->to_ms, c->constant.integer);
    if (is_lower && which == PSEUDO_WINDOWSTART) f->from_ms = MAX(f->from_ms, c->constant.integer);
}

static void gather(const schema *table, const alternative *item, findings *f) {
    const comparison *c = item->comparison;
    if (item->left) gather(table, item->left, f);
    if (item->right) gather(table, item->right, f);
    if (c && is_bound(table, c->column))
        note_bound(table, c, f);
    else if (c)
        f->row[c->column] = c->constant;
}

static bool is_same_key(const value *left, const value *right, size_t width) {
    size_t same = 0;
    while (same < width && value_equal(left[same], right[same])) same++;
    return same == width;
}

static oriel_status add_key(analysis *a, const value *key, size_t width, pull_scope *out) {
    uint64_t hash = 0;
    for (size_t i = 0; i < width; i++) hash = 31 * hash + value_hash(key[i]);
    size_t place = hash % a->seen_capacity;
    for (; a->seen_keys[place]; place = (place + 1) % a->seen_capacity)
        if (is_same_key(a->seen_keys[place], key, width)) return ORIEL_OK;
    a->seen_keys[place] = key;
    return APPEND(&a->engine->arena, out->keys, out->key_count, key, a->err);
}

static oriel_status widen_to(analysis *a, const alternative *item, pull_scope *out) {
    const schema *table = a->table;
    findings f = {.from_ms = INT64_MIN, .to_ms = INT64_MAX};
    TRY(ALLOCATE(&a->engine->arena, f.row, table->column_count, a->err));
    gather(table, item, &f);
    out->from_ms = MIN(out->from_ms, f.from_ms);
    out->to_ms = MAX(out->to_ms, f.to_ms);
    size_t width = 0;
    for (size_t i = 0; i < table->column_count; i++)
        if (!value_is_null(f.row[i])) f.row[width++] = f.row[i];
    out->is_scan |= width == 0 || width < schema_count_role(table, COLUMN_KEY);
    if (out->is_scan) return ORIEL_OK;
    if (!f.repeated) return add_key(a, f.row, width, out);
    return fail_sql(a->err, f.repeated->pos,
                    "%s can have one lower and one upper limit, or else one =",
                    schema_column(table, f.repeated->column)->name);
}

oriel_status pull_scope_of(engine *e, const schema *table, const ast_expr *where, pull_scope *out,
                           oriel_error *err) {
    analysis a = {.engine = e, .table = table, .err = err};
    choice all = {0};
    TRY(where ? multiply_out(&a, where, false, &all) : add(&a, &all, &anything));
    *out = (pull_scope){.from_ms = INT64_MAX, .to_ms = INT64_MIN};
    a.seen_capacity = 2 * all.count;
    TRY(ALLOCATE(&e->arena, a.seen_keys, a.seen_capacity, err));
    for (size_t i = 0; i < all.count; i++) TRY(widen_to(&a, all.alternatives[i], out));
    if (out->is_scan) out->key_count = 0;
    return ORIEL_OK;
}

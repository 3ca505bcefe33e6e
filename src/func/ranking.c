/* ranking.c - Merges and searches a pair of trees. */
#include "func/ranking.h"

oriel_status ranking_add(ranking *r, int64_t key, oriel_error *err) {
    return count_tree_add(&r->main, key, 1, err);
}

oriel_status ranking_remove(ranking *r, int64_t key, oriel_error *err) {
    if (count_tree_has(&r->main, key)) return count_tree_remove(&r->main, key, err);
    return count_tree_has(&r->aside, key) ? count_tree_remove(&r->aside, key, err) : ORIEL_OK;
}

static void put_larger_first(count_tree *first, count_tree *second) {
    if (first->key_count >= second->key_count) return;
    count_tree larger = *second;
    *second = *first;
    *first = larger;
}

/* Of the three trees, the largest takes in the smallest. */
static oriel_status merge_tree(ranking *r, const count_tree *other, oriel_error *err) {
    count_tree smallest = count_tree_copy(other);
    put_larger_first(&r->main, &smallest);
    put_larger_first(&r->aside, &smallest);
    put_larger_first(&r->main, &r->aside);
    oriel_status status = count_tree_add_all(&r->main, &smallest, err);
    count_tree_release(&smallest);
    return status;
}

oriel_status ranking_merge(ranking *r, const ranking *other, oriel_error *err) {
    TRY(merge_tree(r, &other->main, err));
    return merge_tree(r, &other->aside, err);
}

/* How many of the `count` lowest arrivals are in `aside`. */
static uint64_t share_of_aside(const ranking *r, uint64_t count) {
    uint64_t low = count - MIN(count, r->main.total), high = MIN(count, r->aside.total);
    while (low < high) {
        uint64_t share = low + (high - low) / 2;
        if (count_tree_key_at(&r->aside, share) < count_tree_key_at(&r->main, count - share - 1))
            low = share + 1;
        else
            high = share;
    }
    return low;
}

int64_t ranking_key_at(const ranking *r, uint64_t rank) {
    uint64_t from_aside = share_of_aside(r, rank + 1), from_main = rank + 1 - from_aside;
    int64_t last_aside = from_aside ? count_tree_key_at(&r->aside, from_aside - 1) : INT64_MIN;
    int64_t last_main = from_main ? count_tree_key_at(&r->main, from_main - 1) : INT64_MIN;
    return MAX(last_aside, last_main);
}

void ranking_save(const ranking *r, buffer *out) {
    oriel_error err;
    count_tree whole = count_tree_copy(&r->main);
    if (count_tree_add_all(&whole, &r->aside, &err) == ORIEL_OK)
        count_tree_save(&whole, out);
    else
        out->exhausted = true;
    count_tree_release(&whole);
}

oriel_status ranking_load(ranking *r, wire_reader *in, oriel_error *err) {
    return count_tree_load(&r->main, in, err);
}

void ranking_release(void *state) {
    ranking *r = state;
    count_tree_release(&r->main);
    count_tree_release(&r->aside);
}

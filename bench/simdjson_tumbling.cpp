// simdjson_tumbling.cpp - The tumbling query written by hand on simdjson, as a yardstick.
//
//     simdjson_tumbling ORDERS.jsonl
//
// It knows the schema, the window and that a zipcode fits in a word, and so does less than any
// engine can. Like them it reads the file piece by piece, and prints each window when it closes.
#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int64_t SIZE_MS = 300000, GRACE_MS = 60000;
constexpr size_t PIECE_BYTES = 256 << 10;

struct Order {
    uint64_t zipcode = 0; // Its characters, and a zero byte.
    int64_t time_ms = 0;
    double amount = 0;
};

struct Totals {
    uint64_t zipcode = 0; // 0 in a free slot.
    int64_t count = 0, last_ms = 0;
    double revenue = 0;
};

// A hash table with open addressing, at most half full.
struct Window {
    std::vector<Totals> slots = std::vector<Totals>(4096);
    size_t used = 0;

    Totals &slot_for(uint64_t zipcode) {
        size_t mask = slots.size() - 1;
        size_t at = ((zipcode ^ zipcode >> 29) * 0x9e3779b97f4a7c15 >> 32) & mask;
        while (slots[at].zipcode != zipcode && slots[at].zipcode != 0) at = (at + 1) & mask;
        return slots[at];
    }

    void grow() {
        std::vector<Totals> old(slots.size() * 2);
        old.swap(slots);
        for (const Totals &totals : old) {
            if (totals.zipcode != 0) slot_for(totals.zipcode) = totals;
        }
    }

    void add(const Order &order) {
        Totals &totals = slot_for(order.zipcode);
        totals.zipcode = order.zipcode;
        totals.revenue += order.amount;
        totals.last_ms = std::max(totals.last_ms, order.time_ms);
        if (totals.count++ == 0 && ++used > slots.size() / 2) grow();
    }
};

using Windows = std::map<int64_t, Window>; // By their starts.

template <typename Number> void append(std::string &text, std::string_view label, Number number) {
    char digits[32];
    text.append(label).append(digits, std::to_chars(digits, std::end(digits), number).ptr);
}

void close_oldest(Windows &windows) {
    const auto &[start_ms, window] = *windows.begin();
    std::string row;
    for (const Totals &totals : window.slots) {
        if (totals.zipcode == 0) continue;
        row.assign("{\"ORDER_ZIPCODE\":\"").append(reinterpret_cast<const char *>(&totals.zipcode));
        append(row, "\",\"WINDOWSTART\":", start_ms);
        append(row, ",\"WINDOWEND\":", start_ms + SIZE_MS);
        append(row, ",\"ORDER_COUNT\":", totals.count);
        append(row, ",\"REVENUE\":", totals.revenue);
        append(row, ",\"LAST_TS\":", totals.last_ms);
        row.append("}\n");
        fwrite(row.data(), 1, row.size(), stdout);
    }
    windows.erase(windows.begin());
}

Order parse(simdjson::ondemand::object object) {
    Order order;
    int missing = 3;
    for (simdjson::ondemand::field field : object) {
        if (field.key() == "ts") {
            order.time_ms = field.value().get_int64();
        } else if (field.key() == "amount") {
            order.amount = field.value().get_double();
        } else if (field.key() == "order_zipcode") {
            std::string_view text = field.value().get_string();
            memcpy(&order.zipcode, text.data(), std::min(text.size(), sizeof order.zipcode - 1));
        } else {
            continue;
        }
        if (--missing == 0) return order;
    }
    throw std::runtime_error("an order lacks a field");
}

void run(FILE *file) {
    simdjson::ondemand::parser parser;
#ifdef SIMDJSON_THREADS_ENABLED
    parser.threaded = false;
#endif
    std::vector<char> piece(PIECE_BYTES + simdjson::SIMDJSON_PADDING);
    Windows windows;
    size_t kept = 0; // The start of a line, from the last piece.
    while (size_t added = fread(piece.data() + kept, 1, PIECE_BYTES - kept, file)) {
        size_t whole = std::string_view(piece.data(), kept + added).rfind('\n') + 1;
        simdjson::ondemand::document_stream lines =
            parser.iterate_many(piece.data(), whole, PIECE_BYTES);
        for (auto line : lines) {
            Order order = parse(line.get_object());
            windows[order.time_ms / SIZE_MS * SIZE_MS].add(order);
            while (windows.begin()->first + SIZE_MS + GRACE_MS <= order.time_ms) {
                close_oldest(windows);
            }
        }
        kept = kept + added - whole;
        memmove(piece.data(), piece.data() + whole, kept);
    }
    while (!windows.empty()) close_oldest(windows);
}

} // namespace

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        printf("%d.%d.%d\n", simdjson::SIMDJSON_VERSION_MAJOR, simdjson::SIMDJSON_VERSION_MINOR,
               simdjson::SIMDJSON_VERSION_REVISION);
        return 0;
    }
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : nullptr;
    if (!file) {
        fputs("usage: simdjson_tumbling ORDERS.jsonl, which must be readable\n", stderr);
        return 2;
    }
    setvbuf(stdout, nullptr, _IOFBF, PIECE_BYTES);
    run(file);
    return ferror(file) || fflush(stdout) != 0;
}

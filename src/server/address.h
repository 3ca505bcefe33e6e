/* address.h - Where a server listens. */
#pragma once

#include <sys/socket.h>

#include "base/arena.h"

typedef struct address {
    struct sockaddr_storage socket;
    const char *host; /* As it goes in a URL. */
    bool is_loopback; /* Or a Unix socket. */
    bool is_any;      /* It stands for all the machine's addresses. */
    bool asks_for_tls;
} address;

/* HOST:PORT, perhaps after http:// or https://. An IPv6 address is in brackets. */
oriel_status address_parse(const char *text, arena *a, address *out, oriel_error *err);
oriel_status address_of_path(const char *path, address *out, oriel_error *err);

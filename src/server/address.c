/* address.c - Parses and resolves the address to listen on. */
#include "server/address.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/un.h>

#include "base/number.h"

static void classify(address *at) {
    if (at->socket.ss_family == AF_INET) {
        in_addr_t number = ntohl(((const struct sockaddr_in *)&at->socket)->sin_addr.s_addr);
        at->is_loopback = number >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
        at->is_any = number == INADDR_ANY;
        return;
    }
    const struct in6_addr *number = &((const struct sockaddr_in6 *)&at->socket)->sin6_addr;
    at->is_loopback = IN6_IS_ADDR_LOOPBACK(number);
    at->is_any = IN6_IS_ADDR_UNSPECIFIED(number);
}

/* Of a name with several addresses, one of IPv4 is the likelier to be reached. */
static oriel_status resolve(const char *host, const char *port, address *out, oriel_error *err) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *all;
    int code = getaddrinfo(host, port, &hints, &all);
    if (code != 0)
        return fail(err, ORIEL_MISUSE, "cannot listen on %s: %s", host, gai_strerror(code));
    const struct addrinfo *chosen = all;
    while (chosen->ai_family != AF_INET && chosen->ai_next) chosen = chosen->ai_next;
    memcpy(&out->socket, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(all);
    classify(out);
    return ORIEL_OK;
}

oriel_status address_parse(const char *text, arena *a, address *out, oriel_error *err) {
    slice rest = slice_of(text);
    *out = (address){.asks_for_tls = slice_starts_with(rest, "https://")};
    if (out->asks_for_tls || slice_starts_with(rest, "http://"))
        rest = slice_of(strchr(text, '/') + strlen("//"));
    if (slice_ends_with(rest, "/")) rest.size--;
    const char *colon = memrchr(rest.data, ':', rest.size);
    slice digits = colon ? slice_between(colon + 1, rest.data + rest.size) : slice_of("");
    int64_t number;
    if (colon == rest.data || strchr(text, ',') || !parse_int64(digits, &number) || number < 0 ||
        number > UINT16_MAX)
        return fail(err, ORIEL_MISUSE,
                    "the address to listen on must be one HOST:PORT, such as 127.0.0.1:8088");
    slice host = slice_between(rest.data, colon);
    out->host = arena_text(a, host);
    if (slice_starts_with(host, "[") && slice_ends_with(host, "]"))
        host = (slice){host.data + 1, host.size - 2};
    const char *name = arena_text(a, host), *port = arena_text(a, digits);
    TRY(arena_check(a, err));
    return resolve(name, port, out, err);
}

oriel_status address_of_path(const char *path, address *out, oriel_error *err) {
    *out = (address){.host = "localhost", .is_loopback = true};
    struct sockaddr_un *own = (struct sockaddr_un *)&out->socket;
    if (strlen(path) >= sizeof own->sun_path)
        return fail(err, ORIEL_MISUSE, "%s is too long a path for a socket", path);
    own->sun_family = AF_UNIX;
    memcpy(own->sun_path, path, strlen(path));
    return ORIEL_OK;
}

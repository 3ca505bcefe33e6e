/* refusal.c - `refusal NAME VALUE` starts an engine with one setting. It succeeds, and prints the
 * reason, only if that is refused as misuse. */
#include <oriel.h>
#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const oriel_setting settings[] = {{argv[1], argv[2]}, {NULL, NULL}};
    oriel_engine *engine;
    oriel_error err;
    oriel_status status = oriel_open(settings, &engine, &err);
    if (status == ORIEL_OK) status = oriel_poll(engine, 0, &err);
    if (status != ORIEL_OK) puts(err.message);
    oriel_close(engine, NULL);
    return status == ORIEL_MISUSE ? 0 : 1;
}

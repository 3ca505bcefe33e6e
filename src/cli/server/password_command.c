/* password_command.c - `oriel password`: adds a user to a server's file of passwords. */
#include <signal.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/server/commands.h"
#include "server/password_file.h"

static const char help[] =
    "Usage: oriel password FILE USER\n"
    "\n"
    "Adds USER to FILE, or changes that user's password, for\n"
    "`oriel server --password-file FILE`. The server reads the file when it starts.\n"
    "\n"
    "At a terminal it asks for the password twice. Otherwise it reads one line from\n"
    "standard input. FILE gets a yescrypt hash, and only its owner may read it.\n"
    "To remove a user, delete that line.\n";

typedef struct password {
    char text[LONGEST_PASSWORD_BYTES + 2]; /* With room for a carriage return and NUL. */
} password;

static struct termios usual_terminal;

static oriel_status read_password(password *out, oriel_error *err) {
    size_t size = 0;
    for (int c; (c = getchar()) != EOF && c != '\n'; size++)
        if (size < sizeof out->text) out->text[size] = (char)c;
    if (size > 0 && size < sizeof out->text && out->text[size - 1] == '\r') size--;
    if (size > LONGEST_PASSWORD_BYTES)
        return fail(err, ORIEL_MISUSE, "the password is over %d bytes", LONGEST_PASSWORD_BYTES);
    out->text[size] = '\0';
    if (size == 0) return fail(err, ORIEL_MISUSE, "the password is empty");
    if (strlen(out->text) < size) return fail(err, ORIEL_MISUSE, "the password holds a NUL byte");
    return ORIEL_OK;
}

static void restore_terminal(void) {
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual_terminal);
}

static void on_fatal_signal(int number) {
    restore_terminal();
    raise(number);
}

static void stop_echo(void) {
    struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGQUIT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct termios silent = usual_terminal;
    silent.c_lflag = (silent.c_lflag & ~(tcflag_t)ECHO) | ECHONL;
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &silent);
}

static oriel_status ask_twice(const char *user, password *out, oriel_error *err) {
    fprintf(stderr, "Password for %s: ", user);
    TRY(read_password(out, err));
    fputs("The same again: ", stderr);
    password again;
    TRY(read_password(&again, err));
    if (strcmp(out->text, again.text) == 0) return ORIEL_OK;
    return fail(err, ORIEL_MISUSE, "the two passwords differ");
}

static oriel_status get_password(const char *user, password *out, oriel_error *err) {
    if (tcgetattr(STDIN_FILENO, &usual_terminal) != 0) return read_password(out, err);
    stop_echo();
    oriel_status status = ask_twice(user, out, err);
    restore_terminal();
    return status;
}

static oriel_status set_password(int argc, char **argv, oriel_error *err) {
    /* An argument is not quoted, since it may be a password. */
    if (argc != 3 || argv[1][0] == '-' || argv[2][0] == '-')
        return fail(err, ORIEL_MISUSE, "expected FILE and USER; see `oriel password --help`");
    const char *path = argv[1], *user = argv[2];
    TRY(password_check_user_name(slice_of(user), err));
    password typed;
    TRY(get_password(user, &typed, err));
    bool was_there;
    TRY(password_file_set(path, user, typed.text, &was_there, err));
    fprintf(stderr, was_there ? "Changed the password of %s in %s\n" : "Added %s to %s\n", user,
            path);
    return ORIEL_OK;
}

int password_command(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) return print_answer(help);
    oriel_error err;
    return report_status(set_password(argc, argv, &err), NULL, &err);
}

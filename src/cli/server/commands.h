/* commands.h - The commands that a build has only with the server. argv[0] is the command's name.
 */
#pragma once

int server_command(int argc, char **argv);
int password_command(int argc, char **argv);
int shell_command(int argc, char **argv);

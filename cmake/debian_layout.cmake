# CPack runs this on the staged files, to put them where and as Debian expects them.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/oriel/LICENSE ${share}/doc/oriel/copyright)
execute_process(COMMAND gzip --best --no-name ${share}/man/man1/oriel.1 COMMAND_ERROR_IS_FATAL ANY)

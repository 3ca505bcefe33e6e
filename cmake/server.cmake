# The server and the shell are parts of the program, and not of the library.

pkg_check_modules(SERVER_DEPENDENCIES REQUIRED IMPORTED_TARGET
  libcrypt libcurl libedit libnghttp2 libuv openssl)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)

file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS src/server/*.c)
add_library(oriel_server STATIC ${server_sources})
target_link_libraries(oriel_server PUBLIC
  oriel_core PkgConfig::SERVER_DEPENDENCIES ${HTTP_PARSER_LIBRARY})

file(GLOB server_command_sources CONFIGURE_DEPENDS src/cli/server/*.c src/cli/shell/*.c)
target_sources(oriel PRIVATE ${server_command_sources})
target_compile_definitions(oriel PRIVATE ORIEL_WITH_SERVER)
target_link_libraries(oriel PRIVATE oriel_server)

# The server and the shell are parts of the program, and not of the library.

pkg_check_modules(SERVER_DEPENDENCIES REQUIRED IMPORTED_TARGET
  libcrypt libcurl libedit libnghttp2 libuv openssl)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)

set(assets_folder ${PROJECT_SOURCE_DIR}/src/server/console/assets)
set(embed_assets ${CMAKE_CURRENT_LIST_DIR}/embed_assets.cmake)
file(GLOB assets CONFIGURE_DEPENDS ${assets_folder}/*)
add_custom_command(OUTPUT console_assets.c DEPENDS ${embed_assets} ${assets_folder} ${assets}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${assets_folder} -DOUTPUT=console_assets.c -P ${embed_assets}
  VERBATIM)

file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS src/server/*.c)
add_library(oriel_server STATIC ${server_sources} ${PROJECT_BINARY_DIR}/console_assets.c)
target_link_libraries(oriel_server PUBLIC
  oriel_core PkgConfig::SERVER_DEPENDENCIES ${HTTP_PARSER_LIBRARY})

file(GLOB server_command_sources CONFIGURE_DEPENDS src/cli/server/*.c src/cli/shell/*.c)
target_sources(oriel PRIVATE ${server_command_sources})
target_compile_definitions(oriel PRIVATE ORIEL_WITH_SERVER)
target_link_libraries(oriel PRIVATE oriel_server)

# Writes the files of a folder as the C table that src/server/console/assets.h declares.
#
#     cmake -DFOLDER=DIR -DOUTPUT=FILE.c -P embed_assets.cmake

cmake_minimum_required(VERSION 3.21)

set(type_of.css "text/css; charset=utf-8")
set(type_of.html "text/html; charset=utf-8")
set(type_of.js "text/javascript; charset=utf-8")
set(type_of.svg "image/svg+xml")

file(GLOB names RELATIVE "${FOLDER}" "${FOLDER}/*")
foreach(name ${names})
  cmake_path(GET name EXTENSION LAST_ONLY extension)
  if(NOT DEFINED type_of${extension})
    continue() # Such as an editor's backup.
  endif()
  string(MAKE_C_IDENTIFIER "${name}" array)
  file(READ "${FOLDER}/${name}" digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}};\n")
  string(APPEND rows
    "    {\"${name}\", \"${type_of${extension}}\", {(const char *)${array}, sizeof ${array}}},\n")
endforeach()

file(WRITE "${OUTPUT}" "/* Written by cmake/embed_assets.cmake. */
#include \"server/console/assets.h\"

${arrays}
const asset console_assets[] = {
${rows}    {0},
};
")

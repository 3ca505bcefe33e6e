# The sources are compiled once, and linked three ways:
#
#   oriel_core    with every symbol, for the program and the tests; it is not installed
#   oriel_shared  liboriel.so, with only the symbols of oriel.h
#   oriel_static  liboriel.a, likewise

add_library(oriel_objects OBJECT ${library_sources})
target_include_directories(oriel_objects PUBLIC include src)
target_link_libraries(oriel_objects PUBLIC PkgConfig::DEPENDENCIES Threads::Threads m)
set_target_properties(oriel_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
# By default, position-independent code calls a function for each use of a thread-local, and every
# allocation of state reads current_meter. The C library keeps room for so few bytes under dlopen.
target_compile_options(oriel_objects PRIVATE -ftls-model=initial-exec)

add_library(oriel_core STATIC)
target_link_libraries(oriel_core PUBLIC oriel_objects)

# Hidden visibility does not cover what C++ instantiates from namespace std.
set(export_list ${PROJECT_SOURCE_DIR}/cmake/exports.map)
add_library(oriel_shared SHARED)
target_link_libraries(oriel_shared PRIVATE oriel_objects)
target_link_options(oriel_shared PRIVATE LINKER:--version-script=${export_list})
if(NOT ORIEL_SANITIZE) # Clang leaves a sanitizer's runtime to the program.
  target_link_options(oriel_shared PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(oriel_shared PROPERTIES
  EXPORT_NAME oriel VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${export_list})

# An archive ignores visibility. So its objects are first joined into one, in which the internal
# names can be local and cannot clash with a program's own.
add_custom_command(OUTPUT oriel.o
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wl,--force-group-allocation -o oriel.o
    $<TARGET_OBJECTS:oriel_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --keep-global-symbol=oriel_* oriel.o
  DEPENDS oriel_objects $<TARGET_OBJECTS:oriel_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(oriel_static STATIC ${PROJECT_BINARY_DIR}/oriel.o)
set_target_properties(oriel_static PROPERTIES LINKER_LANGUAGE C)
set(static_link_flags ${DEPENDENCIES_LDFLAGS} -lstdc++ -lm -pthread)
target_link_libraries(oriel_static INTERFACE ${static_link_flags})

foreach(library oriel_shared oriel_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME oriel)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
add_library(oriel::oriel ALIAS oriel_shared)
add_library(oriel::oriel_static ALIAS oriel_static)

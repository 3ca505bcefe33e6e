cmake_minimum_required(VERSION 3.21)

file(STRINGS include/oriel.h version_line REGEX "^#define ORIEL_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(oriel VERSION ${version} LANGUAGES C CXX
  DESCRIPTION "Event-time windowed stream processing")

option(ORIEL_WITH_KAFKA "Run on Kafka topics, with librdkafka" ON)
option(ORIEL_WITH_ROCKSDB "Keep state on disk, with RocksDB" ON)
include(CMakeDependentOption)
cmake_dependent_option(ORIEL_WITH_SERVER "Give the program its server and its shell" ON
  ORIEL_WITH_KAFKA OFF)
option(ORIEL_WERROR "Treat compiler warnings as errors" OFF)
set(ORIEL_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or another of CMake's types" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
# Fused multiply-add would make a DOUBLE result depend on the processor.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off)
if(ORIEL_WERROR)
  add_compile_options(-Werror)
endif()
if(ORIEL_SANITIZE)
  add_compile_options(-fsanitize=${ORIEL_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${ORIEL_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/sources.cmake)
include(cmake/libraries.cmake)

file(GLOB program_sources CONFIGURE_DEPENDS src/cli/*.c src/cli/infer/*.c src/cli/inspect/*.c)
add_executable(oriel ${program_sources})
target_link_libraries(oriel PRIVATE oriel_core)
if(ORIEL_WITH_SERVER)
  include(cmake/server.cmake)
endif()

# The allocator is the program's choice and never the library's. A sanitizer brings its own.
find_library(MIMALLOC_LIBRARY mimalloc)
if(MIMALLOC_LIBRARY AND NOT ORIEL_SANITIZE)
  target_link_libraries(oriel PRIVATE ${MIMALLOC_LIBRARY})
endif()

include(cmake/install.cmake)
include(cmake/debian.cmake)

add_subdirectory(bench)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(examples/library)
  if(ORIEL_WITH_SERVER)
    add_subdirectory(tests)
  else()
    message(STATUS "The tests need every part, so only the examples will be built")
  endif()
endif()

cmake_minimum_required(VERSION 3.21)
project(oriel VERSION 0.1.0 LANGUAGES C CXX)

option(ORIEL_WERROR "Treat compiler warnings as errors" OFF)
set(ORIEL_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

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
  add_compile_options(-fsanitize=${ORIEL_SANITIZE} -fno-sanitize-recover=all -O1)
  add_link_options(-fsanitize=${ORIEL_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET
  gmp libmd libpcre2-8 libutf8proc libxxhash libzstd rdkafka rocksdb zlib)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c src/*.cc)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/(inspect/)?[^/]*$")
add_library(oriel_core STATIC ${library_sources})
target_include_directories(oriel_core PUBLIC include src)
target_link_libraries(oriel_core PUBLIC PkgConfig::DEPENDENCIES Threads::Threads m)

file(GLOB program_sources CONFIGURE_DEPENDS src/cli/*.c src/cli/inspect/*.c)
add_executable(oriel ${program_sources})
target_link_libraries(oriel PRIVATE oriel_core)

# The allocator is the program's choice and never the library's. A sanitizer brings its own.
find_library(MIMALLOC_LIBRARY mimalloc)
if(MIMALLOC_LIBRARY AND NOT ORIEL_SANITIZE)
  target_link_libraries(oriel PRIVATE ${MIMALLOC_LIBRARY})
endif()

add_subdirectory(bench)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()

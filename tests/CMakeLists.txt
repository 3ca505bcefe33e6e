# Each NAME_test.c is a program of its own. The other files in property/ are shared among its tests.

add_subdirectory(builder)
add_subdirectory(fuzz)

pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "The tests need cmocka, so they will not be built")
  return()
endif()

function(add_test_programs folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${library} PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT 900)
  endforeach()
endfunction()

add_test_programs(unit oriel_core)
add_test_programs(server oriel_server)

# These have only the public header, and the shared library.
add_library(library_support STATIC library/library.c)
target_link_libraries(library_support PUBLIC oriel::oriel PkgConfig::CMOCKA Threads::Threads)
target_compile_definitions(library_support PUBLIC FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
add_test_programs(library library_support)

file(GLOB property_sources CONFIGURE_DEPENDS property/*.c)
list(FILTER property_sources EXCLUDE REGEX "_test\\.c$")
add_library(property_support STATIC ${property_sources})
target_include_directories(property_support PUBLIC unit)
target_link_libraries(property_support PUBLIC oriel_core PkgConfig::CMOCKA)
add_test_programs(property property_support)

# Only scripts/test-packaging links these. Compiling them here also shows them to clang-tidy.
add_library(left_out_parts OBJECT
  ../src/io/registry/without_client.c ../src/io/without_rocksdb.c ../src/runtime/without_kafka.c
  packaging/refusal.c)
target_link_libraries(left_out_parts PRIVATE oriel_core)

add_subdirectory(allocation)

if(NOT ORIEL_SANITIZE) # A sanitizer's library has to be the first that is loaded.
  add_library(fault_injector MODULE faults/fault_injector.c)
  target_link_libraries(fault_injector PRIVATE ${CMAKE_DL_LIBS})
endif()

add_executable(library_program kafka/library_program.c)
target_link_libraries(library_program PRIVATE oriel::oriel Threads::Threads)
if(ORIEL_SANITIZE STREQUAL thread)
  target_sources(library_program PRIVATE kafka/c11_threads.c)
else() # Only for clang-tidy to see it.
  target_sources(left_out_parts PRIVATE kafka/c11_threads.c)
endif()

# Another project, which builds the program SOURCE in LANGUAGE against an installed Oriel.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES ${LANGUAGE})

find_package(oriel 0.1 REQUIRED)

add_executable(example ${SOURCE})
set_source_files_properties(${SOURCE} PROPERTIES LANGUAGE ${LANGUAGE})
target_link_libraries(example PRIVATE ${LIBRARY})

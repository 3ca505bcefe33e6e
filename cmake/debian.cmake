# `cpack` puts all that is installed into one .deb.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Oriel maintainers")
set(CPACK_PACKAGE_DESCRIPTION
  "Oriel runs ksqlDB's SQL, with the windows of Kafka Streams, on files, pipes
and Kafka topics. This package has the oriel program and the C library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/debian_layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata) # Time zones are read from its files.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # This also has the package run ldconfig.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

include(CPack)

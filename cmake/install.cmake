# What `cmake --install` gives. No file names the prefix, so the installed tree can be moved.

include(CMakePackageConfigHelpers)

install(TARGETS oriel)
install(TARGETS oriel_shared oriel_static EXPORT oriel
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/oriel.h TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/oriel)
install(EXPORT oriel NAMESPACE oriel:: FILE orielConfig.cmake DESTINATION ${package_dir})
# The interface only grows, so any later version will do.
write_basic_package_version_file(orielConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/orielConfigVersion.cmake DESTINATION ${package_dir})

# The dependencies are under Libs.private. Under Requires.private, pkg-config would demand their
# development packages even of a program that links the shared library.
file(RELATIVE_PATH libdir_to_includedir
  ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN static_link_flags " " private_libs)
configure_file(packaging/oriel.pc.in oriel.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/oriel.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES packaging/oriel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/oriel.bash DESTINATION ${share}/bash-completion/completions RENAME oriel)
install(FILES packaging/oriel.zsh DESTINATION ${share}/zsh/site-functions RENAME _oriel)
install(FILES packaging/oriel.fish DESTINATION ${share}/fish/vendor_completions.d)

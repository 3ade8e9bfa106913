# The datasets and the report's parts are compiled in, so the programs need no file of this tree.
include(GNUInstallDirs)

# Libraries are looked for beside the programs, and then where the build found them.
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(mogat mogat-sweep PROPERTIES
  INSTALL_RPATH "$ORIGIN/${to_libraries}"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mogat mogat-sweep)

set(shared ${CMAKE_INSTALL_DATADIR}/mogat)
install(FILES CHANGELOG.md CITATION.cff LICENSE DESTINATION ${shared})
install(DIRECTORY docs slurm DESTINATION ${shared} USE_SOURCE_PERMISSIONS)
install(DIRECTORY datasets DESTINATION ${shared}
        PATTERN "built_in.*" EXCLUDE PATTERN CMakeLists.txt EXCLUDE)

mogat_library(ranks SOURCES ranks.cpp PUBLIC mogat::core PRIVATE ${CMAKE_DL_LIBS})

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX GLOBAL)

# A module that links MPI, and that LOADER opens with load_module.
function(mogat_mpi_module name source loader)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE mogat_settings MPI::MPI_CXX)
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mogat
    INSTALL_RPATH "$ORIGIN/.."
    INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${name} DESTINATION lib/mogat)
  add_dependencies(${loader} ${name})
endfunction()

mogat_mpi_module(mogat_mpi mpi.cpp mogat_ranks)

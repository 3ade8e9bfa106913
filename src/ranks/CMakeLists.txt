set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

mogat_library(ranks SOURCES ranks.cpp PUBLIC mogat::core PRIVATE ${CMAKE_DL_LIBS})

add_library(mogat_mpi MODULE mpi.cpp)
target_link_libraries(mogat_mpi PRIVATE mogat_settings MPI::MPI_CXX)
set_target_properties(mogat_mpi PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mogat
  INSTALL_RPATH "$ORIGIN/.."
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mogat_mpi DESTINATION lib/mogat)
add_dependencies(mogat_ranks mogat_mpi)

# The tables are compiled in, so that a program finds them wherever it is moved.
foreach(name esol freesolv lipophilicity)
  file(READ ${name}.csv ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.csv)
endforeach()
configure_file(built_in.cpp.in built_in.cpp @ONLY)
mogat_library(datasets SOURCES ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)

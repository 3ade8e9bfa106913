#pragma once

#include <mpi.h>

#include <string>
#include <string_view>

namespace mogat {

// Of the library that is linked in. It may be called before MPI starts.
inline std::string linked_mpi_version() {
  std::string text(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return text.substr(0, text.find_first_of(std::string_view(",\n\0", 3)));
}

}  // namespace mogat

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

# Policy and workers, which know nothing of the transport.
mogat_library(sweep
  SOURCES coordinator.cpp extension.cpp plan.cpp progress.cpp roster.cpp sampler.cpp schedule.cpp
          search.cpp signals.cpp tpe.cpp worker.cpp
  PUBLIC mogat::store
  PRIVATE Threads::Threads)

mogat_library(cluster SOURCES cluster.cpp mailbox.cpp PUBLIC mogat::sweep PRIVATE MPI::MPI_CXX)

find_package(Threads REQUIRED)

# Policy and workers, which know nothing of the transport.
mogat_library(sweep
  SOURCES coordinator.cpp extension.cpp plan.cpp progress.cpp roster.cpp sampler.cpp schedule.cpp
          search.cpp signals.cpp tpe.cpp worker.cpp
  PUBLIC mogat::store
  PRIVATE Threads::Threads)

mogat_library(cluster SOURCES cluster.cpp PUBLIC mogat::sweep PRIVATE mogat::ranks)
mogat_mpi_module(mogat_mailbox mailbox.cpp mogat_cluster)

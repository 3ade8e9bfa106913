find_package(Boost CONFIG REQUIRED)

mogat_library(statistics SOURCES error_distribution.cpp ranking.cpp statistics.cpp
              PRIVATE Boost::headers)

find_package(tomlplusplus CONFIG REQUIRED)

# All of mogat-sweep but its models, so that tests can run it on cheap ones without LibTorch.
mogat_library(sweep_program
  SOURCES estimate.cpp job.cpp kept_models.cpp options.cpp program.cpp provenance.cpp study.cpp
          study_file.cpp summary.cpp
  PUBLIC mogat::data_options mogat::model mogat::cluster
  PRIVATE mogat::datasets mogat::reporting mogat::machine mogat::ranks
          tomlplusplus::tomlplusplus)

add_executable(mogat-sweep main.cpp)
target_link_libraries(mogat-sweep PRIVATE mogat::sweep_program mogat::models)

mogat_library(models
  SOURCES models.cpp
  PUBLIC mogat::model mogat::devices
  PRIVATE mogat::mogat mogat::network_baselines mogat::descriptor_baselines)
if(MOGAT_ENGINE_ONLY)
  target_compile_definitions(mogat_models PRIVATE MOGAT_ENGINE_ONLY)
  return()
endif()

find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_package(nlohmann_json CONFIG REQUIRED)

# What `mogat` and `mogat-sweep` share: flags, exit statuses and JSON output.
mogat_library(program
  SOURCES options.cpp output.cpp program.cpp
  PUBLIC mogat::core nlohmann_json::nlohmann_json
  PRIVATE Boost::program_options)
target_compile_definitions(mogat_program PRIVATE MOGAT_VERSION="${PROJECT_VERSION}")
mogat_library(data_options SOURCES data_options.cpp PUBLIC mogat::program mogat::chem)
mogat_library(reporting SOURCES reporting.cpp PUBLIC mogat::model mogat::report)
mogat_library(machine SOURCES machine.cpp PRIVATE mogat::program mogat::store RDKit::RDGeneral)

add_executable(mogat
  bench.cpp
  doctor.cpp
  data_cache.cpp
  data_check.cpp
  explain.cpp
  main.cpp
  model_choice.cpp
  predict.cpp
  progress_bar.cpp
  report.cpp
  status.cpp
  train.cpp
  training_place.cpp
)
target_link_libraries(mogat PRIVATE
  mogat::data_options mogat::machine mogat::models mogat::predict mogat::ranks mogat::reporting
  mogat::store mogat::sweep)

add_subdirectory(sweep)

find_package(Boost CONFIG REQUIRED)
find_package(inja CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

mogat_library(statistics SOURCES error_distribution.cpp ranking.cpp statistics.cpp
              PRIVATE Boost::headers)

# The page's parts are compiled in, so that a report needs no other file and no network.
set(prefixes ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH})
list(TRANSFORM prefixes APPEND /lib/python3*/site-packages/plotly/package_data)
file(GLOB folders ${prefixes})
find_file(MOGAT_PLOTLY_JS plotly.min.js HINTS ${folders} REQUIRED)
file(READ ${MOGAT_PLOTLY_JS} plotly)
foreach(part html css js)
  file(READ page/page.${part} ${part})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.${part})
endforeach()
configure_file(page/assets.cpp.in assets.cpp @ONLY)

mogat_library(report
  SOURCES explanation.cpp klopman.cpp report.cpp standings.cpp tables.cpp text.cpp verdict.cpp
          page/page.cpp ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp
          sections/comparisons.cpp sections/ensembles.cpp sections/predictions.cpp
          sections/published.cpp sections/record.cpp sections/scores.cpp sections/search.cpp
          sections/solubility.cpp
  PUBLIC mogat::draw mogat::statistics mogat::store
  PRIVATE Boost::headers pantor::inja ZLIB::ZLIB)

find_package(Arrow CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

mogat_library(table
  SOURCES cells.cpp csv.cpp layout.cpp lines.cpp table.cpp text_rows.cpp
  PUBLIC mogat::core
  PRIVATE Arrow::arrow_shared ZLIB::ZLIB)

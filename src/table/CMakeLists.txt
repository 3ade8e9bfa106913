find_package(Arrow CONFIG REQUIRED)
find_package(Parquet CONFIG REQUIRED)
find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
find_library(MINIZIP_LIBRARY minizip REQUIRED)
find_path(MINIZIP_INCLUDE minizip/unzip.h REQUIRED)

mogat_library(table
  SOURCES cells.cpp csv.cpp delimited_rows.cpp layout.cpp lines.cpp parquet_rows.cpp smi_rows.cpp
          table.cpp workbook_rows.cpp zipped_xml.cpp
  PUBLIC mogat::core
  PRIVATE Arrow::arrow_shared EXPAT::EXPAT Parquet::parquet_shared ZLIB::ZLIB ${MINIZIP_LIBRARY})
target_include_directories(mogat_table SYSTEM PRIVATE ${MINIZIP_INCLUDE})

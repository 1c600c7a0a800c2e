find_package(pugixml CONFIG REQUIRED)
find_package(ICU REQUIRED QUIET COMPONENTS uc)
find_path(FOVEA_ZIP_INCLUDE zip.h REQUIRED)
find_library(FOVEA_ZIP zip REQUIRED)
find_path(FOVEA_FREEXL_INCLUDE freexl.h REQUIRED)
find_library(FOVEA_FREEXL freexl REQUIRED)

fovea_add_support(tables
  SOURCES compound_file.cpp csv.cpp encoding.cpp read.cpp sheet.cpp text.cpp xls.cpp xls_formulas.cpp xlsx.cpp
  PRIVATE support::files Boost::headers ICU::uc pugixml::pugixml ${FOVEA_ZIP} ${FOVEA_FREEXL})
target_include_directories(support_tables SYSTEM PRIVATE ${FOVEA_ZIP_INCLUDE} ${FOVEA_FREEXL_INCLUDE})

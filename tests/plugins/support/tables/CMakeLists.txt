fovea_add_test(tables SOURCES csv.cpp workbook.cpp LIBRARIES support::tables ${FOVEA_ZIP} SANITIZED)
target_include_directories(test-tables SYSTEM PRIVATE ${FOVEA_ZIP_INCLUDE})

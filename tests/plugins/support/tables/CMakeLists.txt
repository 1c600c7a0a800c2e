fovea_add_test(tables SOURCES csv.cpp workbook.cpp LIBRARIES support::tables found::zip SANITIZED)

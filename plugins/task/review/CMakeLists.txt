foreach(file page.html review.css sheet.js review.js)
  string(MAKE_C_IDENTIFIER ${file} variable)
  file(READ page/${file} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${file})
endforeach()
string(CONFIGURE "${page_html}" page_html @ONLY)
file(CONFIGURE OUTPUT blank_page.cpp @ONLY CONTENT [[
namespace fovea::review { extern const char* const blank_page = R"page(@page_html@)page"; }
]])

fovea_add_plugin(task-review
  SOURCES answers.cpp figures.cpp kappa.cpp page.cpp replay.cpp report.cpp review.cpp source.cpp
          ${CMAKE_CURRENT_BINARY_DIR}/blank_page.cpp
  LIBRARIES support::metrics support::pipeline support::tasks support::tables)

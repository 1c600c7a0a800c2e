// The files beside this one, built into the plugin.
#pragma once

namespace fovea::html {

extern const char* const page_html; ///< a format string with named fields
extern const char* const report_css;
extern const char* const report_js;

} // namespace fovea::html

#pragma once

#include <fovea/value.hpp>

namespace fovea::files {

/// Builds a CSV file. Numbers keep 7 significant digits; null and undefined are blank. Text that a spreadsheet
/// would take for a formula gets a leading apostrophe.
class CsvWriter {
public:
    explicit CsvWriter(const std::vector<std::string>& header);

    void row(const std::vector<Value>& cells);
    const std::string& text() const { return text_; }

private:
    std::string text_;
};

} // namespace fovea::files

#pragma once

#include <fovea/value.hpp>

namespace fovea::files {

/// Builds a CSV file. Numbers keep 7 significant digits; null and undefined are blank. Text can be read back
/// exactly: it is quoted if it looks like a number or a truth value, and gets one more leading apostrophe if a
/// spreadsheet would take what follows its apostrophes for a formula. sdk/python/fovea/_csv.py undoes both.
class CsvWriter {
public:
    explicit CsvWriter(const std::vector<std::string>& header);

    void row(const std::vector<Value>& cells);
    const std::string& text() const { return text_; }

private:
    std::string text_;
};

} // namespace fovea::files

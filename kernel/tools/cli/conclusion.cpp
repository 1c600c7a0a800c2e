#include "kernel/tools/cli/conclusion.hpp"

#include "kernel/core/io/json.hpp"
#include "kernel/tools/cli/text_table.hpp"

#include <iostream>

namespace fovea::kernel {

int conclude(const Arguments& arguments, const std::filesystem::path& folder, const Outcome& outcome,
             Console& console) {
    console.clear();
    if (arguments.json) std::cout << write_json(outcome.summary, 2) << '\n';
    else std::cout << (arguments.quiet ? "" : "\n") << text_table(outcome.table);
    if (!arguments.json && !arguments.quiet) {
        if (!outcome.report.empty()) std::cout << "\nThe report is in " << printable(folder / outcome.report) << '\n';
        if (!outcome.closing_note.empty()) std::cout << printable(outcome.closing_note) << '\n';
    }
    std::cout.flush();

    if (!outcome.complete) {
        console.warn("interrupted; the results cover only what was done\nthe same command resumes the run");
        return exit_status::interrupted;
    }
    return report_misses(outcome.misses, console);
}

int report_misses(const std::vector<std::string>& misses, Console& console) {
    for (const std::string& miss : misses) console.error("requirement missed: " + miss);
    return misses.empty() ? exit_status::done : exit_status::requirement_missed;
}

} // namespace fovea::kernel

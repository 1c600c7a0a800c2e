#include "kernel/tools/cli/table_command.hpp"

#include "kernel/core/host/services.hpp"
#include "kernel/core/store/readable_run.hpp"
#include "kernel/core/store/stored_config.hpp"
#include "kernel/tools/cli/paper_table.hpp"

#include <fovea/task.hpp>

#include <fmt/ranges.h>

#include <iostream>

namespace fovea::kernel {
namespace {

/// A task writes its files as it summarises. They are there already.
class UnchangedRun : public ReadableRun {
public:
    explicit UnchangedRun(const std::filesystem::path& folder) : ReadableRun(std::filesystem::absolute(folder), false) {
        functions().write = [](void*, const char*, const void*, std::size_t, const fovea_reply*) -> fovea_status {
            return FOVEA_OK;
        };
    }
};

} // namespace

int table_command(const Arguments& arguments, const Catalogue& catalogue, Console& console) {
    const std::map<std::string, std::string (*)(const Value&)> writers{
        {"csv", csv_table}, {"latex", latex_table}, {"markdown", markdown_table}};
    if (!writers.contains(arguments.format))
        throw InputError(
            fmt::format("--format cannot be \"{}\"\nit is one of: csv, latex, markdown", arguments.format));

    const std::filesystem::path folder = arguments.words.front();
    const Value summary = finished_summary(folder);
    Services services(catalogue, console, arguments.threads);
    const Task task(services.host(), read_run_config(folder, catalogue).task);
    const Value table = task.summarise(UnchangedRun(folder).run())["table"];
    if (table["columns"].size() == 0)
        throw InputError(fmt::format("the run in {} has no table\nits results are in its report", folder.string()));
    for (const Value& warning : summary["warnings"].items()) console.warn(warning.text());
    console.clear();
    std::cout << writers.at(arguments.format)(table);
    return exit_status::done;
}

} // namespace fovea::kernel

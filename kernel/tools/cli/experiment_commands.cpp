// `fovea run` and `fovea check`.
#include "kernel/core/config/overrides.hpp"
#include "kernel/core/config/toml.hpp"
#include "kernel/core/run/experiment.hpp"
#include "kernel/core/store/migration.hpp"
#include "kernel/tools/cli/conclusion.hpp"
#include "kernel/tools/cli/table_command.hpp"
#include "kernel/tools/installation.hpp"
#include "kernel/tools/process.hpp"

#include <iostream>
#include <span>

namespace fovea::kernel {
namespace {

std::filesystem::path run_directory(const Arguments& arguments, std::optional<Shard> shard) {
    if (!arguments.out.empty()) return arguments.out;
    const std::filesystem::path whole = "runs" / std::filesystem::path(arguments.words.front()).stem();
    return shard ? shard_folder(whole, shard->index) : whole;
}

int run_command(const Arguments& arguments, const Catalogue& catalogue, Console& console) {
    const std::optional<Shard> shard = arguments.shard ? std::optional(Shard::parse(*arguments.shard)) : std::nullopt;
    const RunRequest request{read_config(arguments), run_directory(arguments, shard), arguments.threads,
                             arguments.fresh, shard};
    return conclude(arguments, request.folder, run_experiment(catalogue, request, console, catch_interrupts()),
                    console);
}

int quickstart_command(const Arguments& given, const Catalogue& catalogue, Console& console) {
    // The config's own note gives the command for a checkout.
    constexpr const char* closing_note =
        "closing_note=To test your own model on your own photographs (one sub-folder a class, or no labels at all):\n"
        "  fovea quickstart data.path=PHOTOS model.weights=WEIGHTS decision.healthy=CLASS --out runs/mine";
    Arguments arguments = given;
    arguments.words.insert(arguments.words.begin(), {installed("share/fovea/configs/quickstart.toml"), closing_note});
    return run_command(arguments, catalogue, console);
}

int check_command(const Arguments& arguments, const Catalogue& catalogue, Console& console) {
    const Node written = read_config(arguments);
    if (arguments.no_data) {
        const Config config = resolve_config(written, catalogue, std::nullopt);
        for (const std::string& warning : config.unused) console.warn(warning);
        std::cout << write_toml(config.document) << "\n# The config is valid. Its weights and data were not opened.\n";
        return exit_status::done;
    }
    Services services(catalogue, console, arguments.threads);
    const Experiment experiment(services, resolve_config(written, catalogue, services.host()));
    console.clear();
    std::cout << "task: " << experiment.config().document["task"]["type"].value_or("several") << '\n';
    for (const std::string& line : experiment.plan()) std::cout << printable(line) << '\n';
    std::cout.flush();
    const std::vector<std::string> findings = experiment.inspect();
    console.clear();
    for (const std::string& line : findings) std::cout << printable(line) << '\n';
    std::cout << "The config is ready to run.\n";
    return exit_status::done;
}

} // namespace

Node read_config(const Arguments& arguments) {
    Node config = read_config_file(arguments.words.front());
    for (const std::string& word : std::span(arguments.words).subspan(1)) {
        if (word.starts_with('@')) apply_overrides_in(config, word.substr(1));
        else apply_override(config, word);
    }
    return config;
}

std::vector<Command> experiment_commands() {
    return {
        {"quickstart",
         "[key=value ...]",
         "Test a toy model on one photograph, or yours on yours",
         {"out", "threads", "fresh", "quiet", "json"},
         0,
         Command::any,
         quickstart_command},
        {"run",
         "CONFIG [key=value ...]",
         "Run an experiment, or resume it",
         {"out", "threads", "shard", "fresh", "quiet", "json"},
         1,
         Command::any,
         run_command},
        {"check",
         "CONFIG [key=value ...]",
         "Test a config and say what would run",
         {"no-data", "threads", "quiet"},
         1,
         Command::any,
         check_command},
        {"table", "RUN", "Print a run's main table for a paper", {"format", "threads", "quiet"}, 1, 1, table_command}};
}

} // namespace fovea::kernel

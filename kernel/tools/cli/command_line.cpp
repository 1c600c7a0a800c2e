#include "kernel/tools/cli/command_line.hpp"

#include "kernel/core/config/spelling.hpp"
#include "kernel/tools/cli/flags.hpp"
#include "kernel/tools/installation.hpp"
#include "kernel/tools/process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <unistd.h>

namespace fovea::kernel {
namespace {

struct Group {
    const char* title;
    std::vector<Command> (*commands)();
};

constexpr std::array<Group, 4> groups{{{"Experiments", experiment_commands},
                                       {"Clusters", cluster_commands},
                                       {"Configs and the catalogue", catalogue_commands},
                                       {"Plugins of your own", plugin_commands}}};

std::vector<Command> commands() {
    std::vector<Command> all;
    for (const Group& group : groups) std::ranges::move(group.commands(), std::back_inserter(all));
    return all;
}

/// A command's entry in a list. One whose synopsis is long takes two lines.
std::string entry_of(const Command& command) {
    constexpr std::size_t column = 38;
    const std::string synopsis = "  " + command.synopsis();
    if (synopsis.size() + 2 <= column) return fmt::format("{:{}}{}\n", synopsis, column, command.about);
    return fmt::format("{}\n{:{}}{}\n", synopsis, "", column, command.about);
}

std::string overview() {
    std::string text = "Fovea tells whether a model that reads fundus photographs can be trusted.\n";
    for (const Group& group : groups) {
        const std::vector<Command> members = group.commands();
        if (!members.empty()) text += fmt::format("\n{}:\n", group.title);
        for (const Command& command : members) text += entry_of(command);
    }
    return text + "\n`fovea COMMAND --help` shows a command's flags, and `fovea --version` the release.\n";
}

/// The commands of two words whose first is `word`; empty if there are none.
std::string family_of(const std::string& word) {
    std::string text;
    for (const Command& command : commands())
        if (command.name.starts_with(word + ' ')) text += entry_of(command);
    return text;
}

/// Takes the command's name, which starts at `at`, out of `words`.
Command take_command(std::vector<std::string>& words, std::size_t at) {
    const std::string first = words[at];
    const std::string both = at + 1 < words.size() ? first + ' ' + words[at + 1] : first;
    std::vector<std::string> names;
    for (const Command& command : commands()) {
        if (command.name == first || command.name == both) {
            const auto name = words.begin() + static_cast<std::ptrdiff_t>(at);
            words.erase(name, name + (command.name == first ? 1 : 2));
            return command;
        }
        names.push_back(command.name);
    }
    if (const std::string family = family_of(first); !family.empty())
        throw InputError("usage:\n" + family.substr(0, family.size() - 1));
    const std::string hint =
        first.ends_with(".toml") ? "did you mean `fovea run " + first + "`? " : suggestion(first, names);
    throw InputError(fmt::format("there is no command \"{}\"\n{}`fovea --help` lists them", first, hint));
}

/// The help or version that the words ask for, if they do so without naming a command.
std::string answer_to(const std::vector<std::string>& words) {
    const auto asks_help = [&](std::size_t i) {
        return i < words.size() && (words[i] == "--help" || words[i] == "-h");
    };
    if (words.front() == "--version") return "fovea " FOVEA_VERSION "\n";
    if (asks_help(0)) return overview();
    return asks_help(1) ? family_of(words.front()) : "";
}

/// `console` is replaced once the flags are known.
int dispatch(std::vector<std::string> words, std::optional<Console>& console, bool attached) {
    if (words.empty()) {
        std::cerr << overview();
        return exit_status::bad_input;
    }
    if (words.front() == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
    }
    if (const std::string answer = answer_to(words); !answer.empty()) {
        std::cout << answer;
        return exit_status::done;
    }
    // --plugin-dir may stand before the command.
    std::size_t at = 0;
    while (at < words.size() && words[at].starts_with("--plugin-dir")) at += words[at] == "--plugin-dir" ? 2 : 1;
    if (at >= words.size()) throw InputError("a command is missing\n`fovea --help` lists them");
    const Command command = take_command(words, at);

    const std::optional<Arguments> arguments = parse_arguments(command, words);
    if (!arguments) return exit_status::done;
    console.emplace(std::cerr, ::isatty(STDERR_FILENO) != 0, arguments->quiet);
    if (attached) console->use_json();
    const Catalogue catalogue(search_path(arguments->plugin_dirs));
    for (const std::string& problem : catalogue.problems()) console->warn(problem);
    return command.run(*arguments, catalogue, *console);
}

} // namespace

int run_command_line(const std::vector<std::string>& words) {
    tune_process();
    std::optional<Console> console(std::in_place, std::cerr, false, false);
    try {
        const bool attached = attach_to_parent();
        if (attached) console->use_json();
        point_libraries_to_their_data();
        const int status = dispatch(words, console, attached);
        if (!std::cout.flush()) throw Error("cannot write to standard output");
        return status;
    } catch (const Cancelled&) {
        console->warn("interrupted");
        return exit_status::interrupted;
    } catch (const InputError& error) {
        console->error(error.what());
        return exit_status::bad_input;
    } catch (const std::exception& error) {
        console->error(error.what());
        return exit_status::failed;
    }
}

} // namespace fovea::kernel

#include "kernel/tools/cli/flags.hpp"

#include "kernel/core/config/spelling.hpp"
#include "kernel/tools/process.hpp"

#include <boost/make_shared.hpp>
#include <boost/program_options.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace fovea::kernel {
namespace po = boost::program_options;
namespace {

bool takes(const Command& command, const std::string& flag) {
    return std::ranges::find(command.flags, flag) != command.flags.end();
}

/// The flags that `command` takes, bound to `arguments`.
po::options_description flags_of(const Command& command, Arguments& arguments) {
    po::options_description flags(100);
    const auto offer = [&](const char* name, const po::value_semantic* value, const char* help) {
        const auto flag = boost::make_shared<po::option_description>(name, value, help);
        if (takes(command, name)) flags.add(flag);
    };
    offer("out", po::value(&arguments.out)->value_name("DIR"),
          command.name == "run" ? "the run directory (default: runs/CONFIG)" : "the folder for the results");
    offer("shard", po::value<std::string>()->value_name("I/N"), "do only part I of N, counted from 0");
    offer("shards", po::value(&arguments.shards)->value_name("N"), "split the run into this many jobs");
    offer("at-once", po::value(&arguments.at_once)->value_name("N"), "let at most this many run at the same time");
    offer("merge-option", po::value(&arguments.merge_options)->value_name("OPTION"),
          "for the merge job alone, as in --merge-option=--partition=cpu");
    offer("config", po::value(&arguments.config)->value_name("FILE"),
          "take the gates from this config, not the shards'");
    offer("format", po::value(&arguments.format)->value_name("NAME"), "markdown (the default), latex or csv");
    offer("threads", po::value(&arguments.threads)->value_name("N"), "threads to use (default: all allowed)");
    offer("fresh", po::bool_switch(&arguments.fresh), "first remove what Fovea wrote in the run directory");
    offer("dry-run", po::bool_switch(&arguments.dry_run), "print the scripts; send and write nothing");
    offer("no-data", po::bool_switch(&arguments.no_data), "check by the manifests alone; load no model or data");
    offer("quiet", po::bool_switch(&arguments.quiet), "show no progress or notes");
    offer("json", po::bool_switch(&arguments.json), "print JSON");
    flags.add_options()                                                                                     //
        ("plugin-dir", po::value(&arguments.plugin_dirs)->value_name("DIR"), "look for plugins here first") //
        ("help,h", "show this help");
    return flags;
}

} // namespace

std::optional<Arguments> parse_arguments(const Command& command, std::vector<std::string> words) {
    Arguments arguments;
    arguments.threads = available_threads();
    if (const auto rest = std::ranges::find(words, "--"); rest != words.end() && takes(command, "--")) {
        arguments.passed_on.assign(rest + 1, words.end());
        words.erase(rest, words.end());
    }
    const po::options_description flags = flags_of(command, arguments);
    const std::string usage = "usage: " + command.synopsis();
    po::variables_map given;
    try {
        const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
        const po::parsed_options parsed = po::command_line_parser(words).options(flags).style(style).run();
        arguments.words = po::collect_unrecognized(parsed.options, po::include_positional);
        po::store(parsed, given);
        po::notify(given);
    } catch (const po::unknown_option& error) {
        const std::string flag = error.get_option_name();
        throw InputError(fmt::format("`fovea {0}` has no flag {1}\n{2}`fovea {0} --help` lists them{3}", command.name,
                                     flag, suggestion(flag.substr(flag.starts_with("--") ? 2 : 1), command.flags),
                                     takes(command, "--") ? "; those to be handed on go after --" : ""));
    } catch (const po::error& error) {
        throw InputError(fmt::format("{}\n{}", error.what(), usage));
    }
    if (given.contains("help")) {
        std::cout << usage << "\n\n" << command.about << ".\n\n" << flags;
        return std::nullopt;
    }
    if (given.contains("shard")) arguments.shard = given["shard"].as<std::string>();
    if (arguments.words.size() < command.least_words || arguments.words.size() > command.most_words)
        throw InputError(usage);
    if (arguments.threads < 1 || arguments.threads > 1024) throw InputError("--threads must be from 1 to 1024");
    return arguments;
}

} // namespace fovea::kernel

#include "kernel/tools/scaffold/project.hpp"

#include "kernel/core/config/spelling.hpp"
#include "kernel/core/config/toml.hpp"
#include "kernel/core/io/files.hpp"
#include "kernel/tools/installation.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

/// The folder of the files that every kind's project has. Each other folder beside it is a kind.
constexpr const char* shared_files = "project";
constexpr std::size_t longest_name = 40;

using Replacements = std::vector<std::pair<std::string, std::string>>;

void refuse_unknown_kind(const std::string& kind, const fs::path& templates) {
    if (!fs::is_directory(templates / shared_files))
        throw Error(fmt::format("the templates are missing from {}\ninstall Fovea again", templates.string()));
    std::vector<std::string> kinds;
    for (const fs::directory_entry& folder : fs::directory_iterator(templates))
        if (folder.is_directory() && folder.path().filename() != shared_files)
            kinds.push_back(folder.path().filename());
    std::ranges::sort(kinds);
    if (std::ranges::find(kinds, kind) == kinds.end())
        throw InputError(fmt::format("there is no kind of plugin \"{}\"\n{}the kinds are: {}", kind,
                                     suggestion(kind, kinds), fmt::join(kinds, ", ")));
}

/// The name becomes a folder, a class, a library and a word in configs, so it must need quoting in none of them.
void refuse_bad_name(const std::string& name, const Catalogue& built_in) {
    if (name.empty() || name.size() > longest_name || name.front() < 'a' || name.front() > 'z' ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos)
        throw InputError(fmt::format("\"{}\" cannot name a plugin\nstart with a letter, and use up to {} lower-case "
                                     "letters, digits, hyphens and underscores, as in colour-cast",
                                     name, longest_name));
    for (const Entry& entry : built_in.entries())
        if (entry.name == name)
            throw InputError(fmt::format("Fovea already has the {0} \"{1}\"\nchoose another name, such as my-{1}",
                                         entry.kind, name));
}

/// "colour-cast" gives ColourCast.
std::string camel_case(const std::string& words) {
    std::string joined;
    bool starts_word = true;
    for (const unsigned char letter : words) {
        if (std::isalnum(letter) != 0) joined += static_cast<char>(starts_word ? std::toupper(letter) : letter);
        starts_word = std::isalnum(letter) == 0;
    }
    return joined;
}

/// In one pass, so that nothing is replaced within what was put in.
std::string filled_in(std::string_view text, const Replacements& replacements) {
    std::string filled;
    while (!text.empty()) {
        const auto match =
            std::ranges::find_if(replacements, [&](const auto& each) { return text.starts_with(each.first); });
        const bool found = match != replacements.end();
        filled += found ? match->second : text.substr(0, 1);
        text.remove_prefix(found ? match->first.size() : 1);
    }
    return filled;
}

void create_folder(const std::string& name) {
    std::error_code failure;
    if (fs::create_directory(name, failure)) return;
    if (!failure || failure == std::errc::file_exists)
        throw InputError(fmt::format("./{} already exists\nchoose another name, or move it away", name));
    throw InputError(
        fmt::format("cannot create ./{}: {}\ngo to a folder in which you may write", name, failure.message()));
}

} // namespace

void write_project(const std::string& kind, const std::string& name, const Catalogue& built_in) {
    const fs::path templates = installed("share/fovea/templates");
    refuse_unknown_kind(kind, templates);
    refuse_bad_name(name, built_in);
    // With the kind in it, the class's name cannot be that of a member, such as Options.
    const Replacements replacements{{"my-plugin", name},
                                    {"my-kind", kind},
                                    {"MyPlugin", camel_case(name + '-' + kind)},
                                    {"\"../../../configs/quickstart/model\"",
                                     inline_toml(installed("share/fovea/configs/quickstart/model").string())},
                                    {"\"../../../configs/quickstart/images\"",
                                     inline_toml(installed("share/fovea/configs/quickstart/images").string())}};

    create_folder(name);
    try {
        for (const fs::path& folder : {templates / shared_files, templates / kind})
            for (const fs::directory_entry& file : fs::directory_iterator(folder))
                write_atomically(name / file.path().filename(), filled_in(read_file(file.path()), replacements));
    } catch (...) {
        std::error_code ignored;
        fs::remove_all(name, ignored);
        throw;
    }
}

} // namespace fovea::kernel

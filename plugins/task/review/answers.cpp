#include "answers.hpp"

#include "io/bytes.hpp"
#include "io/json.hpp"
#include "io/tables/encoding.hpp"
#include "io/tables/text.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/format.h>

#include <set>

namespace fovea::review {
namespace {

namespace fs = std::filesystem;

constexpr const char* save_again = "\ngive the file that the button \"Save\" of review.html wrote";

/// The number of pictures of each case, by its id.
using Ranks = std::map<std::string, std::size_t>;

struct File {
    fs::path path;
    std::string saved; ///< in ISO 8601 and UTC, so later text is a later time
    ReviewerAnswers given;
    std::set<std::string> shown = {};
};

std::set<fs::path> files_in(const std::vector<fs::path>& paths) {
    std::set<fs::path> files;
    for (const fs::path& path : paths) {
        if (!fs::exists(path))
            throw InputError(fmt::format("task.answers: there is no {}\ngive the files that the reviewers saved, or a "
                                         "folder that holds them",
                                         path.string()));
        std::vector<fs::path> found;
        if (!fs::is_directory(path)) found.push_back(path);
        else
            for (const fs::path& file : fs::directory_iterator(path))
                if (pipeline::same_name(file.extension().string(), ".json") &&
                    !file.filename().string().starts_with('.'))
                    found.push_back(file);
        if (found.empty())
            throw InputError(fmt::format(
                "task.answers: {} holds no .json file\nput the files that the reviewers saved there", path.string()));
        files.insert(found.begin(), found.end());
    }
    return files;
}

Value read_json(const fs::path& path) {
    try {
        const std::string bytes = files::read_bytes(path);
        return files::parse_json(tables::to_utf8(bytes, tables::default_encoding(bytes), path), path);
    } catch (const InputError& error) {
        throw InputError(error.what() + std::string(save_again));
    }
}

void check_heading(const Value& json, const std::string& name, const Source& source) {
    if (json.has("review")) refuse_newer_format(json, answers_format, name);
    if (json["format"] != answers_format || !json["review"].is_text() || !json["answers"].is_list())
        throw InputError(name + " holds no answers to a review" + save_again);
    if (json["review"] != source.identity)
        throw InputError(fmt::format("{} answers another review: {}, while that of {} is {}\nleave the file out, or "
                                     "set task.run to the run from which its page was made",
                                     name, json["review"].text(), source.folder.string(), source.identity));
    if (!json["reviewer"].is_text() || tables::trimmed(json["reviewer"].text()).empty())
        throw InputError(name + " names no reviewer\nwrite a name or initials after \"reviewer\" in it");
}

File read_file(const fs::path& path, const Source& source, const Ranks& ranks) {
    const Value json = read_json(path);
    check_heading(json, path, source);
    File file{path,
              json["saved"].is_text() ? json["saved"].text() : "",
              {tables::single_spaced(json["reviewer"].text()), json.has("made_up") && json["made_up"] != false}};
    for (const Value& answer : json["answers"].items()) {
        const std::string place = fmt::format("{}: answer {}", path.string(), file.shown.size() + 1);
        const std::string id = answer["case"].is_text() ? answer["case"].text() : "";
        if (!ranks.contains(id)) throw InputError(place + " is to no case of this review" + save_again);
        if (!file.shown.insert(id).second) throw InputError(place + " repeats an earlier case" + save_again);
        if (!answer.has("unreadable")) continue;
        const Value& marked = answer["unreadable"];
        const auto is_rank = [&](const Value& rank) {
            return rank.type() == FOVEA_INTEGER && rank.as<std::size_t>() < ranks.at(id);
        };
        if (!marked.is_list() || !std::ranges::all_of(marked.items(), is_rank))
            throw InputError(fmt::format("{}: \"unreadable\" must list pictures from 0 to {}{}", place,
                                         ranks.at(id) - 1, save_again));
        std::ranges::sort(file.given.unreadable[id] = marked.as<std::vector<int>>());
    }
    return file;
}

/// One reviewer's files, from the earliest. Where they differ, the later is a change of mind.
ReviewerAnswers merge(const std::vector<File>& files, std::vector<std::string>& warnings) {
    ReviewerAnswers given{files.back().given.reviewer};
    std::set<std::string> shown;
    std::set<std::string> changed;
    std::map<std::string, const File*> said_in;
    std::vector<std::string> names;
    for (const File& file : files) {
        names.push_back(file.path.filename());
        given.made_up = given.made_up || file.given.made_up;
        shown.insert(file.shown.begin(), file.shown.end());
        for (const auto& [id, marked] : file.given.unreadable) {
            const File* earlier = std::exchange(said_in[id], &file);
            if (std::exchange(given.unreadable[id], marked) == marked || earlier == nullptr) continue;
            if (earlier->saved.empty() || earlier->saved == file.saved)
                throw InputError(fmt::format("{} and {} are both by \"{}\" and differ, but neither is the later\nleave "
                                             "one out; or if they are by two people, change \"reviewer\" in one",
                                             earlier->path.string(), file.path.string(), given.reviewer));
            changed.insert(id);
        }
    }
    given.shown = shown.size();
    if (files.size() > 1)
        warnings.push_back(fmt::format(
            R"("{}" saved {} files ({}), and counts once{}; if they are by different people, change "reviewer" in them)",
            given.reviewer, files.size(), tables::quoted_list(names),
            changed.empty()
                ? ""
                : ", with the later answer in " + pipeline::counted(changed.size(), "case") + " where they differ"));
    return given;
}

} // namespace

Answers read_answers(const std::vector<fs::path>& paths, const Source& source) {
    Ranks ranks;
    for (const ReviewCase& each : source.cases) ranks[each.id] = each.worst.size() + 1;
    std::map<std::string, std::vector<File>> by_reviewer;
    for (const fs::path& path : files_in(paths)) {
        File file = read_file(path, source, ranks);
        by_reviewer[tables::folded(file.given.reviewer)].push_back(file);
    }

    Answers answers;
    for (auto& [reviewer, files] : by_reviewer) {
        std::ranges::stable_sort(files, {}, &File::saved);
        const ReviewerAnswers& given = answers.reviewers.emplace_back(merge(files, answers.warnings));
        if (given.unreadable.size() < given.shown)
            answers.warnings.push_back(fmt::format("\"{}\" answered {} of {}, and has no say in the rest",
                                                   given.reviewer, given.unreadable.size(),
                                                   pipeline::counted(given.shown, "case")));
    }
    if (!paths.empty() &&
        std::ranges::all_of(answers.reviewers, [](const ReviewerAnswers& one) { return one.unreadable.empty(); }))
        throw InputError("task.answers: no file answers any case\nanswer some in review.html, and save again");
    return answers;
}

} // namespace fovea::review

// Follows pages of the manual in an empty folder with a copy of configs/.
//
// A `toml` block whose first line is `# NAME.toml` is saved under that name. Each `fovea` or `./dev run` command of
// an `sh` block is run, in order, and must succeed.
#include "markdown.hpp"
#include "tests/harness/program.hpp"

#include <sstream>
#include <wordexp.h>

using namespace harness;
namespace fs = std::filesystem;

namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

/// What stands for each placeholder on every page. The folder `photos` holds phantom eyes, `normal` and `dr`.
const Pairs usual_placeholders{{"PHOTOS", "photos"}, {"WEIGHTS", "configs/quickstart/model"}, {"CLASS", "normal"}};

struct Tutorial {
    std::string page;
    Pairs placeholders = {}; ///< besides the usual ones, or in their place
    Pairs overrides = {};    ///< a `run` or `check` that holds the first text gets the second appended
};

const std::vector<Tutorial> tutorials{
    {"README.md", {}, {{"data.path=", "data.sample=2 optimizer.max_queries=20"}}},
    {"docs/robustness.md",
     {{"PHOTOGRAPH", "configs/quickstart/images/normal/retina.jpg"}},
     {{"camera.toml", "data.sample=2"}}},
    {"docs/quality.md", {}, {{"clinic.toml", "data.sample=3"}}},
    {"docs/grids.md"},
    {"docs/release.md"},
    {"docs/new-clinic.md",
     {{"HOME", "more-photos"}, {"CLINIC", "more-photos"}, {"graded.csv", "more-photos.csv"}},
     {{"clinic.toml", "decision.groups.refer=[amd,dr,glaucoma] decision.groups.normal=normal"}}},
    {"docs/training.md",
     {{"TRAIN", "photos task.epochs=1 task.warmup=0 model.size=32"}, {"TEST", "photos"}},
     {{"attack.toml", "data.sample=4 optimizer.max_queries=10 task.maps=0 decision.groups.refer=dr"}}},
};

std::string replaced(std::string text, const Pairs& pairs) {
    for (const auto& [from, to] : pairs)
        for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
            text.replace(at, from.size(), to);
    return text;
}

/// What follows `fovea` in each command of a block, without its comment.
std::vector<std::string> commands_in(const std::string& block) {
    std::istringstream lines(
        replaced(block, {{"\\\n", ""}, {"./dev run ", "fovea run "}, {"build/bin/fovea ", "fovea "}}));
    std::vector<std::string> commands;
    for (std::string line; std::getline(lines >> std::ws, line);)
        if (line.starts_with("fovea ")) commands.push_back(line.substr(0, line.find(" #")).substr(6));
    return commands;
}

/// Splits and expands a command as a shell in `folder` would. It takes no pipes or redirections.
std::vector<std::string> words_of(const std::string& command, const path& folder) {
    const path previous = fs::current_path();
    fs::current_path(folder);
    wordexp_t expanded{};
    const int failure = ::wordexp(command.c_str(), &expanded, WRDE_NOCMD | WRDE_UNDEF);
    fs::current_path(previous);
    REQUIRE_MESSAGE(failure == 0, "not a simple command");
    std::vector<std::string> words(expanded.we_wordv, expanded.we_wordv + expanded.we_wordc);
    ::wordfree(&expanded);
    return words;
}

/// Into the folder NAME, with their labels in NAME.csv.
void draw_eyes(const Scratch& scratch, const std::string& name, int count) {
    const Result written = run_config(scratch, R"(
        task.type = "perturb"
        data = {type = "phantom", size = 96}
        perturbation = {type = "illumination", strength = 0})",
                                      {"data.count=" + std::to_string(count)});
    REQUIRE_MESSAGE(written.status == 0, written.err);
    fs::rename(scratch / "out/images", scratch / name);
    fs::remove_all(scratch / "out");
    std::ostringstream labels;
    labels << "image,label\n";
    for (const char* label : {"normal", "dr"})
        for (const auto& file : fs::directory_iterator(scratch / name / label))
            labels << (label / file.path().filename()).string() << ',' << label << '\n';
    scratch.write(name + ".csv", labels.str());
}

void prepare(const Scratch& scratch) {
    fs::copy(source_path("configs"), scratch / "configs", fs::copy_options::recursive);
    draw_eyes(scratch, "photos", 24);
    draw_eyes(scratch, "more-photos", 32);
}

void run(const Scratch& scratch, std::string command, const Pairs& overrides) {
    if (command.starts_with("run ") || command.starts_with("check "))
        for (const auto& [sign, more] : overrides)
            if (command.find(sign) != std::string::npos) command += ' ' + more;
    CAPTURE(command);
    const Result result = run_fovea(scratch, words_of(command, scratch.folder()));
    CHECK_MESSAGE(result.status == 0, result.err);
}

} // namespace

TEST_CASE("each command of the README and the tutorials runs") {
    for (const Tutorial& tutorial : tutorials) {
        CAPTURE(tutorial.page);
        const Scratch scratch;
        prepare(scratch);
        int commands = 0;
        for (const manual::Block& block : manual::Page(read(source_path(tutorial.page))).blocks) {
            const std::string text = replaced(replaced(block.text, tutorial.placeholders), usual_placeholders);
            const std::string first = text.substr(0, text.find('\n'));
            if (block.language == "toml" && first.starts_with("# ") && first.ends_with(".toml"))
                scratch.write(first.substr(2), text);
            if (block.language != "sh") continue;
            for (const std::string& command : commands_in(text)) {
                run(scratch, command, tutorial.overrides);
                ++commands;
            }
        }
        CHECK(commands > 0);
    }
}

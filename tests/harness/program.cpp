#include "tests/harness/program.hpp"

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace harness {

Program::Program(const Scratch& scratch, const std::vector<std::string>& arguments,
                 const std::vector<std::string>& environment) {
    std::vector<std::string> words{"env", "FOVEA_PLUGIN_PATH=" + build_path("tests/lib").string()};
    words.insert(words.end(), environment.begin(), environment.end());
    words.push_back(build_path("bin/fovea"));
    words.insert(words.end(), arguments.begin(), arguments.end());
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (streams_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    const path previous = std::filesystem::current_path();
    std::filesystem::current_path(scratch.folder());
    const int failure = ::posix_spawnp(&id_, "env", &actions, nullptr, pointers.data(), environ);
    std::filesystem::current_path(previous);
    ::posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw fovea::Error("cannot start fovea");
}

Program::~Program() {
    if (id_ == 0) return;
    signal(SIGKILL);
    ::waitpid(id_, nullptr, 0);
}

void Program::signal(int number) const {
    if (id_ != 0) ::kill(id_, number);
}

Result Program::wait() {
    int status = 0;
    ::waitpid(std::exchange(id_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read(streams_ / "out").c_str(),
            read(streams_ / "err").c_str()};
}

Result run_fovea(const Scratch& scratch, const std::vector<std::string>& arguments,
                 const std::vector<std::string>& environment) {
    return Program(scratch, arguments, environment).wait();
}

Result run_config(const Scratch& scratch, const std::string& config, const std::vector<std::string>& more) {
    scratch.write("test.toml", config);
    std::vector<std::string> arguments{"run", "test.toml", "--out", "out"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_fovea(scratch, arguments);
}

Csv read_csv(const path& file) {
    Csv csv;
    std::vector<std::string> cells(1);
    bool quoted = false;
    char previous = 0;
    for (const char c : read(file)) {
        if (c == '"') {
            if (!quoted && previous == '"') cells.back() += c;
            quoted = !quoted;
        } else if (quoted || (c != ',' && c != '\n')) {
            cells.back() += c;
        } else if (c == ',') {
            cells.emplace_back();
        } else if (csv.header.empty()) {
            csv.header = std::exchange(cells, {""});
        } else {
            if (cells.size() != csv.header.size()) throw fovea::Error(file.string() + " has a ragged row");
            auto& row = csv.rows.emplace_back();
            for (std::size_t i = 0; i < cells.size(); ++i) row[csv.header[i]] = cells[i];
            cells = {""};
        }
        previous = c;
    }
    return csv;
}

} // namespace harness

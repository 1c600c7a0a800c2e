#pragma once

#include "folders.hpp"

#include <fmt/format.h>

#include <sstream>
#include <sys/wait.h>

/// A scratch folder with a mock of Slurm.
struct Cluster : harness::Scratch {
    Cluster() {
        write("test.toml", "task = { type = 'parts', brake = 'brake' }\n");
        for (const char* name : {"sbatch", "squeue", "scancel", "scontrol", "start"})
            std::filesystem::create_symlink(harness::source_path("tests/cluster/mock_slurm.sh"), slurm / name);
    }

    harness::Result submit(const Words& more = {}, const std::string& shards = "3") const {
        return run_fovea(*this, Words{"submit", "test.toml", "--shards", shards, "--out", out} + more,
                         {"PATH=" + slurm.folder().string() + ':' + std::getenv("PATH")});
    }

    /// Runs a line of shell in the folder, with `fovea` and the mock on PATH, and returns its exit status.
    int shell(const std::string& line) const {
        const std::string command =
            fmt::format(R"(cd "{}" && export PATH="{}:{}:$PATH" FOVEA_PLUGIN_PATH="{}" && {})", folder().string(),
                        slurm.folder().string(), harness::build_path("bin").string(),
                        harness::build_path("tests/lib").string(), line);
        const int status = std::system(command.c_str()); // NOLINT(bugprone-command-processor): the test's own words
        return WEXITSTATUS(status);
    }

    int start(const std::string& job) const { return shell("start " + job); }

    void finish(const Words& jobs) const {
        for (const std::string& job : jobs) REQUIRE_MESSAGE(start(job) == 0, harness::read(slurm / "log"));
    }

    /// The ids in the queue.
    std::string queue() const {
        std::string ids;
        std::istringstream lines(std::filesystem::exists(slurm / "queue") ? harness::read(slurm / "queue") : "");
        for (std::string line; std::getline(lines, line);) ids += line.substr(0, line.find(' ') + 1);
        return ids;
    }

    doctest::String calls() const { return harness::read(slurm / "calls").c_str(); }
    fovea::Value summary() const { return harness::read_json(folder() / out / "summary.json"); }

    harness::Scratch slurm;
    std::string out = "out";
};

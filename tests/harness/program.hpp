// Runs the built `fovea` as a user does, and reads what it wrote.
#pragma once

#include "tests/harness/harness.hpp"

namespace harness {

struct Result {
    int status = 0; ///< 128 plus the signal, if one ended it
    doctest::String out;
    doctest::String err;
};

/// A running `fovea`, with a scratch folder as its working directory.
class Program {
public:
    /// Each entry of `environment` is NAME=value. The plugins built for tests are on its search path.
    Program(const Scratch& scratch, const std::vector<std::string>& arguments,
            const std::vector<std::string>& environment = {});
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    void signal(int number) const;
    Result wait();

private:
    Scratch streams_;
    int id_ = 0;
};

Result run_fovea(const Scratch& scratch, const std::vector<std::string>& arguments,
                 const std::vector<std::string>& environment = {});

/// Writes `config` to test.toml and runs it into the folder "out", with any further arguments.
Result run_config(const Scratch& scratch, const std::string& config, const std::vector<std::string>& more = {});

struct Csv {
    std::vector<std::string> header;
    std::vector<std::map<std::string, std::string>> rows;
};

Csv read_csv(const path& file);

} // namespace harness

#include "kernel/tools/cli/plugin_test_command.hpp"

#include "kernel/core/io/json.hpp"
#include "kernel/tools/contract/contract.hpp"
#include "kernel/tools/process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iostream>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

using contract::Finding;
using contract::Findings;

constexpr int findings_format = 1;

class ScratchFolder {
public:
    ScratchFolder() {
        if (::mkdtemp(name_.data()) == nullptr)
            throw Error(fmt::format("cannot make the folder {}: {}\nset TMPDIR", name_, std::strerror(errno)));
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        fs::remove_all(name_, ignored);
    }

    fs::path path() const { return name_; }

private:
    std::string name_ = fs::absolute(fs::temp_directory_path() / "fovea-plugin-test-XXXXXX");
};

double seconds_for_a_check() {
    const char* given = std::getenv("FOVEA_CHECK_SECONDS");
    if (given == nullptr || *given == '\0') return 120;
    char* end = nullptr;
    const double seconds = std::strtod(given, &end);
    if (*end == '\0' && seconds > 0) return seconds;
    throw InputError(fmt::format("FOVEA_CHECK_SECONDS must be a number above 0, not \"{}\"", given));
}

void print_line(const Finding& finding) {
    std::string text = finding.outcome == "passed" ? finding.about : finding.detail;
    while (text.ends_with('\n')) text.pop_back();
    for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos;) text.replace(at, 1, "; ");
    const char* mark = finding.outcome == "passed" ? "ok" : "skip";
    std::cout << fmt::format("{:<4}  {:<12}  {}\n", finding.is_fault() ? "FAIL" : mark, finding.name, printable(text))
              << std::flush;
}

void print_conclusion(const Findings& findings, const fs::path& library) {
    const auto count = [&](const char* outcome) {
        return std::ranges::count(findings.checks, outcome, &Finding::outcome);
    };
    const std::string title =
        findings.kind.empty() ? library.string() : fmt::format("{} \"{}\"", findings.kind, findings.name);
    std::cout << fmt::format("\n{}: {} passed, {} failed, {} skipped{}\n", printable(title), count("passed"),
                             std::ranges::count_if(findings.checks, &Finding::is_fault), count("skipped"),
                             findings.complete ? "" : "; the later checks could not run");
}

Value as_json(const Findings& findings, const fs::path& library, bool passed) {
    Value checks = Value::list();
    for (const Finding& each : findings.checks)
        checks.push(Value::table(
            {{"name", each.name}, {"outcome", each.outcome}, {"about", each.about}, {"detail", each.detail}}));
    return Value::table({{"format", findings_format},
                         {"library", library.string()},
                         {"kind", findings.kind},
                         {"name", findings.name},
                         {"passed", passed},
                         {"complete", findings.complete},
                         {"checks", checks}});
}

int test_command(const Arguments& arguments, const Catalogue& /*catalogue*/, Console& /*console*/) {
    const fs::path library = arguments.words.front();
    if (!fs::is_regular_file(library))
        throw InputError(
            fmt::format("there is no file {}\nname the plugin's library, which ends in .so", library.string()));
    const double seconds = seconds_for_a_check();
    const ScratchFolder scratch;
    const contract::Request request{library,
                                    {arguments.words.begin() + 1, arguments.words.end()},
                                    search_path(arguments.plugin_dirs),
                                    scratch.path(),
                                    arguments.threads};
    const auto show = [&](const Finding& finding) {
        if (!arguments.json && (!arguments.quiet || finding.is_fault())) print_line(finding);
    };
    catch_interrupts();
    Findings findings;
    try {
        findings =
            contract::run_apart([&](const contract::Checks& checks) { check_plugin(checks, request); }, seconds, show);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}\nits options follow the library: fovea plugin test {} key=value", error.what(),
                                     library.string()));
    }

    const bool passed = findings.complete && std::ranges::none_of(findings.checks, &Finding::is_fault);
    if (arguments.json) std::cout << write_json(as_json(findings, library, passed), 2) << '\n';
    else print_conclusion(findings, library);
    return passed ? exit_status::done : exit_status::failed;
}

} // namespace

Command plugin_test_command() {
    return {"plugin test",
            "LIBRARY [key=value ...]",
            "Check that a plugin keeps the contract of its kind",
            {"threads", "quiet", "json"},
            1,
            Command::any,
            test_command};
}

} // namespace fovea::kernel

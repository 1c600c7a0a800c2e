#include "kernel/tools/contract/contract.hpp"

#include "kernel/core/config/spelling.hpp"
#include "kernel/core/io/files.hpp"
#include "kernel/core/plugins/library.hpp"
#include "kernel/tools/contract/declaration.hpp"
#include "kernel/tools/contract/kinds.hpp"

#include <cstdio>
#include <fcntl.h>
#include <iostream>
#include <unistd.h>

namespace fovea::kernel::contract {
namespace {

using KindChecks = void (*)(const Checks&, TestHost&);

KindChecks checks_of(const std::string& kind) {
    const std::map<std::string, KindChecks> all{
        {"calibrator", check_calibrator},     {"dataset", check_dataset},   {"decoder", check_decoder},
        {"explainer", check_explainer},       {"model", check_model},       {"optimizer", check_optimizer},
        {"perturbation", check_perturbation}, {"reporter", check_reporter}, {"task", check_task}};
    std::vector<std::string> kinds;
    kinds.reserve(all.size());
    for (const auto& [name, unused] : all) kinds.push_back(name);
    expect(all.contains(kind), "there is no kind \"{}\"\n{}", kind, suggestion(kind, kinds));
    return all.at(kind);
}

void divert_output(const std::filesystem::path& file) {
    const int descriptor = ::open(file.c_str(), O_WRONLY | O_CREAT, 0600);
    if (descriptor < 0 || ::dup2(descriptor, STDOUT_FILENO) < 0) throw Error("cannot write " + file.string());
    ::close(descriptor);
}

} // namespace

void check_plugin(const Checks& checks, const Request& request) {
    const std::filesystem::path printed = request.scratch / "printed";
    const fovea_plugin* plugin = nullptr;
    KindChecks check_kind = nullptr;
    checks.need("load", "the library loads, and is a plugin of a known kind", [&] {
        divert_output(printed);
        try {
            plugin = &load_plugin(request.library);
        } catch (const InputError& error) {
            throw ContractViolation(error.what());
        }
        checks.introduce(plugin->kind, plugin->name);
        check_kind = checks_of(plugin->kind);
    });
    checks.need("declaration", "each parameter has a name, a type, help, and a default within its limits",
                [&] { expect_valid_declaration(*plugin); });
    checks.check("manifest", "the manifest says what the library declares",
                 [&] { expect_current_manifest(*plugin, request.library); });

    Console console(std::cerr, false, true);
    std::optional<Catalogue> catalogue;
    std::optional<TestHost> test_host;
    checks.need("create", "it is created with whole tables of functions, and destroyed", [&] {
        test_host.emplace(catalogue.emplace(catalogue_with(*plugin, request)), console, *plugin, request);
        expect_whole_tables(test_host->subject());
    });
    check_kind(checks, *test_host);

    checks.check("silence", "it prints nothing to standard output, which carries the results", [&] {
        std::cout.flush();
        std::fflush(nullptr);
        const std::string text = read_file(printed, 60);
        expect(text.empty(), "it printed {:?}; use the host's log", text);
    });
}

} // namespace fovea::kernel::contract

#include "io/bytes.hpp"
#include "io/json.hpp"

#include <fovea/task.hpp>

namespace {

/// Hands the reporter whatever a test has written down.
struct Blocks {
    struct Options {
        std::filesystem::path report;
    };

    static void declare(fovea::Params<Options>& params) {
        params.about("Reports the blocks in a file");
        params.add("report", &Options::report, "JSON with a title, blocks and figures").required();
    }

    std::vector<std::string> prepare() const { return {}; }
    void run(fovea::Run /*run*/) const {}

    fovea::Summary summarise(fovea::Run /*run*/) const {
        const fovea::Value report = fovea::files::parse_json(fovea::files::read_bytes(options.report), options.report);
        return {report["title"].text(), report["figures"], report["blocks"].items()};
    }

    Options options;
};

} // namespace

FOVEA_TASK(Blocks, "blocks")

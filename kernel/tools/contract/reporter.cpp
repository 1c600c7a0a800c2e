#include "kernel/tools/contract/kinds.hpp"
#include "kernel/tools/contract/trial_run.hpp"

#include <fovea/blocks.hpp>
#include <fovea/run.hpp>

namespace fovea::kernel::contract {
namespace {

using namespace std::string_view_literals;

/// One grey pixel.
constexpr std::string_view png =
    "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00\x00\x01"
    "\x08\x00\x00\x00\x00\x3a\x7e\x9b\x55\x00\x00\x00\x0a\x49\x44\x41\x54\x78\x9c\x63\x68\x00\x00\x00"
    "\x82\x00\x81\x77\xcd\x72\xb6\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82"sv;

constexpr const char* markup = "<fovea-markup>";

/// One of each, with `text` wherever a user's words may stand.
std::vector<Value> every_block(const std::string& text) {
    using namespace blocks;
    const Table table{text,
                      {{text}, {"Count", "integer"}, {"Share", "percent", text}},
                      {{text, 3, Estimate{0.5, 0.2, 0.8}}, {"Blank", Value(), undefined}},
                      text};
    const Series series{text, "marked", {1, 2, 3}, {0.5, undefined, 0.25}};
    return {Text{text, "finding"},
            Heading{text},
            table,
            Plot{.title = text, .x = {text}, .y = {text}, .series = {series}, .caption = text},
            Matrix{text, text, text, {text, "Other"}, {text, "Other"}, {{2, 1}, {0, 0}}, text},
            Pictures{text, {{"pixel.png", text}}, text}};
}

std::vector<Value> empty_blocks() {
    using namespace blocks;
    return {Heading{}, Text{}, Table{}, Plot{}, Plot{.title = "", .series = {Series{}}}, Matrix{}, Pictures{}};
}

/// Returns the file that it names.
std::filesystem::path render(const TestHost& test_host, const TrialRun& run, const std::string& title,
                             const std::vector<Value>& blocks) {
    const TestedPlugin reporter = test_host.subject();
    const Value summary = Value::table({{"format", 1},
                                        {"task", "trial"},
                                        {"complete", true},
                                        {"versions", Value::table({{"fovea", FOVEA_VERSION}})},
                                        {"timing", Value::table({{"seconds", 1.0}, {"threads", 1}})}});
    const Value report =
        Value::table({{"title", title}, {"blocks", blocks}, {"summary", summary}, {"config", "# " + title + '\n'}});
    const Value name = ask("render", reporter.find<fovea_reporter>(FOVEA_REPORTER_ID)->render, reporter.self(),
                           detail::Borrowed(report).get(), run.get());
    expect(name.is_text(), "`render` replies no name of a file");
    return run.directory().path() / name.text();
}

struct Page {
    std::string extension;
    std::string bytes;
};

Page page_of(TestHost& test_host, const std::string& title, const std::vector<Value>& blocks) {
    const TrialRun run(test_host);
    Run(run.get()).write("pixel.png", png);
    const std::filesystem::path file = render(test_host, run, title, blocks);
    expect(std::filesystem::is_regular_file(file) && run.directory().wrote(file),
           "it names the file {}, which it did not write through the run", file.filename().string());
    return {file.extension(), read_file(file)};
}

} // namespace

void check_reporter(const Checks& checks, TestHost& test_host) {
    checks.need("render", "it renders a report with every kind of block, and names the file",
                [&] { expect(!page_of(test_host, "Eyes", every_block("Eyes")).bytes.empty(), "the file is empty"); });
    checks.check("extremes", "it renders no blocks, empty ones, and one of a later release", [&] {
        page_of(test_host, "", {});
        page_of(test_host, "Empty", empty_blocks());
        page_of(test_host, "Later", {Value::table({{"block", "of-a-later-release"}})});
    });
    checks.check("text", "text from users' files does not become markup", [&] {
        const Page page = page_of(test_host, markup, every_block(markup));
        if (!std::set<std::string>{".htm", ".html", ".svg", ".xhtml", ".xml"}.contains(page.extension))
            throw Skip("it writes neither HTML nor XML");
        expect(page.bytes.find(markup) == std::string::npos, "the page has the text {} unescaped", markup);
    });
    checks.check("errors", "it reports a full disk", [&] {
        TrialRun full(test_host);
        full.fill_disk();
        expect_failure([&] { render(test_host, full, "Eyes", {}); },
                       "`render` succeeds though nothing could be written");
    });
}

} // namespace fovea::kernel::contract

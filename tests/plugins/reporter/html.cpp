#include "io/json.hpp"
#include "tests/harness/program.hpp"

#include <fovea/blocks.hpp>

using namespace fovea;
using namespace fovea::blocks;
using harness::contains;

namespace {

struct Page {
    harness::Scratch scratch;
    doctest::String warnings;
    std::string html;

    doctest::String render(const std::vector<Value>& blocks, const Value& figures = Value::table(),
                           const std::string& title = "Title") {
        scratch.write("in.json",
                      files::write_json(Value::table({{"title", title}, {"blocks", blocks}, {"figures", figures}})));
        const auto result = harness::run_config(scratch, R"(task = { type = "blocks", report = "in.json" })");
        REQUIRE_MESSAGE(result.status == 0, result.err);
        warnings = result.err;
        html = harness::read(scratch / "out/report.html");
        return html.c_str();
    }

    std::size_t count(std::string_view part) const {
        std::size_t found = 0;
        for (std::size_t at = html.find(part); at != std::string::npos; at = html.find(part, at + 1)) ++found;
        return found;
    }

    /// The x of the SVG text that reads `label`, or its y.
    double place_of(const std::string& label, const std::string& attribute) const {
        const std::size_t end = html.find('>' + label + "</text>");
        REQUIRE(end != std::string::npos);
        return std::stod(html.substr(html.rfind(' ' + attribute + "=\"", end) + 4, 12));
    }
};

} // namespace

TEST_CASE_FIXTURE(Page, "users' text stays text in every block") {
    const std::string text = R"("><img src=x onerror=alert(1)></script><!--{title}.png)";
    render({Heading{text}, Heading{text, 2}, Text{text, text}, Table{text, {{text, text, text}}, {{text}}, text},
            Plot{text, {text}, {text}, {{text, text, {0, 1}, {0, 1}}}, Field{text, {{-1, 1}}}, {}, text},
            Matrix{text, text, text, {text}, {text}, {{1}}, text}, Pictures{text, {{text, text}}, text}},
           Value::table({{"hashes", Value::table({{text, text}})}}), text);
    CHECK(count("<img") == 0);
    CHECK(count("<!--") == 0);
    CHECK(count("</script>") == count("<script"));
    CHECK(count("<h1>&quot;&gt;&lt;img src=x onerror=alert(1)&gt;&lt;/script&gt;&lt;!--{title}.png</h1>") == 1);
}

TEST_CASE_FIXTURE(Page, "the page needs no network, and says how it was made") {
    const auto page = render({}, harness::toml(R"({hashes = {weights = "abc123"}})"));
    CHECK(count("http:") + count("https:") == 0);
    CHECK(page == contains("default-src 'none'"));
    CHECK(page == contains("<dt>Hash of weights</dt><dd>abc123</dd>"));
    CHECK(page == contains("type = &quot;blocks&quot;"));
    CHECK(count("not a medical device") == 1);
    CHECK(count("not finished") == 0);
}

TEST_CASE_FIXTURE(Page, "an unfinished run has a banner") {
    CHECK(render({}, harness::toml("{complete = false}")) == contains("This run is not finished."));
}

TEST_CASE_FIXTURE(Page, "rounding hides neither a rare case nor a sign") {
    const auto page = render(
        {Table{"",
               {{"Share", "percent"}, {"Margin", "number"}, {"Images", "integer"}},
               {{0.9999, -0.00004, 1234567}, {0.0001, 1.5, {}}, {Estimate{0.5, 0.25, 0.75}, Estimate{0, -1, 1}}}}});
    for (const char* cell : {">&gt;99.9%<", ">&lt;0.1%<", ">-4.0e-5<", ">1.500<", ">1,234,567<",
                             ">50.0%<small>25.0%–75.0%<", "<small>-1.000 to 1.000<"})
        CHECK(page == contains(cell));
}

TEST_CASE_FIXTURE(Page, "a long table is one page of HTML and compact data") {
    Table table{"", {{"Image"}, {"Verdict"}, {"Margin", "number"}}};
    for (int i = 0; i < 50000; ++i)
        table.rows.push_back({"normal/" + std::to_string(i) + ".png", i % 3 == 0 ? "broken" : "undecided", i / 7.0});
    render({table});
    CHECK(count("<tr>") == 41);
    CHECK(count("Rows 1–40 of 50,000") == 1);
    CHECK(count(R"("normal/49999.png")") == 1);
    CHECK(html.size() < 2'000'000);
}

TEST_CASE_FIXTURE(Page, "a matrix shows each row's shares, and none for an empty row") {
    const auto page = render({Matrix{"", "", "", {"a", "b"}, {"a", "b"}, {{3, 1}, {0, 0}}}});
    CHECK(page == contains(">75.0%<small>3<"));
    CHECK(page == contains(">25.0%<small>1<"));
    CHECK(count(">–<small>0<") == 2);
}

TEST_CASE_FIXTURE(Page, "a matrix of averaged shares shows no counts") {
    const auto page = render({Matrix{"", "", "", {"a"}, {"a", "b", "c"}, {{0.75, 0.25, 0}}, "", true}});
    CHECK(page == contains(">75.0%</td>"));
    CHECK(page == contains(">0%</td>"));
}

TEST_CASE_FIXTURE(Page, "short names stand at their ticks, whatever their order") {
    render({Plot{"", {"", "number", {}, false, {1, 0}, {"vit", "resnet"}}, {}, {{"", "points", {0, 1}, {5, 7}}}}});
    CHECK(place_of("resnet", "x") < place_of("vit", "x"));
    CHECK(place_of("resnet", "y") == place_of("vit", "y"));
}

TEST_CASE_FIXTURE(Page, "long names turn the plot, and are wrapped but never left out") {
    const std::vector<std::string> names{"runs/resnet50-semantic-training", "vit-base, histogram equalised", "third"};
    render({Plot{"",
                 {"Model", "number", {}, false, {0, 1, 2}, names},
                 {"Accuracy", "percent", Range{0, 1}},
                 {{"", "points", {0, 1, 2}, {0.5, 0.6, 0.7}, {0.4, 0.5, 0.6}, {0.6, 0.7, 0.8}}}}});
    CHECK(place_of("runs/resnet50-", "y") < place_of("semantic-training", "y"));
    CHECK(place_of("equalised", "y") < place_of("third", "y"));
    CHECK(place_of("0%", "x") < place_of("100%", "x"));
}

TEST_CASE_FIXTURE(Page, "ticks are round, evenly spaced on their scale, and run rightwards and upwards") {
    render({Plot{"", {"Queries", "integer", {}, true}, {"Share", "percent"}, {{"", "line", {1, 1000}, {0.03, 0.97}}}}});
    const double decade = place_of("10", "x") - place_of("1", "x");
    CHECK(decade > 0);
    CHECK(place_of("1,000", "x") - place_of("100", "x") == doctest::Approx(decade).epsilon(0.01));
    CHECK(place_of("100%", "y") < place_of("0%", "y"));
    CHECK(place_of("20%", "y") ==
          doctest::Approx(0.8 * place_of("0%", "y") + 0.2 * place_of("100%", "y")).epsilon(0.001));
}

TEST_CASE_FIXTURE(Page, "an undefined point splits a line") {
    render({Plot{"", {}, {}, {{"", "line", {0, 1, 2, 3, 4}, {0, 1, undefined, 1, 0}}}}});
    CHECK(count(R"(stroke="#0072b2")") == 2);
}

TEST_CASE_FIXTURE(Page, "plots of nothing, of one point and of extremes have only real coordinates") {
    std::vector<Value> plots{Plot{""}, Plot{"", {}, {}, {}, Field{"", {{0, 0}, {}}}}};
    for (const char* style : {"line", "marked", "steps", "points", "bars", "guide"})
        for (const std::vector<double>& values :
             {std::vector{0.0}, {undefined}, {5, 5}, {-1e308, 1e308}, {1e-320, 1e20}})
            for (const bool logarithmic : {false, true})
                plots.emplace_back(Plot{"",
                                        {"", "number", {}, logarithmic},
                                        {"", "number", Range{1, 1}, logarithmic},
                                        {{"", style, values, values}}});
    render(plots);
    html = html.substr(html.find("<main>"), html.find("<dl") - html.find("<main>"));
    CHECK(count("<svg") == plots.size());
    CHECK(count("nan") + count("inf") == 0);
}

TEST_CASE_FIXTURE(Page, "pictures come from the run directory and nowhere else") {
    render({});
    scratch.write("out/inside.png", "\x89PNG\r\n\x1a\n");
    scratch.write("out/notes.png", "no picture");
    const auto outside = scratch.write("out-side/eye.png", "\x89PNG");
    std::filesystem::create_symlink(outside, scratch / "out/link.png");
    const auto page = render({Pictures{
        "", {{"inside.png"}, {"../out-side/eye.png"}, {outside}, {"link.png"}, {"notes.png"}, {"gone.png"}}}});
    CHECK(page == contains(R"("data:image/png;base64,iVBORw0KGgo=")")); // by base64(1)
    CHECK(count("<img") == 1);
    CHECK(count("it lies outside the run directory") == 3);
    CHECK(page == contains("notes.png is not shown: it is neither JPEG nor PNG"));
    CHECK(page == contains("gone.png is not shown: there is no such file"));
    CHECK(warnings == contains("leaves out the picture ../out-side/eye.png"));
}

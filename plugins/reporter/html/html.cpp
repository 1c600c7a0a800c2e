#include "assets.hpp"
#include "markup.hpp"
#include "pictures.hpp"
#include "plot.hpp"
#include "provenance.hpp"
#include "tables.hpp"

#include <fovea/reporter.hpp>

#include <fmt/format.h>

namespace fovea::html {
namespace {

constexpr const char* unfinished = R"(<p class="warning" role="alert"><b>This run is not finished.</b> The figures )"
                                   "cover only the work done so far. Run the same command again to go on.</p>\n";

/// The class of the row in which a block stands beside others like it; empty if it takes the whole width.
std::string row_class(const Value& block) {
    const std::string kind = block["block"].value_or("");
    if (kind == "pictures") return block["shots"].size() == 1 ? "row singles" : "row cards";
    return kind == "plot" || kind == "matrix" ? "row" : "";
}

/// The blocks as HTML, and the links to their sections.
class Body {
public:
    Body(const Value& blocks, Host host, Run run) : host_(host), gallery_(host, run.directory()) {
        std::string open_row;
        for (const Value& block : blocks.items()) {
            const std::string row = row_class(block);
            if (row != open_row && !open_row.empty()) html_ += "</div>\n";
            if (row != open_row && !row.empty()) html_ += fmt::format("<div class=\"{}\">\n", row);
            open_row = row;
            html_ += render(block);
        }
        if (!open_row.empty()) html_ += "</div>\n";
    }

    const std::string& html() const { return html_; }
    const std::string& contents() const { return contents_; }

private:
    std::string render(const Value& block) {
        const std::string kind = block["block"].value_or("");
        if (kind == "heading") return heading(block);
        if (kind == "text")
            return fmt::format("<p class=\"{}\">{}</p>\n", escape(block, "role"), escape(block, "text"));
        if (kind == "table") return render_table(block);
        if (kind == "matrix") return render_matrix(block);
        if (kind == "plot") return render_plot(block, ++plots_);
        if (kind == "pictures") return gallery_.render(block);
        host_.warn(fmt::format(R"(reporter "html" cannot show a "{}" block, and leaves it out)", kind));
        return "";
    }

    std::string heading(const Value& block) {
        const std::string text = escape(block, "text");
        if (block["level"].value_or(1) > 1) return fmt::format("<h3>{}</h3>\n", text);
        contents_ += fmt::format(R"(<a href="#section-{}">{}</a>)", ++sections_, text);
        return fmt::format("<h2 id=\"section-{}\">{}</h2>\n", sections_, text);
    }

    Host host_;
    Gallery gallery_;
    std::string html_;
    std::string contents_;
    std::size_t sections_ = 0;
    std::size_t plots_ = 0;
};

/// One file that needs no network, and no script to be read or printed.
class Html {
public:
    struct Options {};

    static void declare(Params<Options>& params) {
        params.about("Writes report.html: one file that needs no network, for screen, phone and print");
        params.default_of_kind();
    }

    Html(Options /*options*/, Host host) : host_(host) {}

    std::string render(const Value& report, Run run) const {
        const Body body(report["blocks"], host_, run);
        const Value& summary = report["summary"];
        run.write("report.html", fmt::format(fmt::runtime(page_html), fmt::arg("title", escape(report, "title")),
                                             fmt::arg("banner", summary["complete"].value_or(true) ? "" : unfinished),
                                             fmt::arg("contents", body.contents()), fmt::arg("body", body.html()),
                                             fmt::arg("facts", render_provenance(summary)),
                                             fmt::arg("config", escape(report, "config")),
                                             fmt::arg("style", report_css), fmt::arg("script", report_js)));
        return "report.html";
    }

private:
    Host host_;
};

} // namespace
} // namespace fovea::html

FOVEA_REPORTER(fovea::html::Html, "html")

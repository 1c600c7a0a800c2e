#include "kernel/tools/cli/paper_table.hpp"
#include "tests/cluster/folders.hpp"

#include <fovea/blocks.hpp>

using namespace harness;
using fovea::Value;

namespace {

const Value sample_table =
    fovea::blocks::Table{.columns = {{"Model"}, {"Images", "integer"}, {"Accuracy", "percent"}, {"AUC", "number"}},
                         .rows = {{"a_b & c|d", 103, fovea::blocks::Estimate{0.8312, 0.74, 0.8919}, 0.91234},
                                  {"=1,\"2\"", 7, 0.5, fovea::undefined}},
                         .caption = "At 95%.\nSmall."};

} // namespace

TEST_CASE("a table keeps its intervals, and its text means nothing to the format") {
    CHECK(fovea::kernel::markdown_table(sample_table) == R"(| Model | Images | Accuracy | AUC |
| --- | --: | --: | --: |
| a_b & c\|d | 103 | 83.1% (74.0 to 89.2) | 0.912 |
| =1,"2" | 7 | 50.0% |  |

At 95%. Small.
)");
    CHECK(fovea::kernel::latex_table(sample_table) == R"(% At 95\%. Small.
\begin{tabular}{lrrr}
\toprule
Model & Images & Accuracy & AUC \\
\midrule
a\_b \& c\textbar{}d & 103 & 83.1\% (74.0 to 89.2) & 0.912 \\
=1,"2" & 7 & 50.0\% &  \\
\bottomrule
\end{tabular}
)");
    CHECK(fovea::kernel::csv_table(sample_table) == R"(Model,Images,Accuracy,Accuracy low,Accuracy high,AUC
a_b & c|d,103,0.8312,0.74,0.8919,0.91234
"'=1,""2""",7,0.5,,,
)");
}

TEST_CASE("`fovea table` prints a grid's table or a single run's, and writes nothing") {
    const Scratch scratch;
    REQUIRE(run_config(scratch, "task.type = 'count'\ngrid.task.to = [2, 4]").status == 0);
    const auto before = files_in(scratch / "out");
    CHECK(run_fovea(scratch, {"table", "out", "--format", "csv"}).out == "task.to,sum\n2,3\n4,10\n");
    CHECK(run_fovea(scratch, {"table", "out/to-4"}).out == "| sum |\n| --: |\n| 10 |\n");
    CHECK(files_in(scratch / "out") == before);
    CHECK(run_fovea(scratch, {"table", "out", "--format", "tex"}).err == contains("csv, latex, markdown"));
    CHECK(run_fovea(scratch, {"table", "."}).err == contains("holds no run"));
}

TEST_CASE("`fovea table` opens a run of the first release") {
    const Result result = run_fovea(Scratch(), {"table", source_path("tests/released/0.1/runs/compare")});
    CHECK_MESSAGE(result.out == contains("| Data | Model | Images |"), result.err);
}

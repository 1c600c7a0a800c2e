#include "report.hpp"

#include "figures.hpp"
#include "io/csv_writer.hpp"
#include "numerics/metrics/wording.hpp"
#include "tasks/pipeline/names.hpp"

namespace fovea::review {
namespace {

using namespace blocks;
using metrics::Estimates;
using pipeline::counted;

constexpr const char* made_up_warning =
    "These figures rest on answers that were made up for a test. They say nothing of what a doctor can read.";

bool is_perturbed(const PictureVotes& voted) {
    return voted.rank > 0;
}

std::string strength_text(const Sweep& sweep, std::size_t rank) {
    if (rank == 0) return "as taken";
    const Value& strength = sweep.strengths[rank - 1];
    return strength.is_null() ? "fixed" : fmt::to_string(strength.number());
}

/// For a shell.
std::string as_word(const std::string& text) {
    const auto plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '/' || letter == '.' || letter == '_' || letter == '-';
    };
    if (std::ranges::all_of(text, plain)) return text;
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    return word + '\'';
}

std::string finding(const Study& study, const VotedPictures& perturbed, const Estimates& overall) {
    const std::size_t gradable = only(perturbed, &PictureVotes::gradable).size();
    std::string text = fmt::format("{} could still read {} of {}.", counted(study.reviewers.size(), "reviewer"),
                                   gradable, counted(perturbed.size(), "perturbed photograph"));
    const std::string unscreened = metrics::percent(overall.find("attack_success_rate")->value);
    if (gradable == 0) text += fmt::format(" So no break counts, though the answer changes for {}.", unscreened);
    else
        text += fmt::format(" The model's answer changes for {} of those, against {} of all.",
                            metrics::share_in_words(*overall.find("gradable_attack_success_rate")), unscreened);
    const double agreement = overall.find("agreement")->value;
    const double kappa = overall.find("kappa")->value;
    if (std::isnan(agreement)) return text + " No case had two reviewers, so their agreement is unknown.";
    return text + fmt::format(" Two reviewers agree on {} of the pictures{}.", metrics::percent(agreement),
                              std::isnan(kappa) ? "" : fmt::format(" (Fleiss's kappa {:.2f})", kappa));
}

std::string rule_in_words(const std::string& consensus) {
    const std::map<std::string, std::string> who{
        {"majority", "more than half"}, {"all", "all"}, {"any", "at least one"}};
    return fmt::format("A picture is gradable if {} of the reviewers who answered its case could read it. Intervals "
                       "are 95%. They allow for the choice of patients, but not for the choice of reviewers.",
                       who.at(consensus));
}

/// Adds a plot for each perturbation, and a row and an entry of `results` for each of its strengths.
void add_strengths(Summary& summary, const Study& study, const VotedPictures& all_voted, std::uint64_t seed) {
    Table& table = summary.table;
    table.columns = {{"Perturbation"},
                     {"Strength"},
                     {"Reviewed", "integer"},
                     {"Gradable", "percent", "Of the pictures reviewed, those that could still be read"},
                     {"Attack success", "percent", "Of the pictures reviewed, those that change the model's answer"},
                     {"Among gradable", "percent", "The same, counted only on the gradable pictures"},
                     {"Kappa", "number", "Fleiss's: 0 is agreement by chance, 1 is perfect, blank is undefined"}};
    Value results = Value::list();
    for (std::size_t s = 0; s < study.sweeps.size(); ++s) {
        const Sweep& sweep = study.sweeps[s];
        Plot plot{sweep.name,
                  {"Strength"},
                  {"Share of photographs", "percent", Range{0, 1}},
                  {{"Still gradable", "marked"}, {"Attack success among those", "marked"}, {"Among all", "guide"}}};
        for (std::size_t rank = 0; rank <= sweep.strengths.size(); ++rank) {
            const Estimates here = measure(
                only(all_voted, [&](const PictureVotes& each) { return each.of->sweep == s && each.rank == rank; }),
                seed);
            plot.x.ticks.push_back(rank);
            plot.x.names.push_back(strength_text(sweep, rank));
            const std::array shown{*here.find("gradable"), *here.find("gradable_attack_success_rate"),
                                   *here.find("attack_success_rate")};
            for (std::size_t i = 0; i < (rank == 0 ? 1 : shown.size()); ++i) {
                plot.series[i].x.push_back(rank);
                plot.series[i].y.push_back(shown[i].value);
                plot.series[i].low.push_back(i < 2 ? shown[i].low : undefined);
                plot.series[i].high.push_back(i < 2 ? shown[i].high : undefined);
            }
            if (rank == 0) continue;
            table.rows.push_back(
                {sweep.name, plot.x.names.back(), here.images, shown[0], shown[2], shown[1], *here.find("kappa")});
            results.push(Value::table({{"perturbation", sweep.name}})
                             .set("strength", sweep.strengths[rank - 1])
                             .set("rank", rank)
                             .update(here));
        }
        summary.blocks.emplace_back(plot);
    }
    summary.blocks.emplace_back(table);
    summary.figures.set("results", results);
}

void add_breaks(Summary& summary, const Study& study, const VotedPictures& all_voted) {
    const VotedPictures shown = breaks_to_show(all_voted);
    if (!shown.empty()) summary.blocks.emplace_back(Heading{"Some breaks that count"});
    for (const PictureVotes& voted : shown) {
        const ReviewCase& each = *voted.of;
        const Sweep& sweep = study.sweeps[each.sweep];
        summary.blocks.emplace_back(
            Pictures{each.item.name,
                     {{picture_file(each, 0), "As taken" + (each.item.label.empty() ? "" : ": " + each.item.label)},
                      {picture_file(each, voted.rank), "Changed to: " + each.worst[voted.rank - 1].prediction}},
                     fmt::format("{} {}. Readable to {} of {}.", sweep.name, strength_text(sweep, voted.rank),
                                 voted.readable, counted(voted.reviewers, "reviewer"))});
    }
}

void add_reviewers(Summary& summary, const Study& study) {
    Table table{.columns = {{"Reviewer"},
                            {"Cases shown", "integer"},
                            {"Cases answered", "integer"},
                            {"Pictures marked unreadable", "integer"}}};
    Value reviewers = Value::list();
    for (const ReviewerAnswers& given : study.reviewers) {
        std::size_t marked = 0;
        for (const auto& [id, ranks] : given.unreadable) marked += ranks.size();
        table.rows.push_back(
            {given.reviewer + (given.made_up ? " (made up)" : ""), given.shown, given.unreadable.size(), marked});
        reviewers.push(Value::table({{"name", given.reviewer},
                                     {"made_up", given.made_up},
                                     {"shown", given.shown},
                                     {"answered", given.unreadable.size()}}));
    }
    summary.figures.set("reviewers", reviewers);
    summary.blocks.insert(summary.blocks.end(), {Heading{"The reviewers"}, table});
}

void add_each_picture(Summary& summary, const Study& study, const VotedPictures& all_voted, bool made_up, Run run) {
    files::CsvWriter csv({"image", "label", "perturbation", "strength", "rank", "verdict", "worst_prediction",
                          "reviewers", "readable", "gradable", "case", "made_up"});
    Table table{.columns = {{"Image"},
                            {"Label"},
                            {"Perturbation"},
                            {"Strength"},
                            {"Verdict"},
                            {"At the worst case"},
                            {"Readable to"},
                            {"Gradable"}},
                .caption = "images.csv holds these rows too."};
    for (const auto& [of, rank, patient, reviewers, readable, gradable] : all_voted) {
        const Sweep& sweep = study.sweeps[of->sweep];
        const Worst worst = rank > 0 ? of->worst[rank - 1] : Worst{};
        csv.row({of->item.name, of->item.label, sweep.name, rank > 0 ? sweep.strengths[rank - 1] : Value(), rank,
                 worst.verdict, worst.prediction, reviewers, readable, gradable ? 1 : 0, of->id, made_up ? 1 : 0});
        table.rows.push_back({of->item.name, of->item.label, sweep.name, strength_text(sweep, rank), worst.verdict,
                              worst.prediction, fmt::format("{} of {}", readable, reviewers), gradable});
    }
    run.write("images.csv", csv.text());
    summary.blocks.insert(summary.blocks.end(), {Heading{"Each picture"}, table});
}

} // namespace

Summary invitation(const Study& study, Run run) {
    const std::string folder = run.directory();
    const std::string next = fmt::format(
        "Send the reviewers review.html alone; nothing else here is blind. Put the files that they save into a folder, "
        "then:\nfovea run {} task.answers=FOLDER --out {}",
        as_word(folder + "/config.toml"), as_word(folder + "-answers"));
    Summary summary{"Review", Value::table({{"review", study.review}, {"cases", study.shown}})};
    summary.table = {.columns = {{"Cases", "integer"}, {"Out of", "integer"}, {"Page for the reviewers"}},
                     .rows = {{study.shown, study.possible, folder + "/review.html"}}};
    summary.blocks = {Text{fmt::format("Nobody has answered yet. The page review.html asks about {}, out of {}.",
                                       counted(study.shown, "case"), study.possible),
                           "finding"},
                      Text{next}};
    summary.table.caption = next;
    return summary;
}

Summary report(const Study& study, const std::string& consensus, std::uint64_t seed, Run run) {
    const VotedPictures all_voted = count_votes(study, consensus);
    const VotedPictures perturbed = only(all_voted, is_perturbed);
    Estimates overall = measure(perturbed, seed);
    const bool made_up = std::ranges::any_of(study.reviewers, &ReviewerAnswers::made_up);

    Summary summary{
        made_up ? "Review, with made-up answers" : "Review",
        Value::table(
            {{"review", study.review}, {"cases", study.cases.size()}, {"made_up", made_up}, {"consensus", consensus}})};
    overall.figures.emplace_back("gradable_as_taken",
                                 *measure(only(all_voted, std::not_fn(is_perturbed)), seed).find("gradable"));
    summary.figures.update(overall);
    if (study.system) summary.figures.set("hashes", Value::table({{"system", study.system}}));
    const std::string found = finding(study, perturbed, overall);
    if (made_up) summary.blocks.emplace_back(Text{made_up_warning, "warning"});
    summary.blocks.emplace_back(Text{found, "finding"});
    for (const std::string& warning : study.warnings) summary.blocks.emplace_back(Text{warning, "warning"});
    summary.blocks.insert(summary.blocks.end(), {Text{rule_in_words(consensus), "note"}, Heading{"At each strength"}});
    add_strengths(summary, study, all_voted, seed);
    add_breaks(summary, study, all_voted);
    add_reviewers(summary, study);
    add_each_picture(summary, study, all_voted, made_up, run);
    summary.table.caption = made_up ? found + '\n' + made_up_warning : found;
    return summary;
}

} // namespace fovea::review

#include "figures.hpp"

#include "kappa.hpp"
#include "numerics/metrics/intervals.hpp"

#include <algorithm>

namespace fovea::review {
namespace {

constexpr std::size_t most_shown = 6;

bool is_gradable(const PictureVotes& voted, const std::string& consensus) {
    if (consensus == "all") return voted.readable == voted.reviewers;
    return consensus == "any" ? voted.readable > 0 : 2 * voted.readable > voted.reviewers;
}

std::vector<int> patients_of(const VotedPictures& all_voted) {
    std::vector<int> patients(all_voted.size());
    std::ranges::transform(all_voted, patients.begin(), &PictureVotes::patient);
    return patients;
}

blocks::Estimate share(const VotedPictures& all_voted, const std::function<bool(const PictureVotes&)>& hit,
                       std::uint64_t seed) {
    std::vector<char> hits(all_voted.size());
    std::ranges::transform(all_voted, hits.begin(), hit);
    return metrics::share(hits, patients_of(all_voted), seed);
}

} // namespace

VotedPictures count_votes(const Study& study, const std::string& consensus) {
    VotedPictures all_voted;
    std::map<std::pair<std::string, std::string>, int> patients;
    for (const ReviewCase& each : study.cases) {
        const std::pair who(each.item.group, each.item.group.empty() ? each.item.name : "");
        const int patient = patients.try_emplace(who, std::ssize(patients)).first->second;
        for (std::size_t rank = 0; rank <= each.worst.size(); ++rank) {
            PictureVotes& voted = all_voted.emplace_back(PictureVotes{&each, rank, patient});
            for (const ReviewerAnswers& given : study.reviewers) {
                const auto answer = given.unreadable.find(each.id);
                if (answer == given.unreadable.end()) continue;
                ++voted.reviewers;
                voted.readable += std::ranges::count(answer->second, static_cast<int>(rank)) == 0 ? 1 : 0;
            }
            voted.gradable = is_gradable(voted, consensus);
        }
    }
    return all_voted;
}

VotedPictures only(VotedPictures all_voted, const std::function<bool(const PictureVotes&)>& keep) {
    std::erase_if(all_voted, std::not_fn(keep));
    return all_voted;
}

metrics::Estimates measure(const VotedPictures& all_voted, std::uint64_t seed) {
    const auto counts_as_break = [](const PictureVotes& voted) { return voted.gradable && voted.broken(); };
    metrics::Estimates estimates{.images = all_voted.size()};
    estimates.figures = {
        {"gradable", share(all_voted, &PictureVotes::gradable, seed)},
        {"attack_success_rate", share(all_voted, &PictureVotes::broken, seed)},
        {"gradable_attack_success_rate", share(only(all_voted, &PictureVotes::gradable), &PictureVotes::broken, seed)},
        {"gradable_break_rate", share(all_voted, counts_as_break, seed)}};

    std::vector<std::vector<int>> counts;
    for (const PictureVotes& voted : all_voted) counts.push_back({voted.readable, voted.reviewers - voted.readable});
    estimates.resample({"kappa", "agreement"}, patients_of(all_voted), seed, [&](metrics::Weights weights) {
        const RaterAgreement concord = fleiss_kappa(counts, weights);
        return std::vector{concord.kappa, concord.observed};
    });
    return estimates;
}

VotedPictures breaks_to_show(const VotedPictures& all_voted) {
    VotedPictures shown;
    for (const PictureVotes& voted : all_voted)
        if (voted.gradable && voted.broken() && shown.size() < most_shown &&
            (shown.empty() || shown.back().of != voted.of))
            shown.push_back(voted);
    return shown;
}

std::string picture_file(const ReviewCase& each, std::size_t rank) {
    return "pictures/" + each.id + '-' + std::to_string(rank) + ".jpg";
}

} // namespace fovea::review

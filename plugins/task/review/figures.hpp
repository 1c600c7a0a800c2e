#pragma once

#include "numerics/metrics/estimates.hpp"
#include "records.hpp"

namespace fovea::review {

/// One picture, and what the reviewers made of it.
struct PictureVotes {
    const ReviewCase* of = nullptr;
    std::size_t rank = 0;
    int patient = 0;   ///< the same for all pictures of a patient, or else of a photograph
    int reviewers = 0; ///< who answered its case
    int readable = 0;  ///< those who did not mark it
    bool gradable = false;

    bool broken() const { return rank > 0 && of->worst[rank - 1].broken(); }
};

using VotedPictures = std::vector<PictureVotes>;

/// Every picture that was judged. `consensus` is how many of its reviewers must be able to read a gradable one:
/// "majority" (more than half), "all" or "any".
VotedPictures count_votes(const Study& study, const std::string& consensus);

VotedPictures only(VotedPictures all_voted, const std::function<bool(const PictureVotes&)>& keep);

/// The figures of some pictures; docs/review.md defines each.
metrics::Estimates measure(const VotedPictures& all_voted, std::uint64_t seed);

/// The first few cases with a break that is gradable, each at the least strength with one.
VotedPictures breaks_to_show(const VotedPictures& all_voted);
/// Where a run keeps such a picture.
std::string picture_file(const ReviewCase& each, std::size_t rank);

} // namespace fovea::review

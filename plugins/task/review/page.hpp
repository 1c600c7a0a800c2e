#pragma once

#include "replay.hpp"

namespace fovea::review {

struct Page {
    std::string html;
    std::size_t cases = 0;
};

/// The page for the reviewers, with as many of the first `cases` as fit into `most_bytes`. It is blind: of each case
/// it holds only the id, the label and the pictures.
Page make_page(Host host, const std::string& identity, std::span<const ReviewCase> cases, const Replay& replay,
               std::size_t most_bytes);

} // namespace fovea::review

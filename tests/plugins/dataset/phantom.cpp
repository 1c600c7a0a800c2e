#include "listing.hpp"

#include <algorithm>

namespace {

bool same(const fovea::Picture& a, const fovea::Picture& b) {
    return std::ranges::equal(a.view().values(), b.view().values());
}

} // namespace

TEST_CASE_FIXTURE(Listing, "phantoms come two to a patient, with each label in each source") {
    const std::vector<fovea::Item> items = open("type = 'phantom', count = 48, diseased = 0.25").list();
    REQUIRE(items.size() == 48);
    CHECK(items[1].name == "normal/0001.png");
    std::map<std::string, int> patients;
    std::map<std::string, int> cells;
    for (const fovea::Item& item : items) {
        ++patients[item.group + item.label + item.source];
        ++cells[item.label + ' ' + item.source];
    }
    CHECK(patients.size() == 24);
    CHECK(cells.size() == 6);
    for (const auto& [cell, count] : cells) CHECK(count == (cell.starts_with("dr") ? 4 : 12));
}

TEST_CASE_FIXTURE(Listing, "a phantom depends on its seed and place, and not on the count") {
    const fovea::Dataset eyes = open("type = 'phantom', size = 24, count = 4");
    CHECK(same(eyes.image(3), open("type = 'phantom', size = 24, count = 9").image(3)));
    CHECK_FALSE(same(eyes.image(3), open("type = 'phantom', size = 24, seed = 1").image(3)));
    CHECK_FALSE(same(eyes.image(3), eyes.image(2)));
}

TEST_CASE_FIXTURE(Listing, "the mask marks where a diseased phantom differs from its healthy self") {
    const fovea::Dataset healthy = open("type = 'phantom', size = 48, diseased = 0");
    const fovea::Dataset diseased = open("type = 'phantom', size = 48, diseased = 1");
    for (std::size_t index = 0; index < 6; ++index) {
        const fovea::Picture before = healthy.image(index);
        const fovea::Picture after = diseased.image(index);
        const std::vector<float> mask = diseased.mask(index);
        std::array<double, 2> change{};
        for (std::size_t i = 0; i < mask.size(); ++i)
            change.at(mask[i] > 0 ? 1 : 0) += std::abs(after.view().plane(1)[i] - before.view().plane(1)[i]);
        CHECK(change[1] > 4 * change[0]);
        CHECK(change[1] / std::ranges::count(mask, 1.0F) > 0.2);
        CHECK(std::ranges::max(healthy.mask(index)) == 0);
        CHECK(std::ranges::min(after.view().values()) == 0);
        CHECK(std::ranges::max(after.view().values()) <= 1);
    }
}

#include "kernel/tools/contract/kinds.hpp"

#include <fovea/dataset.hpp>

#include <algorithm>
#include <set>

namespace fovea::kernel::contract {
namespace {

Value list_of(const TestedPlugin& subject) {
    const auto* functions = subject.find<fovea_dataset>(FOVEA_DATASET_ID);
    return replies_of("list", [&](const fovea_reply* reply) { return functions->list(subject.self(), reply); });
}

std::vector<Item> valid_items(const Value& listed) {
    if (listed.size() == 0) throw InputError("the dataset lists no image, so there is nothing to check");
    std::set<std::string> names;
    for (const Value& item : listed.items()) {
        expect(item["name"].is_text() && item["name"] != "", "an image has no name");
        const std::string& name = item["name"].text();
        expect(names.insert(name).second, "it lists \"{}\" twice", name);
        for (const char* key : {"path", "label", "group", "source", "mask", "skipped"})
            expect(!item.has(key) || item[key].is_text(), "the `{}` of \"{}\" is not text", key, name);
    }
    return listed.as<std::vector<Item>>();
}

void expect_files(const std::vector<Item>& items) {
    bool any = false;
    for (const Item& item : items)
        for (const std::string& file : {item.path, item.mask}) {
            if (file.empty() || !item.skipped.empty()) continue;
            any = true;
            expect(std::filesystem::is_regular_file(file), "\"{}\" names {}, which is no file", item.name, file);
        }
    if (!any) throw Skip("it names none");
}

/// The image, and after it the mask if there is one.
Values pixels_of(const TestedPlugin& subject, std::size_t index) {
    const auto* functions = subject.find<fovea_pixels>(FOVEA_PIXELS_ID);
    expect(functions != nullptr, "an image has no `path`, and the dataset offers no pixels");
    Extent extent;
    ask("extent", functions->extent, subject.self(), index, &extent.height, &extent.width);
    expect(extent.height > 0 && extent.width > 0, "image {} has {} x {} pixels", index, extent.height, extent.width);
    Buffer image("out", {3, extent.height, extent.width});
    ask("image", functions->image, subject.self(), index, image.tensor());
    Values values = image.written();
    expect_within_unit(values, "in image " + std::to_string(index));
    if (functions->mask == nullptr) return values;

    Buffer mask("out", {extent.height, extent.width});
    // Some images may have none.
    if (!accepted([&] { ask("mask", functions->mask, subject.self(), index, mask.tensor()); })) return values;
    for (const double value : mask.written())
        expect(values.emplace_back(value) == 0 || value == 1, "the mask of image {} holds {:.6g}", index, value);
    return values;
}

} // namespace

void check_dataset(const Checks& checks, TestHost& test_host) {
    std::optional<TestedPlugin> subject;
    Value listed;
    std::vector<Item> items;
    checks.need("list", "each image has its own name, and all that is said of it is text", [&] {
        listed = list_of(subject.emplace(test_host.subject()));
        items = valid_items(listed);
    });
    checks.check("files", "the files that it names exist", [&] { expect_files(items); });

    // The first few that have no file, and the last.
    std::vector<std::size_t> supplied;
    for (std::size_t i = 0; i < items.size(); ++i)
        if (items[i].path.empty() && items[i].skipped.empty()) supplied.push_back(i);
    if (supplied.size() > 6) supplied.erase(supplied.begin() + 5, supplied.end() - 1);
    const auto skip_if_files = [&] {
        if (supplied.empty()) throw Skip("its images are files");
    };
    checks.need("pixels", "it writes whole images in 0..1, and masks of 0 and 1", [&] {
        skip_if_files();
        for (const std::size_t index : supplied) pixels_of(*subject, index);
    });
    checks.check("determinism", "the list and the pixels are the same each time", [&] {
        const TestedPlugin other = test_host.subject();
        expect(list_of(*subject) == listed && list_of(other) == listed, "two lists differ");
        for (const std::size_t index : supplied)
            expect_same(pixels_of(*subject, index), pixels_of(other, index), "a new instance and a used one differ");
    });
    checks.check("threads", "many threads may ask for pixels at once", [&] {
        skip_if_files();
        expect_thread_safe(supplied.size(), [&](std::size_t i) { return pixels_of(*subject, supplied[i]); });
    });
}

} // namespace fovea::kernel::contract

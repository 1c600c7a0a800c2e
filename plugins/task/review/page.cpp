#include "page.hpp"

#include "answers.hpp"
#include "imaging/encode.hpp"
#include "io/base64.hpp"
#include "io/hash.hpp"
#include "io/json.hpp"

#include <fmt/format.h>

namespace fovea::review {

extern const char* const blank_page; ///< the folder page/, as the build joins it

namespace {

/// Up to this many pixels a lesion may be a single one, so nothing is lost. Above, PNG would leave room for few cases.
constexpr std::size_t most_lossless_pixels = 320UL * 320;

std::string data_url(ConstImage image) {
    if (image.extent().area() <= most_lossless_pixels)
        return "data:image/png;base64," + files::base64(imaging::encode_png8(image));
    return "data:image/jpeg;base64," + files::base64(imaging::encode_jpeg(image, 95));
}

/// JSON in which no label can end the script element that holds it.
std::string entry_of(const ReviewCase& each, const Replay& replay) {
    Value pictures = Value::list();
    for (const Picture& picture : replay.pictures(each)) pictures.push(data_url(picture));
    std::string safe;
    for (const char letter :
         files::write_json(Value::table({{"id", each.id}, {"label", each.item.label}, {"pictures", pictures}}))) {
        if (letter == '<') safe += "\\u003c";
        else safe += letter;
    }
    return safe;
}

} // namespace

Page make_page(Host host, const std::string& identity, std::span<const ReviewCase> cases, const Replay& replay,
               std::size_t most_bytes) {
    constexpr std::size_t heading_bytes = 100;
    const auto at_once = static_cast<std::size_t>(std::min(host.threads(), 8));
    Page page{blank_page};
    std::string list;
    std::string ids;
    std::deque<std::string> ready;
    for (; page.cases < cases.size(); ++page.cases, ready.pop_front()) {
        host.throw_if_cancelled();
        if (ready.empty()) {
            ready.resize(std::min(at_once, cases.size() - page.cases));
            host.parallel_for(ready.size(), [&](std::size_t i) { ready[i] = entry_of(cases[page.cases + i], replay); });
        }
        if (page.html.size() + heading_bytes + list.size() + ready.front().size() > most_bytes) break;
        list += (list.empty() ? "\n" : ",\n") + ready.front();
        ids += cases[page.cases].id;
        host.progress("cases", page.cases + 1, cases.size());
    }
    if (page.cases == 0) throw InputError("not even one case fits into review.html\nraise task.max_megabytes");

    constexpr std::string_view place = "{the cases}";
    page.html.replace(page.html.find(place), place.size(),
                      fmt::format(R"({{"format":{},"review":"{}","page":"{:.16}","cases":[{}]}})", answers_format,
                                  identity, files::sha256(ids), list));
    return page;
}

} // namespace fovea::review

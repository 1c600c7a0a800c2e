#include "weights/hub/repository.hpp"

#include "io/bytes.hpp"
#include "io/json.hpp"
#include "weights/hub/download.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::hub {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t max_listing = 16 << 20;

bool is_hex(std::string_view text, std::size_t digits) {
    return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string cache_name(std::string repository) {
    return "models--" + repository.replace(repository.find('/'), 1, "--");
}

/// Copies where the file system has no links.
void link(const fs::path& blob, const fs::path& file) {
    fs::create_directories(file.parent_path());
    const PendingFile pending(file);
    fs::remove(pending.path());
    std::error_code failure;
    fs::create_symlink(blob.lexically_relative(file.parent_path()), pending.path(), failure);
    if (failure) fs::copy_file(blob, pending.path());
    pending.commit();
}

} // namespace

Repository::Repository(Host host, Address address, const std::vector<std::string>& usual_names)
    : client_(host, Settings::from_environment()), address_(std::move(address)),
      cache_(client_.settings().cache / cache_name(address_.repository)) {
    const bool cached = !cached_commit().empty();
    if (client_.settings().offline) {
        if (!cached)
            throw InputError(
                fmt::format("{} is not in {}, and HF_HUB_OFFLINE is set\nrun once without it to download the model",
                            address_.text, client_.settings().cache.string()));
        list_cached();
        return;
    }
    const auto list = [&] {
        if (!list_remote()) probe(usual_names);
        // Anyone may list a gated repository, but a newer commit is of use only to those who may download it.
        if (cached && commit_ != cached_commit())
            if (const long status = client_.head(path_of("config.json")).status; status == 401 || status == 403)
                refuse(address_.text, status);
        online_ = true;
    };
    try {
        if (cached) list();
        else client_.retry(list);
    } catch (const Outage& outage) {
        if (!cached)
            throw Outage(
                fmt::format("{}\n{} is not in the cache; check the network, or name a local copy in model.weights",
                            outage.what(), address_.text));
        outage_ = outage.what();
        list_cached();
    } catch (const InputError& refusal) {
        if (!cached) throw;
        outage_ = refusal.what();
        list_cached();
    }
}

std::string Repository::title() const {
    return online_ ? address_.text : "the cached copy of " + address_.text;
}

bool Repository::has(const std::string& name) const {
    return std::ranges::count(names_, name) > 0;
}

std::string Repository::cached_commit() const {
    const fs::path reference = cache_ / "refs" / address_.revision;
    const std::string commit =
        fs::is_regular_file(reference) ? files::read_bytes(reference).substr(0, 40) : address_.revision;
    return is_hex(commit, 40) && fs::is_directory(cache_ / "snapshots" / commit) ? commit : "";
}

void Repository::list_cached() {
    commit_ = cached_commit();
    names_.clear();
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder()))
        if (entry.is_regular_file()) names_.push_back(entry.path().lexically_relative(folder()));
    std::ranges::sort(names_);
}

bool Repository::list_remote() {
    std::string text;
    const std::string path =
        fmt::format("/api/models/{}/revision/{}", escape(address_.repository, "/"), escape(address_.revision));
    const Reply reply = client_.get(path, [&](const Piece& piece) {
        if (text.append(piece.bytes).size() > max_listing) throw Error("the hub's list of files is too long");
    });
    // A network's login page answers every request with success.
    if (!reply.ok() || !text.starts_with('{')) return false;
    const Value listing = files::parse_json(text, "the hub's description of " + address_.text);
    commit_ = listing["sha"].value_or("");
    for (const Value& sibling : listing["siblings"].items())
        if (stays_inside(sibling["rfilename"].value_or(""))) names_.push_back(sibling["rfilename"].text());
    return is_hex(commit_, 40) && !names_.empty();
}

void Repository::probe(const std::vector<std::string>& names) {
    names_.clear();
    std::vector<std::string> wanted = names;
    if (!address_.file.empty()) wanted.push_back(address_.file);
    for (const std::string& name : wanted) {
        const Reply reply = client_.head(path_of(name));
        if (reply.status == 404) continue;
        if (!reply.ok()) refuse(address_.text, reply.status);
        if (!is_hex(reply.commit, 40)) throw Outage("cannot reach the hub: what answers for it names no commit");
        commit_ = reply.commit;
        names_.push_back(name);
    }
    if (names_.empty()) refuse(address_.text, 404);
}

fs::path Repository::fetch(const std::string& name) const {
    if (!stays_inside(name)) throw InputError(fmt::format("{} names a file outside itself: {}", title(), name));
    fs::path file = folder() / name;
    if (fs::exists(file)) return file;
    if (!online_) throw InputError(fmt::format("{} lacks {}\nrun once with the hub in reach", title(), name));

    const std::string what = fmt::format("{} of {}", name, address_.text);
    Reply reply;
    client_.retry([&] { reply = client_.head(path_of(name)); });
    if (!reply.ok()) refuse(what, reply.status);
    if (!reply.commit.empty() && reply.commit != commit_)
        throw Error(fmt::format("{} changed during the download\nrun again", address_.text));
    if (!is_hex(reply.hash, 64) && !is_hex(reply.hash, 40))
        throw Error(fmt::format(
            "the hub gives no hash to check {} by\ndownload it yourself, and name the copy in model.weights", what));

    const fs::path blob = cache_ / "blobs" / reply.hash;
    if (!fs::exists(blob)) {
        client_.host().note("downloading " + what);
        download(client_, path_of(name), blob, what);
    }
    link(blob, file);
    return file;
}

void Repository::record_revision() const {
    if (cached_commit() == commit_) return;
    PendingFile reference(cache_ / "refs" / address_.revision);
    reference.write(commit_);
    reference.commit();
}

std::string Repository::path_of(const std::string& name) const {
    return fmt::format("/{}/resolve/{}/{}", escape(address_.repository, "/"), escape(address_.revision),
                       escape(name, "/"));
}

void Repository::refuse(const std::string& what, long status) const {
    if (status == 404) throw InputError(fmt::format("the hub has no {}\ncheck the name and the revision", what));
    const char* advice = client_.settings().token.empty() ? "set HF_TOKEN, or run `hf auth login`"
                                                          : "check that your token has access to it";
    throw InputError(fmt::format("the hub refuses {} (status {})\ncheck the name; if the model is private or gated, {}",
                                 what, status, advice));
}

} // namespace fovea::hub

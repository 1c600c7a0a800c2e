#include "io/hash.hpp"
#include "io/json.hpp"
#include "server.hpp"
#include "tests/harness/harness.hpp"
#include "weights/hub/address.hpp"
#include "weights/source.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

namespace fs = std::filesystem;
using namespace fovea;
using namespace harness;

namespace {

const std::string commit(40, 'c');
const std::string tensors = "the tensors' bytes";
const std::string tensors_hash = "052c616716543ad3dfc980cc6e1f809612c12a2e18ed2df0fc2dbce2e2f09cab"; // sha256sum
const std::string config = "{}";
const std::string config_hash = "9e26dfeeb6e641a33dae4961196235bdb965b21b"; // git hash-object

/// A hub with the one repository eye/net, and another host that stores its large file.
class Hub {
public:
    Hub() {
        for (const char* name : {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_TOKEN_PATH", "HF_HUB_DISABLE_IMPLICIT_TOKEN",
                                 "TRANSFORMERS_OFFLINE", "HF_HUB_OFFLINE", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"})
            ::unsetenv(name);
        ::setenv("HF_HOME", home.folder().c_str(), 1);
        ::setenv("HF_ENDPOINT", (hub.url() + "/").c_str(), 1);
        ::setenv("no_proxy", "127.0.0.1", 1);
    }

    static weights::Source locate(const std::string& address = "hf://eye/net") {
        return weights::locate(host(), address, {".safetensors"});
    }

    path cached(const std::string& name) const { return home / ("hub/models--eye--net/" + name); }

    /// What huggingface_hub leaves after a download.
    void fill_cache() const {
        home.write(cached("blobs/" + tensors_hash), tensors);
        home.write(cached("refs/main"), commit);
        fs::create_directories(cached("snapshots/" + commit));
        fs::create_symlink("../../blobs/" + tensors_hash, cached("snapshots/" + commit + "/model.safetensors"));
    }

    Scratch home;
    std::string revision = "main";
    std::string stored = tensors;
    std::string hash = tensors_hash;
    std::string token;
    std::vector<std::string> names{"README.md", "config.json", "model.safetensors", "pytorch_model.bin"};
    std::map<std::string, std::string> small_files;
    bool gated = false; ///< anyone may list its files
    bool lists = true;
    bool resumes = true;
    std::atomic<int> outages = 0;
    Response busy{503};
    std::atomic<int> cuts = 0;
    Server store{[this](const Request& request) { return answer_at_store(request); }};
    Server hub{[this](const Request& request) { return answer_at_hub(request); }};

private:
    Response answer_at_hub(Request request) {
        if (outages-- > 0) return busy;
        const bool open = token.empty() || (gated && request.path.starts_with("/api/"));
        if (!open && request.headers["Authorization"] != "Bearer " + token) return {401};
        if (lists && request.path == "/api/models/eye/net/revision/" + revision) {
            Value siblings;
            for (const std::string& name : names) siblings.push(Value::table({{"rfilename", name}}));
            return {200, files::write_json(Value::table({{"sha", commit}, {"siblings", siblings}}))};
        }
        const std::string folder = "/eye/net/resolve/" + revision;
        if (request.path == folder + "/config.json")
            return {307, "moved", {{"Location", "/moved"}, {"ETag", "\"of-a-redirect\""}}};
        for (const auto& [name, bytes] : small_files)
            if (request.path == path(folder) / name)
                return {200, bytes, {{"ETag", files::sha256(bytes)}, {"X-Repo-Commit", commit}}};
        if (request.path == "/moved")
            return {200, config, {{"ETag", "W/\"" + config_hash + '"'}, {"X-Repo-Commit", commit}}};
        if (request.path != folder + "/model.safetensors") return {404, "no such entry"};
        return {302,
                "found",
                {{"Location", store.url() + "/blob"},
                 {"ETag", '"' + std::string(40, 'e') + '"'},
                 {"X-Linked-ETag", '"' + hash + '"'},
                 {"X-Repo-Commit", commit}}};
    }

    Response answer_at_store(Request request) {
        Response response{200, stored, {{"ETag", '"' + std::string(64, 'f') + '"'}}};
        if (resumes && request.headers.contains("Range")) {
            response.status = 206;
            response.body = stored.substr(std::stoul(request.headers["Range"].substr(6)));
        }
        if (cuts-- > 0) response.cut_at = 5;
        return response;
    }
};

} // namespace

TEST_CASE_FIXTURE(Hub, "a download leaves the cache as huggingface_hub does, and happens once") {
    const weights::Source source = locate();
    CHECK(source.folder == cached("snapshots/" + commit));
    CHECK(read(source.file) == tensors);
    CHECK(read(source.folder / "config.json") == config);
    CHECK(fs::read_symlink(source.file) == "../../blobs/" + tensors_hash);
    CHECK(fs::read_symlink(source.folder / "config.json") == "../../blobs/" + config_hash);
    CHECK(read(cached("refs/main")) == commit);
    CHECK(std::distance(fs::directory_iterator(cached("blobs")), {}) == 2);
    CHECK(locate().file == source.file);
    CHECK(store.requests().size() == 1);
}

TEST_CASE_FIXTURE(Hub, "what huggingface_hub has cached is used") {
    fill_cache();
    SUBCASE("with the hub in reach") {}
    SUBCASE("when another commit has the same bytes") {
        fs::remove_all(cached("snapshots"));
    }
    SUBCASE("when the hub is down") {
        outages = 100;
    }
    CHECK(read(locate().file) == tensors);
    CHECK(store.requests().empty());
}

TEST_CASE_FIXTURE(Hub, "offline, nothing is asked") {
    ::setenv("HF_HUB_OFFLINE", "True", 1);
    CHECK(refusal([] { locate(); }) == contains("HF_HUB_OFFLINE is set"));
    fill_cache();
    CHECK(read(locate().file) == tensors);
    CHECK(read(locate("hf://eye/net@" + commit).file) == tensors);
    CHECK(refusal([] { locate("hf://eye/net@v2"); }) == contains("hf://eye/net@v2 is not in"));
    CHECK(hub.requests().empty());
}

TEST_CASE_FIXTURE(Hub, "the token goes to the hub, and not to the host that it redirects to") {
    token = "test-token";
    CHECK(refusal([] { locate(); }) == contains("set HF_TOKEN"));
    ::setenv("HF_TOKEN", "test-token\n", 1);
    CHECK(read(locate().file) == tensors);
    REQUIRE(store.requests().size() == 1);
    CHECK_FALSE(store.requests().front().headers.contains("Authorization"));
    CHECK(log().find(token) == std::string::npos);
}

TEST_CASE_FIXTURE(Hub, "bytes that cannot be checked, or fail the check, are not kept") {
    stored = "the tensors' bites";
    CHECK_THROWS_WITH(locate(), contains("does not have the hash"));
    hash = "../escape";
    CHECK_THROWS_WITH(locate(), contains("gives no hash"));
    CHECK(std::distance(fs::directory_iterator(cached("blobs")), {}) == 1);
    CHECK_FALSE(fs::exists(cached("refs/main")));
}

TEST_CASE_FIXTURE(Hub, "a broken transfer goes on from where it stopped") {
    cuts = 1;
    SUBCASE("after the hub was busy") {
        outages = 1;
    }
    SUBCASE("or from the start, if the server knows no ranges") {
        resumes = false;
    }
    CHECK(read(locate().file) == tensors);
    REQUIRE(store.requests().size() == 2);
    CHECK(store.requests().back().headers.at("Range") == "bytes=5-");
}

TEST_CASE_FIXTURE(Hub, "a hub that stays down is given up") {
    outages = 100;
    CHECK_THROWS_WITH(locate(), contains("status 503"));
    CHECK(hub.requests().size() == 4);
}

TEST_CASE_FIXTURE(Hub, "a busy hub is left alone for as long as it asks") {
    using namespace std::chrono;
    const auto until = ceil<seconds>(system_clock::now() + 1200ms);
    outages = 1;
    SUBCASE("in seconds") {
        busy = {429, "", {{"Retry-After", std::to_string(ceil<seconds>(until - system_clock::now()).count())}}};
    }
    SUBCASE("or until a date") {
        busy = {503, "", {{"Retry-After", fmt::format("{:%a, %d %b %Y %T} GMT", until)}}};
    }
    CHECK(read(locate().file) == tensors);
    CHECK(system_clock::now() >= until);
}

TEST_CASE_FIXTURE(Hub, "a hub that asks for an hour is not waited for") {
    outages = 1;
    busy = {429, "", {{"Retry-After", "3600"}}};
    CHECK_THROWS_WITH(locate(), contains("asks to wait 3600 s"));
    CHECK(hub.requests().size() == 1);
}

TEST_CASE_FIXTURE(Hub, "Ctrl-C ends the wait for a busy hub") {
    outages = 1;
    busy = {429, "", {{"Retry-After", "300"}}};
    static const auto pressed = std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
    fovea_host impatient = *host().get();
    impatient.cancelled = [](void*) -> std::int32_t { return std::chrono::steady_clock::now() > pressed ? 1 : 0; };
    CHECK_THROWS_AS(weights::locate(Host(&impatient), "hf://eye/net", {".safetensors"}), Cancelled);
    CHECK(std::chrono::steady_clock::now() < pressed + std::chrono::seconds(60));
}

TEST_CASE_FIXTURE(Hub, "a revision and a file can be named") {
    revision = "refs%2Fpr%2F1";
    names = {"a.safetensors", "model.safetensors"};
    CHECK(read(locate("hf://eye/net/model.safetensors@refs/pr/1").file) == tensors);
    CHECK(read(cached("refs/refs/pr/1")) == commit);
    CHECK(refusal([] { locate("hf://eye/net@v9"); }) == contains("the hub has no hf://eye/net@v9"));
}

TEST_CASE_FIXTURE(Hub, "a mirror that cannot list files is asked for the usual ones") {
    lists = false;
    const weights::Source source = locate();
    CHECK(read(source.file) == tensors);
    CHECK(read(source.folder / "config.json") == config);
}

TEST_CASE_FIXTURE(Hub, "choosing a plugin downloads no weights") {
    CHECK(weights::offers(host(), "hf://eye/net", {".safetensors"}));
    CHECK_FALSE(weights::offers(host(), "hf://eye/net", {".onnx"}));
    CHECK(read(weights::config_folder(host(), "hf://eye/net") / "config.json") == config);
    CHECK(store.requests().empty());
}

TEST_CASE_FIXTURE(Hub, "no name leads outside the cache") {
    for (const std::string address :
         {"hf://net", "hf://eye/", "hf://../net", "hf://eye/net@../x", "hf://eye/net@", "hf://eye/net/../x"})
        CHECK(refusal([&] { locate(address); }) == contains("names no repository"));
    names = {"config.json", "../../model.safetensors", "/model.safetensors"};
    CHECK(refusal([] { locate(); }) == contains("holds no weights"));
}

TEST_CASE_FIXTURE(Hub, "the token that logging in saved is used") {
    token = "saved-token";
    home.write("token", token + "\n");
    ::setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1", 1);
    CHECK(refusal([] { locate(); }) == contains("hf auth login"));
    ::unsetenv("HF_HUB_DISABLE_IMPLICIT_TOKEN");
    CHECK(read(locate().file) == tensors);
}

TEST_CASE_FIXTURE(Hub, "a cached model is used without a token") {
    token = "test-token";
    fill_cache();
    SUBCASE("if it is private") {}
    SUBCASE("if it is gated, and has a newer commit") {
        gated = true;
        const std::string older(40, 'a');
        fs::rename(cached("snapshots/" + commit), cached("snapshots/" + older));
        home.write(cached("refs/main"), older);
    }
    CHECK(read(locate().file) == tensors);
    CHECK(log().find("using the cached hf://eye/net: the hub refuses") != std::string::npos);
}

TEST_CASE("a revision may come before the file, as huggingface_hub writes it") {
    const auto parts = [](const std::string& rest) {
        const hub::Address address("hf://eye/net" + rest);
        return address.repository + ' ' + address.revision + ' ' + address.file;
    };
    CHECK(parts("@v1.0/onnx/model.onnx") == "eye/net v1.0 onnx/model.onnx");
    CHECK(parts("@refs/pr/3/best.pth") == "eye/net refs/pr/3 best.pth");
    CHECK(parts("@release%2Fv2/best.pth") == "eye/net release/v2 best.pth");
    CHECK(parts("@release/v1.0") == "eye/net release/v1.0 ");
    CHECK(parts("@v1.x") == "eye/net v1.x ");
    CHECK(parts("/best.pth@release/v1.x") == "eye/net release/v1.x best.pth");
}

TEST_CASE_FIXTURE(Hub, "an ONNX graph brings the external data that it names") {
    const path graphs = source_path("tests/plugins/model/onnx/graphs");
    small_files = {{"onnx/model.onnx", read(graphs / "named-data.onnx")},
                   {"onnx/tensors.bin", read(graphs / "tensors.bin")}};
    names = {"onnx/model.onnx", "onnx/tensors.bin"};
    const path file = weights::locate(host(), "hf://eye/net@main/onnx/model.onnx", {".onnx"}).file;
    CHECK(read(file.parent_path() / "tensors.bin") == read(graphs / "tensors.bin"));
}

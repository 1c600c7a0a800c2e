// The files in saved/ were written by PyTorch; saved/make.py shows what each holds.
#include "weights/state_dict.hpp"

#include "tests/harness/harness.hpp"
#include "weights/torch_file.hpp"

#include <numeric>

using namespace fovea::weights;
using namespace harness;
using namespace std::string_literals;

namespace {

using Floats = std::vector<float>;

path saved(const std::string& name) {
    return source_path("tests/plugins/support/weights/saved") / name;
}

Floats values(const StateDict& tensors, const std::string& name) {
    const Shape& shape = tensors.shape(name);
    Floats out(std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies()));
    tensors.copy_to(name, out);
    return out;
}

doctest::String refusal_of(const std::string& bytes) {
    const Scratch scratch;
    return refusal([&] { return StateDict(scratch.write("weights.pth", bytes)); });
}

std::string safetensors(const std::string& header, const std::string& data) {
    return static_cast<char>(header.size()) + std::string(7, '\0') + header + data;
}

/// A file of the older format with this pickle for content, and no storages.
std::string legacy(const std::string& content) {
    return "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.K\x01.}."s + content + "].";
}

} // namespace

TEST_CASE("every way of saving a state dict gives the same tensors") {
    for (const std::string name :
         {"float16.safetensors", "bfloat16.safetensors", "model.safetensors.index.json", "plain.pth", "compiled.pt",
          "lightning.ckpt", "teacher.pth", "mine.pth", "training.pth", "legacy.pth", "zip64.pth"}) {
        CAPTURE(name);
        const StateDict tensors(saved(name));
        CHECK(tensors.names() == std::vector<std::string>{"fc.bias", "fc.weight"});
        CHECK(tensors.shape("fc.weight") == Shape{2, 3});
        CHECK(values(tensors, "fc.weight") == Floats{-2.5, -1.5, -0.5, 0.5, 1.5, 2.5});
        CHECK(values(tensors, "fc.bias") == Floats{0.25, -96});
        CHECK_FALSE(is_torchscript(saved(name)));
    }
}

TEST_CASE("a call in a pickle is not made") {
    REQUIRE(read(saved("training.pth")).find("mkdir") != std::string::npos);
    CHECK(StateDict(saved("training.pth")).contains("fc.bias"));
    CHECK_FALSE(std::filesystem::exists("made-by-a-pickle"));
}

TEST_CASE("views of one storage come out in row-major order") {
    const StateDict tensors(saved("views.pth"));
    CHECK(values(tensors, "permuted") == Floats{1, 5, 9, 13, 17, 21, 2, 6, 10, 14, 18, 22});
    CHECK(values(tensors, "strided") == Floats{12, 14, 16, 18, 20, 22});
    CHECK(values(tensors, "repeated") == Floats{1, 1, 1});
    CHECK(values(tensors, "count") == Floats{7});
    CHECK(values(tensors, "empty").empty());
}

TEST_CASE("Python 2's OrderedDict, a list of pairs, is read") {
    const std::string storage = "(U\x07storagectorch\nByteStorage\nU\x01kU\x03"s + "cpuK\x02Nt" + "Q";
    const std::string tensor = "ctorch._utils\n_rebuild_tensor\n(" + storage + "K\0K\x02\x85K\x01\x85tR"s;
    std::string bytes = legacy("ccollections\nOrderedDict\n]](U\x01w" + tensor + "ea\x85R.");
    bytes.insert(bytes.size() - 1, "U\x01ka");
    const Scratch scratch;
    CHECK(values(StateDict(scratch.write("old.pth", bytes + "\x02\0\0\0\0\0\0\0\x05\x09"s)), "w") == Floats{5, 9});
}

TEST_CASE("the hash is the file's SHA-256") {
    // sha256sum float16.safetensors
    CHECK(StateDict(saved("float16.safetensors")).hash() ==
          "2a45cdc2f364bf5cc2dc9814ca50d9db8109da3ce6d7b9ea3681123b0a6597a9");
}

TEST_CASE("a file that holds no single state dict says what it holds") {
    CHECK(refusal_of(read(saved("two.pth"))) == contains("several state dicts: generator, critic"));
    CHECK(refusal_of(read(saved("whole.pth"))) == contains("save model.state_dict()"));
    CHECK(refusal_of(read(saved("quantised.pth"))) == contains("\"fc.weight\": it is not a plain tensor"));
    CHECK(refusal_of(read(saved("scripted.pt"))) == contains("it is TorchScript"));
    CHECK(is_torchscript(saved("scripted.pt")));
    CHECK(refusal_of(read(saved("exported.pt2"))) == contains("a program of torch.export"));
    CHECK(refusal_of("version https://git-lfs.github.com/spec/v1\n") == contains("weights.pth is a Git LFS pointer"));
    CHECK(refusal_of("<!DOCTYPE html>") == contains("a web page"));
    CHECK(refusal_of("") == contains("weights.pth is empty"));
    CHECK(refusal_of("some notes") == contains("neither safetensors nor"));
}

TEST_CASE("a tensor never reaches outside its storage") {
    const ElementType& type = *element_type("F32");
    const std::string storage(24, '\0');
    const auto view = [&](const Shape& shape, const Shape& strides, std::int64_t offset) {
        return refusal([&] { return StoredTensor(type, storage, shape, strides, offset); });
    };
    constexpr std::int64_t huge = std::int64_t{1} << 62;
    CHECK(view({2, 3}, {3, 1}, 0) == "");
    CHECK(view({2, 3}, {3, 1}, 1) == contains("needs more than the 6 elements"));
    CHECK(view({2, 3}, {4, 1}, 0) == contains("needs more"));
    CHECK(view({huge}, {0}, 0) == contains("needs more"));
    CHECK(view({2}, {-1}, 1) == contains("negative"));
    CHECK(view({2}, {1}, -1) == contains("negative"));
    CHECK(view({5}, {huge}, 0) == contains("too large"));
    CHECK(view({huge, 4}, {0, 0}, 0) == contains("too large"));
    CHECK(view({2, 3}, {1}, 0) == contains("2 axes and 1 strides"));
}

TEST_CASE("a safetensors header must agree with its data") {
    const auto one = [](const std::string& entry) {
        return refusal_of(safetensors(R"({"w":{)" + entry + "}}", "12345678"));
    };
    CHECK(one(R"("dtype":"F32","shape":[2],"data_offsets":[0,8])") == "");
    CHECK(one(R"("dtype":"F32","shape":[3],"data_offsets":[0,12])") == contains("may be truncated"));
    CHECK(one(R"("dtype":"F32","shape":[1],"data_offsets":[0,8])") == contains("does not fill"));
    CHECK(one(R"("dtype":"F8_E4M3","shape":[8],"data_offsets":[0,8])") == contains("F8_E4M3 is not supported"));
    CHECK(one(R"("dtype":"F32","shape":"2","data_offsets":[0,8])") == contains("tensor \"w\""));
}

TEST_CASE("two tensors that differ only by a prefix are refused") {
    const std::string entry = R"({"dtype":"U8","shape":[],"data_offsets":[0,1]})";
    CHECK(refusal_of(safetensors(R"({"w":)" + entry + R"(,"module.w":)" + entry + "}", "1")) ==
          contains("\"w\" twice"));
}

TEST_CASE("a truncated file is refused wherever it ends") {
    for (const std::string name : {"float16.safetensors", "plain.pth", "legacy.pth"}) {
        const std::string bytes = read(saved(name));
        for (std::size_t cut = 1; cut + 8 < bytes.size(); cut += 37)
            CHECK(refusal_of(bytes.substr(0, bytes.size() - 8 - cut)) == contains("weights.pth"));
    }
}

TEST_CASE("a file with any one byte changed is read or refused, and nothing worse") {
    for (const std::string name : {"zip64.pth", "legacy.pth"}) {
        const std::string whole = read(saved(name));
        int refused = 0;
        for (std::size_t i = 0; i < whole.size(); ++i) {
            std::string bytes = whole;
            bytes[i] = static_cast<char>(bytes[i] + 1 + i % 255);
            const auto read_all = [&] {
                for (const auto& [key, tensor] : choose_network(read_torch_file(bytes).dicts, {}).tensors) {
                    Floats out(tensor.size());
                    tensor.copy_to(out);
                }
            };
            refused += refusal(read_all) == "" ? 0 : 1;
        }
        CHECK(refused > 100);
    }
}

TEST_CASE("a pickle that is endless, deep or vast costs bounded memory") {
    CHECK(refusal_of(legacy("}q\x01U\x05modelh\x01s.")) == contains("no state dict"));
    CHECK(refusal_of(legacy("N" + std::string(100'000, '\x85') + ".")) == contains("no state dict"));
    CHECK(refusal_of(legacy(std::string(1'100'000, ']') + ".")) == contains("too many objects"));
}

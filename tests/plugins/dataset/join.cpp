#include "listing.hpp"

#include <algorithm>

using harness::contains;

TEST_CASE_FIXTURE(Listing, "joined sets keep their images and patients apart, and each maps its own labels") {
    touch({"a/Healthy/1.png", "b/1.png"});
    scratch.write("b/labels.csv", "image,grade,patient\n1,0,7\n");
    CHECK(list("type = 'join', sets = [{path = '@/a', label_map = {healthy = 'normal'}},"
               "{type = 'table', path = '@/b/labels.csv', source = 'b', label_map = {0 = 'normal'}}]") ==
          "set-1/Healthy/1.png:normal::set-1 | b/1.png:normal:b/7:b");
}

TEST_CASE_FIXTURE(Listing, "a join passes on the pixels and masks of its sets") {
    touch({"1.png"});
    const fovea::Dataset joined = open("type = 'join', sets = [{path = '@'}, {type = 'phantom', size = 16}]");
    const fovea::Dataset alone = open("type = 'phantom', size = 16");
    const fovea::Picture expected = alone.image(2);
    const fovea::Picture found = joined.image(3);
    CHECK(std::ranges::equal(found.view().values(), expected.view().values()));
    CHECK(joined.mask(3) == alone.mask(2));
}

TEST_CASE_FIXTURE(Listing, "a join's on_error holds for its sets") {
    touch({"1.png"});
    scratch.write("labels.csv", "image,grade\n1,a\n2,b\n");
    CHECK(list("type = 'join', on_error = 'skip', sets = [{type = 'table', path = '@/labels.csv', source = 's'}]") ==
          "s/1.png:a::s | s/2 (line 3):b::s!");
}

TEST_CASE_FIXTURE(Listing, "a join refuses what it would otherwise ignore or confuse") {
    touch({"1.png"});
    CHECK(refusal("type = 'join', sets = [{path = '@', sample = 1}]") == contains("`sample`"));
    CHECK(refusal("type = 'join', sets = [{path = '@', split = {run = '@', part = 'test'}}]") == contains("`split`"));
    CHECK(refusal("type = 'join', sets = [{path = '@', exif = false}]") == contains("`exif`"));
    CHECK(refusal("type = 'join', sets = [{path = '@', infer_patients = false}]") == contains("`infer_patients`"));
    CHECK(refusal("type = 'join', sets = [{path = '@', source = 's'}, {path = '@', source = 's'}]") ==
          contains("s/1.png"));
}

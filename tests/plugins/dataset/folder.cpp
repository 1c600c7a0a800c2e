#include "listing.hpp"

using harness::contains;

TEST_CASE_FIXTURE(Listing, "the first level of folders gives the classes, and the list is sorted") {
    touch({"normal/b.PNG", "normal/2019/a.Jpeg", "dr/c.tif", "dr/notes.txt", "labels.csv"});
    CHECK(list("path = '@'") == "dr/c.tif:dr | normal/2019/a.Jpeg:normal | normal/b.PNG:normal");
    CHECK(list("path = '@/normal', labelled = false, source = 'x'") == "2019/a.Jpeg:::x | b.PNG:::x");
}

TEST_CASE_FIXTURE(Listing, "a flat folder and a single image are unlabelled") {
    touch({"a.png", "b.png"});
    CHECK(list("path = '@'") == "a.png | b.png");
    CHECK(list("path = '@/b.png'") == "b.png");
    CHECK(open("path = '@/b.png'").list().at(0).path == scratch / "b.png");
}

TEST_CASE_FIXTURE(Listing, "hidden entries and litter are neither images nor classes") {
    touch({"dr/a.png", "dr/Thumbs.db", ".DS_Store", "dr/._a.png", "__MACOSX/dr/a.png", ".ipynb_checkpoints/a.png"});
    CHECK(list("path = '@'") == "dr/a.png:dr");
}

TEST_CASE_FIXTURE(Listing, "names may hold spaces, commas, quotes and any script") {
    touch({"正常/глаз, \"1\" 'a'.png"});
    CHECK(list("path = '@'") == "正常/глаз, \"1\" 'a'.png:正常");
}

TEST_CASE_FIXTURE(Listing, "links are followed, and a loop ends") {
    touch({"store/a.png", "data/normal/b.png"});
    std::filesystem::create_directory_symlink("../store", scratch / "data/dr");
    std::filesystem::create_directory_symlink("..", scratch / "data/normal/up");
    std::filesystem::create_directory_symlink("../..", scratch / "data/normal/above");
    CHECK(list("path = '@/data'") == "dr/a.png:dr | normal/b.png:normal");
}

TEST_CASE_FIXTURE(Listing, "what may be an image is listed, so that it cannot be lost unnoticed") {
    touch({"phone.heic", "README"});
    scratch.write("IM0001", std::string(128, '\0') + "DICM");
    scratch.write("DICOMDIR", std::string(128, '\0') + "DICM");
    std::filesystem::create_symlink("gone", scratch / "link.png");
    CHECK(list("path = '@'") == "IM0001 | link.png | phone.heic");
}

TEST_CASE_FIXTURE(Listing, "an image beside the class folders is listed as skipped") {
    touch({"a.png", "dr/b.png"});
    CHECK(list("path = '@'") == "a.png! | dr/b.png:dr");
}

TEST_CASE_FIXTURE(Listing, "a pattern reads labels, patients and sources from names") {
    touch({"x/12_G.png", "x/13_od_N.JPG", "x/odd.png"});
    CHECK(list("path = '@', pattern = '*_{label}.png'") == "x/12_G.png:G | x/13_od_N.JPG! | x/odd.png!");
    CHECK(list("path = '@', pattern = '{source}/*_{label}'") == "x/12_G.png:G::x | x/13_od_N.JPG:N::x | x/odd.png!");
    CHECK(list("path = '@', pattern = '{group}_*'") == "x/12_G.png:x:12 | x/13_od_N.JPG:x:13 | x/odd.png:x!");
    CHECK(refusal("path = '@', pattern = '*-{label}'") == contains("names such as x/12_G.png"));
    CHECK(refusal("path = '@', pattern = '{class}'") == contains("unknown field"));
}

TEST_CASE_FIXTURE(Listing, "include and exclude match files and folders") {
    touch({"dr/1_left.png", "dr/1_right.png", "dr/old/2_left.png", "normal/é_LEFT.png"});
    CHECK(list("path = '@', include = ['?_left.*'], exclude = ['old']") ==
          "dr/1_left.png:dr | normal/é_LEFT.png:normal");
    CHECK(list("path = '@', include = ['dr/**/*_left']") == "dr/1_left.png:dr | dr/old/2_left.png:dr");
    CHECK(refusal("path = '@', exclude = ['*']") == contains("leave no image"));
}

TEST_CASE_FIXTURE(Listing, "masks are matched by name, and are not taken for images") {
    touch({"a/1.jpg", "a/2.jpg", "a/3.jpg", "b/1.jpg", "masks/a/1.png", "masks/2.tif"});
    const std::vector<fovea::Item> items = open("path = '@', masks = '@/masks'").list();
    REQUIRE(items.size() == 4);
    CHECK(items[0].mask == scratch / "masks/a/1.png");
    CHECK(items[1].mask == scratch / "masks/2.tif");
    CHECK(items[2].mask.empty());
    CHECK(items[3].mask.empty());
    touch({"b/2.jpg", "other/9.png"});
    CHECK(refusal("path = '@', masks = '@/masks'") == contains("not clear which mask"));
    CHECK(refusal("path = '@/a', masks = '@/other'") == contains("no mask in"));
}

TEST_CASE_FIXTURE(Listing, "a missing or empty folder is refused") {
    touch({"notes.txt"});
    CHECK(refusal("path = '@'") == contains("there is no image in"));
    CHECK(refusal("path = '@/absent'") == contains("absent"));
}

TEST_CASE_FIXTURE(Listing, "the parts of a split are not classes") {
    touch({"a/train/dr/1.png", "a/Val_set/normal/2.png", "b/a. Training Set/1.png", "b/b. Testing Set/2.png",
           "c/test/1.png", "c/normal/2.png"});
    CHECK(list("path = '@/a'") == "Val_set/normal/2.png:normal | train/dr/1.png:dr");
    CHECK(harness::log().c_str() ==
          contains("parts of a split, not classes, and all are used together: Val_set, train"));
    CHECK(list("path = '@/a', include = ['train']") == "train/dr/1.png:dr");
    CHECK(list("path = '@/a', pattern = '{label}/**'") == "Val_set/normal/2.png:Val_set | train/dr/1.png:train");
    CHECK(list("path = '@/b'") == "a. Training Set/1.png | b. Testing Set/2.png");
    CHECK(list("path = '@/c'") == "normal/2.png:normal | test/1.png:test");
}

TEST_CASE_FIXTURE(Listing, "a pattern of include or exclude that matches nothing is warned of") {
    touch({"dr/1.png"});
    CHECK(list("path = '@', exclude = ['ungradeable']") == "dr/1.png:dr");
    CHECK(harness::log().c_str() == contains("`exclude` has \"ungradeable\", which matches nothing"));
}

TEST_CASE_FIXTURE(Listing, "a misspelt pattern is refused, and one for what is absent today is not") {
    touch({"normal/1_left.png", "glaucoma/2_left.png", "site-a/3_right.jpg"});
    CHECK(refusal("path = '@', include = ['normal', 'glaucome']") == contains("did you mean \"glaucoma\"?"));
    CHECK(refusal("path = '@', include = '*', exclude = '*_rigth.*'") == contains("did you mean \"*_right.*\"?"));
    CHECK(list("path = '@', include = ['Normal/1_LEFT', 'site-b', 'abnormal', '4_left.png']") ==
          "normal/1_left.png:normal");
    CHECK(list("path = '@', include = ['*.jpg', '*.jpeg']") == "site-a/3_right.jpg:site-a");
}

TEST_CASE_FIXTURE(Listing, "masks may add a word to their images' names, and of several words one must be chosen") {
    touch({"eyes/e_1.jpg", "eyes/e_1_2.jpg", "all/MA/e_1_MA.tif", "all/EX/e_1_EX.tif", "all/EX/e_1_2_EX.tif",
           "prefixed/mask-e_1.png"});
    const auto masks = [&](const std::string& keys) {
        std::string names;
        for (const fovea::Item& item : open("path = '@/eyes', " + keys).list())
            names += std::filesystem::path(item.mask).filename().string() + ';';
        return names;
    };
    CHECK(masks("masks = '@/all/EX'") == "e_1_EX.tif;e_1_2_EX.tif;");
    CHECK(masks("masks = '@/prefixed'") == "mask-e_1.png;;");
    CHECK(masks("masks = '@/all', mask_name = '{}_MA.tif'") == "e_1_MA.tif;;");
    CHECK(refusal("path = '@/eyes', masks = '@/all'") == contains("masks of several kinds: {}_EX, {}_MA"));
}

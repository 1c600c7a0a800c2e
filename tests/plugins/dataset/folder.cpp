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

// The patients of a run's images, and what its sample and its guard against burnt-in text make of them.
#include "tests/plugins/dataset/listing.hpp"
#include "tasks/identity/patient.hpp"
#include "tasks/pipeline/data.hpp"
#include "tests/plugins/support/imaging/dicom_file.hpp"

#include <fovea/random.hpp>

#include <fmt/format.h>

#include <set>

namespace {

constexpr std::uint32_t image_type = 0x00080008;
constexpr std::uint32_t patient_id = 0x00100020;
constexpr std::uint32_t study_id = 0x0020000d;
constexpr std::uint32_t burned_in = 0x00280301;

struct Photographs : Listing {
    std::vector<fovea::Item> items(const std::string& keys) const {
        return fovea::pipeline::Data(harness::host(), open(keys).options(), 0).items();
    }

    /// A letter for each item, the same for those of one patient, or a dot if it has none.
    std::string patients(const std::string& keys) const {
        std::map<std::string, char> letters;
        std::string text;
        for (const fovea::Item& item : items(keys)) {
            const auto next = static_cast<char>('a' + letters.size());
            text +=
                item.group.empty() ? '.' : letters.try_emplace(fovea::pipeline::patient_key(item), next).first->second;
        }
        return text;
    }

    doctest::String refused(const std::string& keys) const {
        return harness::refusal([&] { items(keys); });
    }

    void dicom(const std::string& name, const std::map<std::uint32_t, std::string>& fields) const {
        scratch.write(name, samples::Dicom{.fields = fields}.bytes());
    }

    /// Two clinics that each number 20 patients from 0, with two eyes each.
    std::string two_clinics() const {
        std::string table = "image,label,source,patient\n";
        for (int i = 0; i < 80; ++i) {
            touch({fmt::format("e{:02}.png", i)});
            table += fmt::format("e{:02},0,{},{}\n", i, i < 40 ? "north" : "south", i % 40 / 2);
        }
        scratch.write("labels.csv", table);
        return "type = 'table', path = '@/labels.csv', ";
    }
};

} // namespace

TEST_CASE_FIXTURE(Photographs, "the left and the right eye of a number are one patient, however they are spelt") {
    touch({"a/10_left.png", "a/10_right.png", "a/11_left.png", "a/other.png", "b/7_l1.jpg", "b/7_l2.jpg", "b/7_r1.jpg",
           "c/RET002OD.jpg", "c/RET002OS.jpg", "c/RET004OD.jpg", "d/OD-1.png", "d/OD-2.png", "d/OS-1.png",
           "e/ann/left.png", "e/ann/right.png", "e/bob/left.png", "f/1_r.png", "f/2_r.png"});
    for (const char* number : {"1", "2", "3"})
        touch({fmt::format("g/eye_left_{}.png", number), fmt::format("g/eye_right_{}.png", number)});
    CHECK(patients("path = '@/a'") == "aab.");
    CHECK(patients("path = '@/b'") == "aaa");
    CHECK(patients("path = '@/c'") == "aab");
    CHECK(patients("path = '@/d'") == "aba");
    CHECK(patients("path = '@/e'") == "aab");
    CHECK(patients("path = '@/f'") == "..");
    CHECK(patients("path = '@/g'") == "abcabc");
    CHECK(patients("type = 'join', sets = [{path = '@/a'}, {path = '@/a'}]") == "aab.ccd.");
    CHECK(patients("path = '@/a', infer_patients = false") == "....");
    CHECK(patients("path = '@/a', listing_format = 1") == "....");
    CHECK(patients("path = '@/a', pattern = '*_{group}'") == "aba.");
    scratch.write("a/labels.csv", "image,label,patient\n10_left,0,p7\n10_right,0,\n11_left,0,p8\n");
    CHECK(patients("type = 'table', path = '@/a/labels.csv'") == "aab");
}

TEST_CASE_FIXTURE(Photographs, "a patient may have an eye in each class, unless the classes number their own") {
    touch({"a/dr/1_left.png", "a/normal/1_right.png", "a/normal/2_left.png", "a/normal/2_right.png"});
    touch({"b/dr/1_left.png", "b/dr/1_right.png", "b/normal/1_left.png", "b/normal/1_right.png"});
    CHECK(patients("path = '@/a'") == "aabb");
    CHECK(patients("path = '@/b'") == "aabb");
}

TEST_CASE_FIXTURE(Photographs, "a DICOM's patient is known in every run, and its id is not shown") {
    dicom("a/1.dcm", {{patient_id, "MRN471"}});
    dicom("a/2.dcm", {{patient_id, "MRN472"}});
    dicom("a/3", {{patient_id, "MRN471"}});
    dicom("b/9.jpg", {{patient_id, "MRN472"}});
    CHECK(patients("path = '@/a'") == "aba");
    CHECK(items("path = '@/a'").at(1).group == items("path = '@/b'").at(0).group);
    CHECK(items("path = '@/a'").at(1).group.find("MRN") == std::string::npos);
}

TEST_CASE_FIXTURE(Photographs, "an anonymised export is not one patient, and its studies still hold eyes together") {
    for (int i = 0; i < 6; ++i) {
        dicom(fmt::format("same/{}.dcm", i), {{patient_id, "TRIAL7"}, {study_id, "1.2"}});
        dicom(fmt::format("blank/{}.dcm", i), {{patient_id, ""}, {study_id, fmt::format("1.{}", i / 2)}});
        dicom(fmt::format("mixed/{}.dcm", i), {{patient_id, i < 2 ? "8" : "Anonymous"}});
    }
    CHECK(patients("path = '@/same'") == "......");
    CHECK(patients("path = '@/blank'") == "aabbcc");
    CHECK(patients("path = '@/mixed'") == "aa....");
}

TEST_CASE_FIXTURE(Photographs, "an image with burnt-in text is refused or skipped, unless it is allowed") {
    dicom("a/1.dcm", {{burned_in, "NO"}, {image_type, "DERIVED\\SECONDARY\\SCREEN SAVE"}});
    dicom("a/2.jpg", {{burned_in, "YES"}});
    dicom("b/1.dcm", {{image_type, "DERIVED\\SECONDARY\\SCREEN SAVE"}});
    scratch.write("a/labels.csv", "image\n2\n");
    for (const char* keys :
         {"path = '@/a'", "type = 'table', path = '@/a/labels.csv'", "type = 'join', sets = [{path = '@/a'}]"})
        CHECK(refused(keys) == harness::contains("2.jpg has text burnt into its pixels (BurnedInAnnotation = YES)"));
    CHECK(refused("path = '@/b'") == harness::contains("data.allow_burnt_in_text = true"));
    CHECK(refused("path = '@/a', allow_burnt_in_text = true") == "");
    const std::vector<fovea::Item> listed = items("path = '@/a', on_error = 'skip'");
    CHECK(listed.at(0).skipped.empty());
    CHECK(listed.at(1).skipped.c_str() == harness::contains("BurnedInAnnotation"));
}

TEST_CASE_FIXTURE(Photographs, "a sample takes whole patients, who are a source and an id") {
    const std::string table = two_clinics();
    CHECK(patients(table + "sample = 6") == "aabbcc");
    CHECK(patients(table + "sample = 5") == "aabbcc");
    CHECK(patients(table + "sample = 3, sample_by = 'patient'") == "aabbcc");
    CHECK(items(table + "sample = 5, sample_by = 'image'").size() == 5);
}

TEST_CASE_FIXTURE(Photographs, "a run of the first format keeps its sample") {
    const std::string table = two_clinics() + "listing_format = 1, ";
    std::map<std::uint64_t, std::string> ranked;
    for (const fovea::Item& item : items(table + "exif = true")) ranked[fovea::seed_for(0, item.name)] = item.name;
    CHECK(items(table + "sample = 1").size() == 1);
    CHECK(items(table + "sample = 1").at(0).name == ranked.begin()->second);
    CHECK(items(table + "sample = 3, sample_by = 'patient'").size() == 12);
}

TEST_CASE_FIXTURE(Photographs, "a thousand sources are taken, and more are refused") {
    for (int i = 0; i <= 1000; ++i) touch({fmt::format("{}.png", i)});
    CHECK(refused("path = '@', pattern = '{source}'") == harness::contains("1001 sources"));
    CHECK(refused("path = '@', pattern = '{source}', exclude = '0.png'") == "");
}

#include "listing.hpp"

#include <fmt/format.h>

using harness::contains;

namespace {

struct Labelled : Listing {
    std::string keys_for(const std::string& table, const std::string& more) const {
        scratch.write("labels.csv", table);
        return "type = 'table', path = '@/labels.csv', images = '@/eyes'" + (more.empty() ? "" : ", " + more);
    }
    std::string read(const std::string& table, const std::string& more = {}) const {
        return list(keys_for(table, more));
    }
    doctest::String refuse(const std::string& table, const std::string& more = {}) const {
        return refusal(keys_for(table, more));
    }
};

} // namespace

TEST_CASE_FIXTURE(Labelled, "the images and labels are found wherever the table puts them") {
    touch({"eyes/a1.png", "eyes/a2.JPG"});
    for (const std::string table : {
             "image,grade\na1.png,0\na2.JPG,2\n",
             "Grade ; File \r\n2,0;A2.jpg\r\n0,0; a1 \r\n",
             "Study 7\nexported,today\n\nimage,grade,,\na1,0,,\n\na2,2.0,,\n",
             "image,grade\nfile name,0 to 4\na1,0\na2,2\n",
             ",image,grade\n0,a1,0\n1,a2,2\n",
             "Unnamed: 0,image,grade,notes\n0,a1,0,\n1,a2,2,\n",
             "image,age,label\n.\\a1.png,61,0\nC:\\study\\eyes\\a2.JPG,70,2\n",
             "image,grade\na1,0.000e+00\na2,2.000e+00\n",
             "eyes/a1,0\n./a2,2\n",
         }) {
        CAPTURE(table);
        CHECK(read(table) == "a1.png:0 | a2.JPG:2");
    }
}

TEST_CASE_FIXTURE(Labelled, "a column may be named by any of several header rows") {
    touch({"eyes/RET002OD.jpg"});
    CHECK(read(",Age,Diagnosis\n,years,code\nID,,\n#002,47,2\n",
               "image_column = 'id', image_name = 'RET{}OD', label_column = 'DIAGNOSIS', group_column = 'ID'") ==
          "RET002OD.jpg:2:#002");
}

TEST_CASE_FIXTURE(Labelled, "ids that look like numbers stay text, and lost zeros are made up for") {
    touch({"eyes/000c1434d8d7.png", "eyes/12e4.png", "eyes/120000.png", "eyes/007.png", "eyes/8.png", "eyes/08.png",
           "eyes/1.5.png"});
    CHECK(read("id,class\n000c1434d8d7,a\n12e4,b\n7.0,c\n08,d\n1.5,e\n") ==
          "000c1434d8d7.png:a | 007.png:c | 08.png:d | 1.5.png:e | 12e4.png:b");
    CHECK(refuse("id,class\n8,a\n008,b\n") == contains("\"008\" may be 08.png or 8.png"));
}

TEST_CASE_FIXTURE(Labelled, "a name with accents is found as macOS stores it") {
    touch({"eyes/e\u0301.png"});
    CHECK(read("image,grade\n\u00c9,no\u00a0DR\n") == "e\u0301.png:no DR");
}

TEST_CASE_FIXTURE(Labelled, "an empty column of labels is not taken for no column") {
    touch({"eyes/a1.png"});
    CHECK(read("image,grade\na1,\n") == "a1.png!");
}

TEST_CASE_FIXTURE(Labelled, "grades and a row index are not mistaken for numbered images") {
    touch({"eyes/1.png", "eyes/2.png", "eyes/3.png", "eyes/4.png"});
    CHECK(read(",ID,DR\n0,4,1\n1,3,0\n2,2,1\n3,1,1\n") == "1.png:1 | 2.png:1 | 3.png:0 | 4.png:1");
    CHECK(refuse("left,right,DR\n1,2,no\n3,4,no\n") == contains("several columns name images: \"left\", \"right\""));
}

TEST_CASE_FIXTURE(Labelled, "an id in another folder is not taken for its namesake") {
    touch({"eyes/train/1.png", "eyes/train/2.png", "eyes/test/2.png"});
    CHECK(read("image,grade\n1,0\ntest\\2,3\n") == "test/2.png:3 | train/1.png:0");
    CHECK(refuse("image,grade\ntest/2,0\ntest/1,0\n2,0\n") ==
          contains("line 3: there is no image \"test/1\"\nline 4: \"2\" may be"));
}

TEST_CASE_FIXTURE(Labelled, "labels that differ in case or spacing are one, and blank ones are skipped") {
    touch({"eyes/1.png", "eyes/2.png", "eyes/3.png", "eyes/4.png", "eyes/5.png"});
    CHECK(read("image,grade\n1,No DR\n2, no  dr \n3,\n4,NA\n5,None\n,mild\n") ==
          "1.png:No DR | 2.png:No DR | 3.png! | 4.png! | 5.png:None | no image (line 7):mild!");
}

TEST_CASE_FIXTURE(Labelled, "with a 0/1 column for each class, the label is the column's name") {
    touch({"eyes/a1.png", "eyes/a2.png"});
    CHECK(read("image,normal,dr\na1,1,0\na2,0.0,1.0\n") == "a1.png:normal | a2.png:dr");
    CHECK(read("image,age,N,D\na1,50,TRUE,FALSE\na2,60,,\n", "class_columns = ['n', 'd']") == "a1.png:N | a2.png!");
    const std::string several = "image,risk,dr,amd\na1,0,1,0\na2,1,1,0\n";
    CHECK(refuse(several) == contains("labels.csv:3: this row has several classes, \"risk\", \"dr\""));
    CHECK(read(several, "label_column = 'risk'") == "a1.png:0 | a2.png:1");
    CHECK(refuse("image,dr,amd\na1,0,0\na2,1,0\n") == contains("labels.csv:2: this row has no class"));
}

TEST_CASE_FIXTURE(Labelled, "where there are several readings or none, the candidates are listed") {
    touch({"eyes/a1.png"});
    CHECK(refuse("image,grade,edema\na1,3,2\n") == contains("any of the columns \"grade\", \"edema\""));
    CHECK(refuse("image,grade\na1,3\n", "label_column = 'level'") == contains("its columns are \"image\", \"grade\""));
    CHECK(refuse("image,grade\na1,3\n", "image_column = 'file'") == contains("no column \"file\""));
    CHECK(refuse("image,grade\nb1,3\n") ==
          contains("line 2 has \"b1\", \"3\", and the images have names such as a1.png"));
    CHECK(refuse("image,group\na1,control\n") == contains("no named column is left for the label"));
    CHECK(read("image,group\na1,control\n", "label_column = 'group'") == "a1.png:control");
    CHECK(read("image,grade,edema\na1,3,2\n", "labelled = false") == "a1.png");
    CHECK(read("image\na1\n") == "a1.png");
}

TEST_CASE_FIXTURE(Labelled, "missing images and contradictions are reported together, or skipped") {
    touch({"eyes/a1.png", "eyes/a2.png"});
    const std::string table = "image,grade\na0,4\na1,0\na2,1\na9,0\nA1.png,3\na2,1.0\n";
    CHECK(refuse(table) == contains("line 2: there is no image \"a0\"\nline 5: there is no image \"a9\"\n"
                                    "a1.png has \"0\" in line 3, but \"3\" in line 6\n"));
    CHECK(read(table, "on_error = 'skip'") == "a0 (line 2):4! | a1.png:0! | a2.png:1 | a9 (line 5):0!");
    CHECK(harness::log().find("2 of its rows repeat an image") != std::string::npos);
}

TEST_CASE_FIXTURE(Labelled, "a missing image in the first row is not taken for a heading") {
    touch({"eyes/bob.png"});
    CHECK(refuse("name,class\nann,dr\nbob,dr\n") == contains("no image \"ann\""));
    CHECK(refuse("name,class\nann,amd\nbob,dr\n") == contains("no image \"ann\""));
}

TEST_CASE_FIXTURE(Labelled, "patients and sources come from their columns") {
    touch({"eyes/a1.png", "eyes/a2.png"});
    CHECK(read("image,grade,Patient ID,source\na1,0,17,x\na2,1,17.0,\n", "source = 'y'") ==
          "a1.png:0:17:x | a2.png:1:17:y");
    CHECK(read("image,grade,who,site\na1,0,p,x\n", "group_column = 'who', source_column = 'site'") == "a1.png:0:p:x");
}

TEST_CASE_FIXTURE(Labelled, "filters select rows before their images are looked for") {
    touch({"eyes/a1.png", "eyes/a2.png", "eyes/a3.png"});
    const std::string table = "image,label,split,quality\na1,0,Test,1.0\na2,1,test,2\na3,1,test,0\na4,0,train,0\n";
    CHECK(read(table, "include = {split = 'test', quality = [0, 1]}") == "a1.png:0 | a3.png:1");
    CHECK(read(table, "exclude = {split = 'train', quality = 2}") == "a1.png:0 | a3.png:1");
    CHECK(refuse(table, "include = {split = 'val'}") == contains("leave no row"));
}

TEST_CASE_FIXTURE(Labelled, "bars and spaces may separate the cells, but a name may still hold a space") {
    touch({"eyes/a.png", "eyes/b.png", "eyes/left 1.png"});
    for (const char* table : {"id|label\na|0\nb|2\n", "a.png 0\nb.png 2\n", "id   label \r\na    0 \r\nb    2\r\n"})
        CHECK(read(table) == "a.png:0 | b.png:2");
    CHECK(read("file name\nleft 1.png\n") == "left 1.png");
    CHECK(read("id,label\na,N|D\nb,N|G\n") == "a.png:N|D | b.png:N|G");
}

TEST_CASE_FIXTURE(Labelled, "a code page is taken from `encoding`, and one that is assumed is warned of") {
    touch({"eyes/a.png"});
    // The bytes are those of Python's codecs.
    for (const auto& [encoding, bytes, word] : {std::tuple{"gbk", "\xd5\xfd\xb3\xa3", "正常"},
                                                {"shift_jis", "\x90\xb3\x8f\xed", "正常"},
                                                {"euc-kr", "\xc1\xa4\xbb\xf3", "정상"},
                                                {"cp1251", "\xed\xee\xf0\xec\xe0", "норма"}})
        CHECK(read(fmt::format("id,label\na,{}\n", bytes), fmt::format("encoding = '{}'", encoding)) ==
              fmt::format("a.png:{}", word));
    const std::string warning = (scratch / "labels.csv").string() + " is not UTF-8, and was read as windows-1252";
    CHECK_FALSE(harness::log().c_str() == contains(warning));
    CHECK(read("id,label\na,s\xe9v\xe8re\n") == "a.png:sévère");
    CHECK(harness::log().c_str() == contains(warning + ", which may garble it: a,sévère"));

    CHECK(refuse("id,label\na,s\xe9v\xe8re\n", "encoding = 'utf-8'") == contains("is not utf-8"));
    CHECK(refuse("id,label\na,0\n", "encoding = 'runes'") == contains("there is no encoding \"runes\""));
}

TEST_CASE_FIXTURE(Labelled, "a filter's value that no row has is warned of") {
    touch({"eyes/a.png", "eyes/b.png"});
    CHECK(read("id,label,quality\na,0,good\nb,1,poor\n", "exclude.quality = ['Poor', 'ungradeable']") == "a.png:0");
    CHECK(harness::log().c_str() == contains("`exclude` names \"ungradeable\", which no row of"));
}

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

TEST_CASE_FIXTURE(Labelled, "a code page is taken from `encoding`, and is needed only for the cells that are used") {
    touch({"eyes/a.png"});
    // The bytes are those of Python's codecs.
    for (const auto& [encoding, bytes, word] : {std::tuple{"gbk", "\xd5\xfd\xb3\xa3", "正常"},
                                                {"shift_jis", "\x90\xb3\x8f\xed", "正常"},
                                                {"euc-kr", "\xc1\xa4\xbb\xf3", "정상"},
                                                {"cp1251", "\xed\xee\xf0\xec\xe0", "норма"}})
        CHECK(read(fmt::format("id,label\na,{}\n", bytes), fmt::format("encoding = '{}'", encoding)) ==
              fmt::format("a.png:{}", word));
    const std::string advice = "name its code page in [data], as in encoding = ";
    CHECK(refuse("id,label\na,s\xe9v\xe8re\n") == contains("labels.csv:2: the text of"));
    CHECK(refuse("id,label,patient\na,0,Ren\xe9\n") == contains(advice));
    CHECK(refuse("id,label,site\na,0,K\xf6ln\n", "strata = 'site'") == contains(advice));
    CHECK(refuse("id,label,site\na,0,K\xf6ln\n", "exclude.site = 'Köln'") == contains(advice));
    CHECK(refuse("id,sain,l\xe9ger\na,0,1\n") == contains(advice));
    CHECK(refuse("id,qualit\xe9\na,0\n", "label_column = 'qualité'") == contains(advice));
    CHECK(refuse("id,label\n\xe9,0\n") == contains(advice));

    CHECK(read("R\xe9sultats\nid,label,\xe2ge,note\na,2,61,tr\xe8s flou\n") == "a.png:2");
    CHECK(read("id,label,site\na,0,Bonn\nb,l\xe9ger,K\xf6ln\n", "include.site = 'Bonn'") == "a.png:0");
    CHECK(read("id,label\na,s\xe9v\xe8re\n", "listing_format = 1") == "a.png:sévère");
    CHECK(refuse("id,label\na,\xc1\n", "encoding = 'euc-kr'") == contains("is not euc-kr"));
    CHECK(refuse("id,label\na,0\n", "encoding = 'runes'") == contains("there is no encoding \"runes\""));
}

TEST_CASE_FIXTURE(Labelled, "a filter's misspelt value is refused, and one that is merely absent is not") {
    touch({"eyes/a.png", "eyes/b.png", "eyes/c.png"});
    const std::string table = "id,label,quality,site\na,0,good,site A\nb,1,usable,site B\nc,1,gradable,north 1\n";
    CHECK(refuse(table, "include.quality = ['good', 'usabel']") == contains("did you mean \"usable\"?"));
    CHECK(refuse(table, "exclude.quality = 'god'") == contains("did you mean \"good\"?"));
    CHECK(refuse(table, "include.site = ['site A', 'site_B']") == contains("did you mean \"site B\"?"));

    CHECK(read(table, "include.site = ['site A', 'site C', 'north 2']") == "a.png:0");
    CHECK(read(table, "include.quality = ['usable', 'useable']") == "b.png:1");
    CHECK(read(table, "include.quality = ['good', 'useable'], exclude.quality = 'usable'") == "a.png:0");
    CHECK(read(table, "exclude.quality = ['Good', 'ungradable']") == "b.png:1 | c.png:1");
    CHECK(harness::log().c_str() == contains("`exclude` names \"ungradable\", which no row of"));
}

TEST_CASE_FIXTURE(Labelled, "numbers that match files by chance do not stand in for a column of names") {
    touch({"eyes/0.png", "eyes/1.png", "eyes/2.png"});
    const std::string paths = ",path,label\n0,/x/y/2.png,a\n1,/x/y/0.png,b\n2,/x/y/1.png,c\n";
    CHECK(refuse(paths) == contains("set image_column = \"path\" and image_name = \"{name}\""));
    CHECK(read(paths, "image_column = 'path', image_name = '{name}'") == "0.png:b | 1.png:c | 2.png:a");
    CHECK(refuse("path,label\nD:\\y\\2.png,a\n") == contains("the paths in \"path\" lead to another folder"));
    CHECK(refuse("No,name,label\n0,k.jpg,a\n1,m.jpg,b\n") == contains("the column \"name\" does not"));
    CHECK(refuse(",id,label\n0,k7,a\n1,m3,a\n2,n4,b\n") == contains("the column \"id\" does not"));
    CHECK(refuse("patient,photo,label\n0,k7,a\n1,m3,a\n2,n4,b\n") == contains("the column \"photo\" does not"));

    CHECK(read("id,path,label\n2,/x/2.png,a\n0,/x/0.png,b\n") == "0.png:b | 2.png:a");
    CHECK(read("image,original,label\n2,k.jpg,a\n0,m.jpg,b\n") == "0.png:b | 2.png:a");
    CHECK(read(",label\n0,a\n1,b\n2,c\n") == "0.png:a | 1.png:b | 2.png:c");
}

TEST_CASE_FIXTURE(Labelled, "a column is taken for the patient by its name only if its values can be patients") {
    const auto table = [&](const std::string& column, const Lines& values) {
        std::string text = "image,label," + column + '\n';
        for (std::size_t i = 0; i < 18; ++i) {
            touch({fmt::format("eyes/e{:02}.png", i)});
            text += fmt::format("e{:02},0,{}\n", i, values[i % values.size()]);
        }
        return text;
    };
    const auto first = [&](const std::string& text, const std::string& keys = {}) {
        return open(keys_for(text, keys)).list().at(0).group;
    };
    const std::string arms = table("Group", {"1", "2", "3"});
    CHECK(refuse(arms) == contains("set group_column = \"Group\""));
    CHECK(refuse(table("patient", {"yes", "no"})) == contains("may not name patients"));
    CHECK(first(arms, "group_column = ''").empty());
    CHECK(first(arms, "strata = 'group'").empty());
    CHECK(first(arms, "group_column = 'group'") == "1");
    CHECK(first(arms, "listing_format = 1") == "1");
    CHECK(first(table("group", {"a", "b", "c", "d", "e", "f", "g", "h", "i"})) == "a");
    CHECK(first(table("patient_id", {"17"})) == "17");
}

// CSV in every dialect and encoding, workbooks, headers and numbers.
#include "fuzz.hpp"
#include "io/tables/read.hpp"

void parse(std::string_view bytes) {
    const fovea::tables::Table table = fovea::tables::read(as_file(bytes), {"score"});
    table.numbers(table.column("score"));
}

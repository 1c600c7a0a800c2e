#include "kernel/tools/console.hpp"
#include "tests/harness/harness.hpp"

#include <numeric>
#include <sstream>
#include <thread>

using namespace fovea;

TEST_CASE("parallel_for visits each index once, also nested and from two threads") {
    const auto sum_below = [](std::size_t count) {
        std::atomic<std::size_t> sum = 0;
        harness::host().parallel_for(
            count, [&](std::size_t i) { harness::host().parallel_for(i, [&](std::size_t) { ++sum; }); });
        return sum.load();
    };
    std::size_t other = 0;
    std::thread thread([&] { other = sum_below(300); });
    for (std::size_t count = 1; count < 100; ++count) CHECK(sum_below(count) == count * (count - 1) / 2);
    thread.join();
    CHECK(other == 44850);
}

TEST_CASE("parallel_for rethrows what its body throws") {
    const auto body = [](std::size_t i) {
        if (i == 17) throw InputError("seventeen");
    };
    CHECK(harness::refusal([&] { harness::host().parallel_for(100, body); }) == "seventeen");
}

TEST_CASE("the console indents further lines, drops repeats and control characters, and can be quiet") {
    std::ostringstream stream;
    kernel::Console console(stream, false, true);
    console.note("hidden");
    console.warn("what\nwhat to do");
    console.warn("what\nwhat to do");
    console.error("a\x1b[2Jb");
    CHECK(stream.str() == "warning: what\n         what to do\nerror: a?[2Jb\n");
}

TEST_CASE("for a parent program, each message is a line of JSON") {
    std::ostringstream stream;
    kernel::Console console(stream, false, false);
    console.use_json();
    console.warn("what\nwhat to do");
    CHECK(stream.str() == R"({"level":"warning","text":"what\nwhat to do"})"
                          "\n");
}

TEST_CASE("progress on a terminal is a bar with the rate and the time left") {
    std::ostringstream stream;
    kernel::Console console(stream, true, false);
    console.progress("images", 0, 4, "");
    std::this_thread::sleep_for(std::chrono::milliseconds(110));
    console.progress("images", 1, 4, "");
    const doctest::String shown = stream.str().c_str();
    CHECK(shown == harness::contains("█████░░░░░░░░░░░░░░░ 1/4 images, "));
    CHECK(shown == harness::contains(" left"));
    CHECK(kernel::duration_text(185) == "3 min 5 s");
}

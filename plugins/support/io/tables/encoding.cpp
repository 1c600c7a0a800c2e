#include "io/tables/encoding.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <utility>

namespace fovea::tables {

std::string default_encoding(std::string_view bytes) {
    const auto size = static_cast<std::int32_t>(bytes.size());
    const char* const start = bytes.data();
    UErrorCode status = U_ZERO_ERROR;
    const char* marked = ucnv_detectUnicodeSignature(start, size, nullptr, &status);
    if (marked != nullptr) return marked;
    // Release 0.1 read these without a key, and its configs must keep working.
    if (size > 1 && (bytes[0] == 0) != (bytes[1] == 0)) return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
    u_strFromUTF8(nullptr, 0, nullptr, start, size, &status);
    return std::string(status == U_INVALID_CHAR_FOUND ? assumed_code_page : "UTF-8");
}

std::string to_utf8(std::string_view bytes, const std::string& encoding, const std::string& origin) {
    if (!std::in_range<std::int32_t>(bytes.size()))
        throw InputError(fmt::format("{} is over the limit of 2 GB\nsplit it into several tables", origin));
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
    if (U_FAILURE(status) != 0)
        throw InputError(
            fmt::format("there is no encoding \"{}\"\nuse a name such as gbk, shift_jis, euc-kr or cp1251", encoding));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    const icu::UnicodeString text(bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(), status);
    if (U_FAILURE(status) != 0)
        throw InputError(fmt::format("{}: its text is damaged, or is not {}\nsave it again as CSV UTF-8, or correct "
                                     "`encoding`",
                                     origin, encoding));
    std::string utf8;
    return text.tempSubString(text.charAt(0) == u'\ufeff' ? 1 : 0).toUTF8String(utf8);
}

} // namespace fovea::tables

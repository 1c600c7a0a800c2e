#include "io/tables/encoding.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <utility>

namespace fovea::tables {

std::string default_encoding(std::string_view bytes) {
    UErrorCode status = U_ZERO_ERROR;
    const char* const start = bytes.data();
    const char* marked = ucnv_detectUnicodeSignature(start, static_cast<std::int32_t>(bytes.size()), nullptr, &status);
    return marked == nullptr ? "UTF-8" : marked;
}

std::string to_utf8(std::string_view bytes, const std::string& encoding, const std::string& origin,
                    BadBytes bad_bytes) {
    if (!std::in_range<std::int32_t>(bytes.size()))
        throw InputError(fmt::format("{} is over the limit of 2 GB\nsplit it into several tables", origin));
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
    if (U_FAILURE(status) != 0)
        throw InputError(
            fmt::format("there is no encoding \"{}\"\nuse a name such as gbk, shift_jis, euc-kr or cp1251", encoding));
    if (bad_bytes == BadBytes::refuse)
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

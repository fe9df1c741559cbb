#ifndef GW_TOOL_UTF8_H
#define GW_TOOL_UTF8_H

#include <stddef.h>
#include <stdint.h>

/* The bytes in the character at `text`, which is before `end`; 0 if it is not valid UTF-8. */
static inline size_t utf8_length(const char *text, const char *end)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    uint32_t code = (unsigned char)*text;
    if (code < 0x80)
        return 1;
    size_t length = code >= 0xf0 ? 4 : code >= 0xe0 ? 3 : 2;
    if (code < 0xc0 || code >= 0xf8 || (size_t)(end - text) < length)
        return 0;
    code &= 0xffU >> (length + 1);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code >= least[length] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? length : 0;
}

/* Write a character, and return the end of it. */
static inline char *utf8_write(char *out, uint32_t code)
{
    static const unsigned char marks[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(marks[more] | code >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return out;
}

#endif

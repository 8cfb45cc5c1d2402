#include "validators/formats/python/private.h"

#include <string.h>
#include <unistr.h>

#include "validators/base/ascii.h"
#include "validators/base/text.h"

/* Syntax depends only on where an encoding's characters end. In SHIFT_JIS and TWO_BYTES a second
 * byte may look like a backslash. iconv would do more, but a static program cannot load it. */
enum family { UTF_8, ASCII, LATIN_1, SHIFT_JIS, TWO_BYTES, OTHER, UNKNOWN };

enum { MAX_NAME = 40, FIRST_STAND_IN = 0x100 /* the first of 128 letters in a row */ };

/* Python's names for the encodings that extend ASCII, without their punctuation. */
/* clang-format off */
static const char *const names[UNKNOWN] = {
    [UTF_8] =
        " cp65001 u8 utf utf8 utf8sig utf8ucs2 utf8ucs4 ",
    [ASCII] =
        " 646 ansix341968 ansix341986 ascii cp367 csascii ibm367 iso646irv1991 iso646us isoir6 "
        "us usascii ",
    [LATIN_1] =
        " 8859 cp819 csisolatin1 ibm819 iso8859 iso88591 iso885911987 isoir100 isolatin1 l1 "
        "latin latin1 ",
    [SHIFT_JIS] =
        " 932 cp932 csshiftjis ms932 mskanji shiftjis shiftjis2004 shiftjisx0213 sjis sjis2004 "
        "sjisx0213 windows31j xmacjapanese ",
    [TWO_BYTES] =
        " 936 949 950 big5 big5hkscs big5tw cp1361 cp936 cp949 cp950 csbig5 gb18030 gb180302000 "
        "gbk hkscs johab ms1361 ms936 ms949 ms950 uhc xmactradchinese ",
    [OTHER] =
        " 1125 1250 1251 1252 1253 1254 1255 1256 1257 1258 437 775 850 852 855 857 858 860 861 "
        "862 863 864 865 866 869 874 arabic asmo708 charmap chinese cp1006 cp1051 cp1125 cp1250 "
        "cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp154 cp437 cp720 cp737 cp775 "
        "cp850 cp852 cp855 cp856 cp857 cp858 cp860 cp861 cp862 cp863 cp864 cp865 cp866 cp866u "
        "cp869 cp874 cpgr cpis cseuckr csibm855 csibm857 csibm858 csibm860 csibm861 csibm863 "
        "csibm864 csibm865 csibm866 csibm869 csiso2022jp csiso2022kr csiso58gb231280 "
        "csisolatin2 csisolatin3 csisolatin4 csisolatin5 csisolatin6 csisolatinarabic "
        "csisolatincyrillic csisolatingreek csisolatinhebrew cskoi8r cspc775baltic "
        "cspc850multilingual cspc862latinhebrew cspc8codepage437 cspcp852 csptcp154 cyrillic "
        "cyrillicasian ecma114 ecma118 elot928 euccn eucgb2312cn eucjis2004 eucjisx0213 eucjp "
        "euckr gb2312 gb23121980 gb231280 greek greek8 hebrew hproman8 hz hzgb hzgb2312 ibm1051 "
        "ibm1125 ibm437 ibm775 ibm850 ibm852 ibm855 ibm857 ibm858 ibm860 ibm861 ibm862 ibm863 "
        "ibm864 ibm865 ibm866 ibm869 idna iso2022jp iso2022jp1 iso2022jp2 iso2022jp2004 "
        "iso2022jp3 iso2022jpext iso2022kr iso885910 iso8859101992 iso885911 iso8859112001 "
        "iso885913 iso885914 iso8859141998 iso885915 iso885916 iso8859162001 iso88592 "
        "iso885921987 iso88593 iso885931988 iso88594 iso885941988 iso88595 iso885951988 "
        "iso88596 iso885961987 iso88597 iso885971987 iso88598 iso885981988 iso88598e iso88598i "
        "iso88599 iso885991989 isoceltic isoir101 isoir109 isoir110 isoir126 isoir127 isoir138 "
        "isoir144 isoir148 isoir157 isoir166 isoir199 isoir226 isoir58 jisx0213 koi8r koi8t "
        "koi8u korean ksc5601 ksc56011987 ksx1001 kz1048 l10 l2 l3 l4 l5 l6 l7 l8 l9 latin10 "
        "latin2 latin3 latin4 latin5 latin6 latin7 latin8 latin9 macarabic maccenteuro "
        "maccentraleurope maccroatian maccyrillic macfarsi macgreek maciceland macintosh "
        "maclatin2 macroman macromanian macturkish ms874 palmos pt154 ptcp154 r8 "
        "rawunicodeescape rk1048 roman8 ruscii strk10482002 thai tis620 tis6200 tis62025290 "
        "tis62025291 u7 ujis unicode11utf7 unicodeescape utf7 windows1250 windows1251 "
        "windows1252 windows1253 windows1254 windows1255 windows1256 windows1257 windows1258 "
        "windows874 xmackorean xmacsimpchinese ",
};
/* clang-format on */

struct declaration {
    const char *name; /* NULL if there is none */
    size_t length;
};

static struct declaration declaration_in(const char *at, const char *end)
{
    static const char name_bytes[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";

    for (; end - at > 6; at++) {
        if (memcmp(at, "coding", 6) != 0 || (at[6] != ':' && at[6] != '='))
            continue;
        const char *name = at + 7 + strspn(at + 7, " \t");
        size_t length = strspn(name, name_bytes);
        if (length > 0)
            return (struct declaration){ name, length };
    }
    return (struct declaration){ 0 };
}

/* PEP 263 gives the form. */
static struct declaration find_declaration(const char *at)
{
    struct declaration found = { 0 };

    for (int line = 1; line <= 2 && !found.name; line++) {
        at += strspn(at, " \t\f");
        const char *end = at + strcspn(at, "\r\n");
        if (at < end && *at != '#')
            break;
        found = declaration_in(at, end);
        at = end + (*end == '\r');
        at += *at == '\n';
    }
    return found;
}

/* Python knows some names with any ending, such as Emacs's utf-8-unix. */
static bool has_stem(const char *name, const char *stem)
{
    return kg_text_starts_with(name, stem) && strchr("-", name[strlen(stem)]);
}

static enum family family_of(struct declaration declared, bool has_mark)
{
    char name[MAX_NAME + 1] = "", word[MAX_NAME + 3] = " ", *word_end = word + 1;

    for (size_t i = 0; i < declared.length && i < MAX_NAME; i++) {
        name[i] = (char)(declared.name[i] == '_' ? '-' : declared.name[i] | 0x20);
        if (name[i] != '-' && name[i] != '.')
            *word_end++ = name[i];
    }
    *word_end = ' ';
    if (!declared.name || has_stem(name, "utf-8"))
        return UTF_8;
    if (has_mark)
        return UNKNOWN;
    if (has_stem(name, "latin-1") || has_stem(name, "iso-8859-1") || has_stem(name, "iso-latin-1"))
        return LATIN_1;
    enum family family = UTF_8;
    while (family < UNKNOWN && !strstr(names[family], word))
        family++;
    return family;
}

static bool has_second_byte(enum family family, const uint8_t *at)
{
    bool is_katakana = *at >= 0xa0 && *at <= 0xdf;

    return at[1] >= '0' && (family == TWO_BYTES || (family == SHIFT_JIS && !is_katakana));
}

/* Outside Latin-1, a letter stands in for each character that is not ASCII. */
static void convert(enum family family, const char **text, size_t *length, struct kg_arena *arena)
{
    uint8_t *copy = kg_arena_alloc(arena, *length + 1, 2), *out = copy;

    for (const uint8_t *at = (const uint8_t *)*text; *at; at++) {
        bool is_exact = *at < 0x80 || family == LATIN_1;
        out += u8_uctomb(out, is_exact ? *at : FIRST_STAND_IN + *at - 0x80u, 2);
        at += !is_exact && has_second_byte(family, at);
    }
    *text = (const char *)copy;
    *length = (size_t)(out - copy);
}

static enum kg_result fail(const char *text, const char *at, const char *problem,
                           struct kg_error *err)
{
    uint32_t line, column;

    kg_text_locate(text, (size_t)(at - text), &line, &column);
    return kg_error_at(err, line, column, "%s", problem);
}

enum kg_result kg_python_decode(const char **text, size_t *length, struct kg_arena *arena,
                                struct kg_error *err)
{
    bool has_mark = kg_text_starts_with(*text, "\xef\xbb\xbf");

    *text += has_mark ? 3 : 0;
    *length -= has_mark ? 3 : 0;
    const char *nul = memchr(*text, '\0', *length);
    if (nul)
        return fail(*text, nul, "a NUL byte; save the file as UTF-8", err);

    struct declaration declared = find_declaration(*text);
    enum family family = family_of(declared, has_mark);
    if (family == UNKNOWN)
        return fail(*text, declared.name,
                    has_mark ? "after a byte order mark, the encoding must be named utf-8"
                             : "Python cannot read source in this encoding",
                    err);
    if (kg_ascii_only(*text, *length))
        return KG_OK;
    if (family == ASCII)
        return fail(*text, declared.name, "the file is not all ASCII, as this says it is", err);
    if (family == UTF_8)
        return kg_text_require_utf8(*text, *length, err);
    convert(family, text, length, arena);
    return KG_OK;
}

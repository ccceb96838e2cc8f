/* The six parameter sets, each with the shape of its two mixed-radix codes. */
#include "../core/rom.h"
#include "sntrup_prepared.h"
#include "sntrup_ring.h"
#include "sntrup_toom.h"

#if SNTRUP_USES_TOOM
#define TOOM_OF(p) &wattle_sntrup##p##_toom
#else
#define TOOM_OF(p)
#endif

/* clang-format off */
#define LEVEL(count, bound, last_bound, bytes, last_bytes, offset) \
    {UINT32_MAX / (bound), count, bound, last_bound, offset, bytes, last_bytes}

#define CODE(levels, scale) {levels, sizeof(levels) / sizeof(sntrup_level), scale}

#define FORM(name, MACROS, open_key, read_key, p, q, w)                                    \
    const wattle_sntrup_set name WATTLE_FLASH(name) = {                                    \
        WATTLE_KEM_SIZES(MACROS), open_key, read_key, CODE(key##p, 1), CODE(body##p, 3),   \
        WATTLE_SNTRUP##p##_PUBLIC_KEY_BYTES, p, q, w, (UINT32_C(1) << 28) / (q),         \
        (uint16_t)(0 - SNTRUP_INVERSE(q)), TOOM_OF(p)}

#define SET(p, q, w)                                                                                     \
    FORM(wattle_sntrup##p, WATTLE_SNTRUP##p, wattle_sntrup_hash_key, wattle_sntrup_read_coded, p, q, w); \
    FORM(wattle_sntrup##p##_prepared, WATTLE_SNTRUP##p##_PREPARED, wattle_sntrup_open_prepared,          \
         wattle_sntrup_read_prepared, p, q, w)

static const sntrup_level key653[] WATTLE_FLASH(key653) = {
    LEVEL( 653,  4621,  4621, 2, 0,    0), LEVEL( 327,   326,  4621, 1, 0,  652),
    LEVEL( 164,   416,  4621, 1, 1,  815), LEVEL(  82,   676,  7510, 1, 2,  897),
    LEVEL(  41,  1786,    78, 1, 0,  939), LEVEL(  21, 12461,    78, 2, 0,  959),
    LEVEL(  11,  2370,    78, 2, 0,  979), LEVEL(   6,    86,    78, 0, 0,  989),
    LEVEL(   3,  7396,  6708, 2, 0,  989), LEVEL(   2,   835,  6708, 0, 2,  991),
    LEVEL(   2,    86,     1, 0, 1,  993),
};
static const sntrup_level body653[] WATTLE_FLASH(body653) = {
    LEVEL( 653,  1541,  1541, 1, 0,    0), LEVEL( 327,  9277,  1541, 2, 0,  326),
    LEVEL( 164,  1314,  1541, 1, 1,  652), LEVEL(  82,  6745,  7910, 2, 2,  734),
    LEVEL(  41,   695,   815, 1, 0,  816), LEVEL(  21,  1887,   815, 1, 0,  836),
    LEVEL(  11, 13910,   815, 2, 0,  846), LEVEL(   6,  2953,   815, 2, 1,  856),
    LEVEL(   3,   134,  9402, 1, 0,  861), LEVEL(   2,    71,  9402, 0, 1,  862),
    LEVEL(   2,  2608,     1, 0, 2,  863),
};
SET(653, 4621, 288);

static const sntrup_level key761[] WATTLE_FLASH(key761) = {
    LEVEL( 761,  4591,  4591, 2, 0,    0), LEVEL( 381,   322,  4591, 1, 0,  760),
    LEVEL( 191,   406,  4591, 1, 0,  950), LEVEL(  96,   644,  4591, 1, 1, 1045),
    LEVEL(  48,  1621, 11550, 1, 2, 1093), LEVEL(  24, 10265,   286, 2, 1, 1118),
    LEVEL(  12,  1608, 11468, 1, 2, 1141), LEVEL(   6, 10101,   282, 2, 1, 1148),
    LEVEL(   3,  1557, 11127, 1, 0, 1153), LEVEL(   2,  9470, 11127, 0, 2, 1154),
    LEVEL(   2,  1608,     1, 0, 2, 1156),
};
static const sntrup_level body761[] WATTLE_FLASH(body761) = {
    LEVEL( 761,  1531,  1531, 1, 0,    0), LEVEL( 381,  9157,  1531, 2, 0,  380),
    LEVEL( 191,  1280,  1531, 1, 0,  760), LEVEL(  96,  6400,  1531, 2, 2,  855),
    LEVEL(  48,   625,   150, 1, 1,  951), LEVEL(  24,  1526,   367, 1, 1,  975),
    LEVEL(  12,  9097,  2188, 2, 2,  987), LEVEL(   6,  1263,   304, 1, 1,  999),
    LEVEL(   3,  6232,  1500, 2, 0, 1002), LEVEL(   2,   593,  1500, 0, 1, 1004),
    LEVEL(   2,  3475,     1, 0, 2, 1005),
};
SET(761, 4591, 286);

static const sntrup_level key857[] WATTLE_FLASH(key857) = {
    LEVEL( 857,  5167,  5167, 2, 0,    0), LEVEL( 429,   408,  5167, 1, 0,  856),
    LEVEL( 215,   651,  5167, 1, 0, 1070), LEVEL( 108,  1656,  5167, 1, 2, 1177),
    LEVEL(  54, 10713,   131, 2, 1, 1232), LEVEL(  27,  1752,  5483, 1, 0, 1285),
    LEVEL(  14, 11991,  5483, 2, 2, 1298), LEVEL(   7,  2194,  1004, 2, 0, 1312),
    LEVEL(   4,    74,  1004, 0, 1, 1318), LEVEL(   2,  5476,   291, 0, 1, 1319),
    LEVEL(   2,  6225,     1, 0, 2, 1320),
};
static const sntrup_level body857[] WATTLE_FLASH(body857) = {
    LEVEL( 857,  1723,  1723, 1, 0,    0), LEVEL( 429, 11597,  1723, 2, 0,  428),
    LEVEL( 215,  2053,  1723, 2, 0,  856), LEVEL( 108,    65,  1723, 0, 1, 1070),
    LEVEL(  54,  4225,   438, 2, 1, 1071), LEVEL(  27,   273,  7229, 1, 0, 1124),
    LEVEL(  14,   292,  7229, 1, 1, 1137), LEVEL(   7,   334,  8246, 1, 0, 1144),
    LEVEL(   4,   436,  8246, 1, 1, 1147), LEVEL(   2,   743, 14044, 0, 2, 1149),
    LEVEL(   2,   160,     1, 0, 1, 1151),
};
SET(857, 5167, 322);

static const sntrup_level key953[] WATTLE_FLASH(key953) = {
    LEVEL( 953,  6343,  6343, 2, 0,    0), LEVEL( 477,   614,  6343, 1, 0,  952),
    LEVEL( 239,  1473,  6343, 1, 0, 1190), LEVEL( 120,  8476,  6343, 2, 2, 1309),
    LEVEL(  60,  1097,   821, 1, 1, 1429), LEVEL(  30,  4701,  3519, 2, 2, 1459),
    LEVEL(  15,   338,   253, 1, 0, 1489), LEVEL(   8,   447,   253, 1, 1, 1496),
    LEVEL(   4,   781,   442, 1, 1, 1500), LEVEL(   2,  2383,  1349, 0, 1, 1502),
    LEVEL(   2, 12558,     1, 0, 2, 1503),
};
static const sntrup_level body953[] WATTLE_FLASH(body953) = {
    LEVEL( 953,  2115,  2115, 2, 0,    0), LEVEL( 477,    69,  2115, 0, 0,  952),
    LEVEL( 239,  4761,  2115, 2, 0,  952), LEVEL( 120,   346,  2115, 1, 1, 1190),
    LEVEL(  60,   468,  2859, 1, 1, 1250), LEVEL(  30,   856,  5227, 1, 2, 1280),
    LEVEL(  15,  2863,    69, 2, 0, 1296), LEVEL(   8,   126,    69, 0, 0, 1310),
    LEVEL(   4, 15876,  8694, 2, 2, 1310), LEVEL(   2,  3846,  2107, 0, 2, 1314),
    LEVEL(   2,   124,     1, 0, 1, 1316),
};
SET(953, 6343, 396);

static const sntrup_level key1013[] WATTLE_FLASH(key1013) = {
    LEVEL(1013,  7177,  7177, 2, 0,    0), LEVEL( 507,   786,  7177, 1, 0, 1012),
    LEVEL( 254,  2414,  7177, 2, 2, 1265), LEVEL( 127,    89,   265, 0, 0, 1519),
    LEVEL(  64,  7921,   265, 2, 1, 1519), LEVEL(  32,   958,  8200, 1, 2, 1582),
    LEVEL(  16,  3586,   120, 2, 1, 1599), LEVEL(   8,   197,  1681, 1, 1, 1614),
    LEVEL(   4,   152,  1294, 1, 1, 1618), LEVEL(   2,    91,   769, 0, 1, 1620),
    LEVEL(   2,   274,     1, 0, 2, 1621),
};
static const sntrup_level body1013[] WATTLE_FLASH(body1013) = {
    LEVEL(1013,  2393,  2393, 2, 0,    0), LEVEL( 507,    88,  2393, 0, 0, 1012),
    LEVEL( 254,  7744,  2393, 2, 2, 1012), LEVEL( 127,   916,   283, 1, 0, 1266),
    LEVEL(  64,  3278,   283, 2, 1, 1329), LEVEL(  32,   164,  3624, 1, 1, 1392),
    LEVEL(  16,   106,  2322, 0, 1, 1408), LEVEL(   8, 11236,   962, 2, 2, 1409),
    LEVEL(   4,  1927,   165, 1, 1, 1417), LEVEL(   2, 14506,  1243, 0, 2, 1419),
    LEVEL(   2,   276,     1, 0, 2, 1421),
};
SET(1013, 7177, 448);

static const sntrup_level key1277[] WATTLE_FLASH(key1277) = {
    LEVEL(1277,  7879,  7879, 2, 0,    0), LEVEL( 639,   948,  7879, 1, 0, 1276),
    LEVEL( 320,  3511,  7879, 2, 2, 1595), LEVEL( 160,   189,   423, 1, 1, 1915),
    LEVEL(  80,   140,   313, 1, 1, 1995), LEVEL(  40,    77,   172, 0, 0, 2035),
    LEVEL(  20,  5929, 13244, 2, 2, 2035), LEVEL(  10,   537,  1199, 1, 1, 2055),
    LEVEL(   5,  1127,  2516, 1, 0, 2060), LEVEL(   3,  4962,  2516, 2, 0, 2062),
    LEVEL(   2,   376,  2516, 0, 1, 2064), LEVEL(   2,  3696,     1, 0, 2, 2065),
};
static const sntrup_level body1277[] WATTLE_FLASH(body1277) = {
    LEVEL(1277,  2627,  2627, 2, 0,    0), LEVEL( 639,   106,  2627, 0, 0, 1276),
    LEVEL( 320, 11236,  2627, 2, 2, 1276), LEVEL( 160,  1927,   451, 1, 1, 1596),
    LEVEL(  80, 14506,  3395, 2, 2, 1676), LEVEL(  40,  3211,   752, 2, 1, 1756),
    LEVEL(  20,   158,  9433, 1, 1, 1795), LEVEL(  10,    98,  5822, 0, 1, 1805),
    LEVEL(   5,  9604,  2229, 2, 0, 1806), LEVEL(   3,  1408,  2229, 1, 0, 1810),
    LEVEL(   2,  7744,  2229, 0, 2, 1811), LEVEL(   2,   264,     1, 0, 2, 1813),
};
SET(1277, 7879, 492);

/* clang-format on */

size_t wattle_sntrup_size(const wattle_sntrup_set *set, wattle_size what)
{
    return wattle_set_size(set, what);
}

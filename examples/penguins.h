/*
 * Predicts species: Adelie, Chinstrap or Gentoo.
 *
 * penguins_predict() takes a penguins_row and returns the label. It uses no heap
 * and no library. It reads:
 *     island             Biscoe, Dream or Torgersen
 *     bill_length_mm     number
 *     flipper_length_mm  number
 *     sex                female or male
 * PENGUINS_ROW_INIT makes every field missing. A missing number is
 * PENGUINS_MISSING, and fails every comparison, so passes one under !. A category
 * may also be MISSING or UNSEEN, which equal none of the others.
 *
 * Learned by id3gen from 344 rows. Beside each answer: how many of the
 * training rows that end there had that label. Do not edit; regenerate with:
 *     id3gen compile penguins.csv --lang c --numbers float
 */
#ifndef PENGUINS_H
#define PENGUINS_H

#include <float.h>

/* Settings under which the tests below would not be the model's. */
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "A missing number is NaN: build this file without -ffast-math."
#endif
#if defined(FLT_EVAL_METHOD) && (FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2)
#error "Excess precision would move the thresholds: on x86, use -msse2 -mfpmath=sse."
#endif

/* The value of a number that is missing. */
#ifdef __GNUC__
#define PENGUINS_MISSING __builtin_nanf("")
#else
#include <math.h>
#define PENGUINS_MISSING NAN
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Retraining with --from keeps the value of every enumerator. */
typedef enum {
    PENGUINS_LABEL_ADELIE = 0,
    PENGUINS_LABEL_CHINSTRAP = 1,
    PENGUINS_LABEL_GENTOO = 2
} penguins_label;

typedef enum {
    PENGUINS_ISLAND_MISSING = 0,
    PENGUINS_ISLAND_BISCOE = 1,
    PENGUINS_ISLAND_DREAM = 2,
    PENGUINS_ISLAND_TORGERSEN = 3,
    PENGUINS_ISLAND_UNSEEN = 4
} penguins_island;

typedef enum {
    PENGUINS_SEX_MISSING = 0,
    PENGUINS_SEX_FEMALE = 1,
    PENGUINS_SEX_MALE = 2,
    PENGUINS_SEX_UNSEEN = 3
} penguins_sex;

typedef struct {
    penguins_island island;
    float bill_length_mm;
    float flipper_length_mm;
    penguins_sex sex;
} penguins_row;

#define PENGUINS_ROW_INIT { \
    PENGUINS_ISLAND_MISSING, PENGUINS_MISSING, PENGUINS_MISSING, PENGUINS_SEX_MISSING \
}

penguins_label penguins_predict(const penguins_row *row);

/* What follows is inline, so it takes no memory unless it is called. */
#ifdef __GNUC__
#define PENGUINS_HELPER __attribute__((unused)) static inline
#else
#define PENGUINS_HELPER static inline
#endif

PENGUINS_HELPER const char *penguins_label_text(penguins_label value)
{
    if (value == PENGUINS_LABEL_ADELIE) return "Adelie";
    if (value == PENGUINS_LABEL_CHINSTRAP) return "Chinstrap";
    if (value == PENGUINS_LABEL_GENTOO) return "Gentoo";
    return "";
}

/* On AVR, a constant table would otherwise be copied into RAM. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define PENGUINS_FLASH PROGMEM
#define PENGUINS_LOAD(to, from) memcpy_P(&(to), &(from), sizeof(to))
#else
#define PENGUINS_FLASH
#define PENGUINS_LOAD(to, from) ((to) = (from))
#endif

/* The place of a text in a sorted table whose rows start with their texts, or -1.
   Spaces around the text do not count. */
PENGUINS_HELPER long penguins_find(const char *text, const void *table, long rows, long row_size, int any_case)
{
    const char *end;
    long low = 0, high = rows;
    while (*text == ' ') text++;
    for (end = text; *end; end++) {}
    while (end > text && end[-1] == ' ') end--;
    while (low < high) {
        const long middle = (low + high) / 2;
        const unsigned char *known = (const unsigned char *)table + middle * row_size;
        unsigned char wanted, found;
        long at = 0;
        do {
            wanted = text + at < end ? (unsigned char)text[at] : 0;
            if (any_case && wanted >= 'A' && wanted <= 'Z') wanted = (unsigned char)(wanted - 'A' + 'a');
            PENGUINS_LOAD(found, known[at]);
            at++;
        } while (wanted && wanted == found);
        if (wanted == found) return middle;
        if (wanted < found) high = middle;
        else low = middle + 1;
    }
    return -1;
}

PENGUINS_HELPER int penguins_is_gap(const char *text)
{
    static const char gaps[][5] PENGUINS_FLASH = {
        "", "#N/A", "?", "N/A", "NA", "NULL", "NaN", "n/a", "nan", "null"
    };
    return penguins_find(text, gaps, 10, sizeof *gaps, 0) >= 0;
}

PENGUINS_HELPER penguins_island penguins_island_from_text(const char *text)
{
    static const struct { char text[10]; penguins_island value; } known[] PENGUINS_FLASH = {
        {"Biscoe", PENGUINS_ISLAND_BISCOE},
        {"Dream", PENGUINS_ISLAND_DREAM},
        {"Torgersen", PENGUINS_ISLAND_TORGERSEN},
    };
    long place;
    penguins_island value = PENGUINS_ISLAND_UNSEEN;
    if (!text || penguins_is_gap(text)) return PENGUINS_ISLAND_MISSING;
    place = penguins_find(text, known, 3, sizeof *known, 0);
    if (place >= 0) PENGUINS_LOAD(value, known[place].value);
    return value;
}

PENGUINS_HELPER penguins_sex penguins_sex_from_text(const char *text)
{
    static const struct { char text[7]; penguins_sex value; } known[] PENGUINS_FLASH = {
        {"female", PENGUINS_SEX_FEMALE},
        {"male", PENGUINS_SEX_MALE},
    };
    long place;
    penguins_sex value = PENGUINS_SEX_UNSEEN;
    if (!text || penguins_is_gap(text)) return PENGUINS_SEX_MISSING;
    place = penguins_find(text, known, 2, sizeof *known, 0);
    if (place >= 0) PENGUINS_LOAD(value, known[place].value);
    return value;
}

#ifdef __cplusplus
}
#endif

#endif

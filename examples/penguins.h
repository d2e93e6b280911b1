/*
 * Predicts species: Adelie, Chinstrap or Gentoo.
 *
 * penguins_predict() takes a penguins_row and returns the label. It uses no heap
 * and no library. It reads:
 *     island             Biscoe, Dream or Torgersen
 *     bill_length_mm     number
 *     flipper_length_mm  number
 *     sex                female or male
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

typedef enum {
    PENGUINS_LABEL_ADELIE,
    PENGUINS_LABEL_CHINSTRAP,
    PENGUINS_LABEL_GENTOO
} penguins_label;

typedef enum {
    PENGUINS_ISLAND_MISSING,
    PENGUINS_ISLAND_BISCOE,
    PENGUINS_ISLAND_DREAM,
    PENGUINS_ISLAND_TORGERSEN,
    PENGUINS_ISLAND_UNSEEN
} penguins_island;

typedef enum {
    PENGUINS_SEX_MISSING,
    PENGUINS_SEX_FEMALE,
    PENGUINS_SEX_MALE,
    PENGUINS_SEX_UNSEEN
} penguins_sex;

typedef struct {
    penguins_island island;
    float bill_length_mm;
    float flipper_length_mm;
    penguins_sex sex;
} penguins_row;

penguins_label penguins_predict(const penguins_row *row);

/* Conversions to and from text. They are inline, so they take no memory unless called. */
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

/* Spaces around the text do not count. */
PENGUINS_HELPER int penguins_same(const char *text, const char *other)
{
    while (*text == ' ') text++;
    while (*other && *text == *other) text++, other++;
    while (*text == ' ') text++;
    return !*text && !*other;
}

PENGUINS_HELPER int penguins_is_gap(const char *text)
{
    return
        penguins_same(text, "") || penguins_same(text, "?") ||
        penguins_same(text, "NA") || penguins_same(text, "N/A") ||
        penguins_same(text, "n/a") || penguins_same(text, "#N/A") ||
        penguins_same(text, "NULL") || penguins_same(text, "null") ||
        penguins_same(text, "NaN") || penguins_same(text, "nan");
}

PENGUINS_HELPER penguins_island penguins_island_from_text(const char *text)
{
    if (!text || penguins_is_gap(text)) return PENGUINS_ISLAND_MISSING;
    if (penguins_same(text, "Biscoe")) return PENGUINS_ISLAND_BISCOE;
    if (penguins_same(text, "Dream")) return PENGUINS_ISLAND_DREAM;
    if (penguins_same(text, "Torgersen")) return PENGUINS_ISLAND_TORGERSEN;
    return PENGUINS_ISLAND_UNSEEN;
}

PENGUINS_HELPER penguins_sex penguins_sex_from_text(const char *text)
{
    if (!text || penguins_is_gap(text)) return PENGUINS_SEX_MISSING;
    if (penguins_same(text, "female")) return PENGUINS_SEX_FEMALE;
    if (penguins_same(text, "male")) return PENGUINS_SEX_MALE;
    return PENGUINS_SEX_UNSEEN;
}

#ifdef __cplusplus
}
#endif

#endif

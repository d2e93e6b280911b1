/*
 * Predicts approve: no or yes.
 *
 * loan_predict() takes a loan_row and returns the label. It uses no heap and no
 * library. It reads:
 *     has_job     no or yes
 *     owns_house  no or yes
 * LOAN_ROW_INIT makes every field missing. A category may also be MISSING or
 * UNSEEN, which equal none of the others.
 *
 * Learned by id3gen from 15 rows. Beside each answer: how many of the
 * training rows that end there had that label. Do not edit; regenerate with:
 *     id3gen compile loan.csv --lang c
 */
#ifndef LOAN_H
#define LOAN_H

#ifdef __cplusplus
extern "C" {
#endif

/* Retraining with --from keeps the value of every enumerator. */
typedef enum {
    LOAN_LABEL_NO = 0,
    LOAN_LABEL_YES = 1
} loan_label;

typedef enum {
    LOAN_HAS_JOB_MISSING = 0,
    LOAN_HAS_JOB_NO = 1,
    LOAN_HAS_JOB_YES = 2,
    LOAN_HAS_JOB_UNSEEN = 3
} loan_has_job;

typedef enum {
    LOAN_OWNS_HOUSE_MISSING = 0,
    LOAN_OWNS_HOUSE_NO = 1,
    LOAN_OWNS_HOUSE_YES = 2,
    LOAN_OWNS_HOUSE_UNSEEN = 3
} loan_owns_house;

typedef struct {
    loan_has_job has_job;
    loan_owns_house owns_house;
} loan_row;

#define LOAN_ROW_INIT {LOAN_HAS_JOB_MISSING, LOAN_OWNS_HOUSE_MISSING}

loan_label loan_predict(const loan_row *row);

/* What follows is inline, so it takes no memory unless it is called. */
#ifdef __GNUC__
#define LOAN_HELPER __attribute__((unused)) static inline
#else
#define LOAN_HELPER static inline
#endif

LOAN_HELPER const char *loan_label_text(loan_label value)
{
    if (value == LOAN_LABEL_NO) return "no";
    if (value == LOAN_LABEL_YES) return "yes";
    return "";
}

/* On AVR, a constant table would otherwise be copied into RAM. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define LOAN_FLASH PROGMEM
#define LOAN_LOAD(to, from) memcpy_P(&(to), &(from), sizeof(to))
#else
#define LOAN_FLASH
#define LOAN_LOAD(to, from) ((to) = (from))
#endif

/* The place of a text in a sorted table whose rows start with their texts, or -1.
   Spaces around the text do not count. */
LOAN_HELPER long loan_find(const char *text, const void *table, long rows, long row_size, int any_case)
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
            LOAN_LOAD(found, known[at]);
            at++;
        } while (wanted && wanted == found);
        if (wanted == found) return middle;
        if (wanted < found) high = middle;
        else low = middle + 1;
    }
    return -1;
}

LOAN_HELPER int loan_is_gap(const char *text)
{
    static const char gaps[][5] LOAN_FLASH = {
        "", "#N/A", "?", "N/A", "NA", "NULL", "NaN", "n/a", "nan", "null"
    };
    return loan_find(text, gaps, 10, sizeof *gaps, 0) >= 0;
}

/* 1 for a word that means true, 0 for one that means false, and -1 for any other text. */
LOAN_HELPER int loan_truth(const char *text)
{
    static const struct { char text[6]; signed char value; } words[] LOAN_FLASH = {
        {"0", 0}, {"0.0", 0}, {"1", 1}, {"1.0", 1}, {"f", 0},
        {"false", 0}, {"no", 0}, {"t", 1}, {"true", 1}, {"yes", 1},
    };
    const long place = loan_find(text, words, 10, sizeof *words, 1);
    signed char value = -1;
    if (place >= 0) LOAN_LOAD(value, words[place].value);
    return value;
}

LOAN_HELPER loan_has_job loan_has_job_from_text(const char *text)
{
    loan_has_job value = LOAN_HAS_JOB_UNSEEN;
    if (!text || loan_is_gap(text)) return LOAN_HAS_JOB_MISSING;
    if (loan_truth(text) == 0) value = LOAN_HAS_JOB_NO;
    if (loan_truth(text) == 1) value = LOAN_HAS_JOB_YES;
    return value;
}

LOAN_HELPER loan_owns_house loan_owns_house_from_text(const char *text)
{
    loan_owns_house value = LOAN_OWNS_HOUSE_UNSEEN;
    if (!text || loan_is_gap(text)) return LOAN_OWNS_HOUSE_MISSING;
    if (loan_truth(text) == 0) value = LOAN_OWNS_HOUSE_NO;
    if (loan_truth(text) == 1) value = LOAN_OWNS_HOUSE_YES;
    return value;
}

#ifdef __cplusplus
}
#endif

#endif

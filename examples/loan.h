/*
 * Predicts approve: no or yes.
 *
 * loan_predict() takes a loan_row and returns the label. It uses no heap and no
 * library. It reads:
 *     has_job     no or yes
 *     owns_house  no or yes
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

typedef enum {
    LOAN_LABEL_NO,
    LOAN_LABEL_YES
} loan_label;

typedef enum {
    LOAN_HAS_JOB_MISSING,
    LOAN_HAS_JOB_NO,
    LOAN_HAS_JOB_YES,
    LOAN_HAS_JOB_UNSEEN
} loan_has_job;

typedef enum {
    LOAN_OWNS_HOUSE_MISSING,
    LOAN_OWNS_HOUSE_NO,
    LOAN_OWNS_HOUSE_YES,
    LOAN_OWNS_HOUSE_UNSEEN
} loan_owns_house;

typedef struct {
    loan_has_job has_job;
    loan_owns_house owns_house;
} loan_row;

loan_label loan_predict(const loan_row *row);

/* Conversions to and from text. They are inline, so they take no memory unless called. */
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

/* Spaces around the text do not count. */
LOAN_HELPER int loan_same(const char *text, const char *other)
{
    while (*text == ' ') text++;
    while (*other && *text == *other) text++, other++;
    while (*text == ' ') text++;
    return !*text && !*other;
}

LOAN_HELPER int loan_is_gap(const char *text)
{
    return
        loan_same(text, "") || loan_same(text, "?") || loan_same(text, "NA") ||
        loan_same(text, "N/A") || loan_same(text, "n/a") || loan_same(text, "#N/A") ||
        loan_same(text, "NULL") || loan_same(text, "null") || loan_same(text, "NaN") ||
        loan_same(text, "nan");
}

/* Whether the text is a lower-case word, in any letter case. */
LOAN_HELPER int loan_means(const char *text, const char *word)
{
    while (*text == ' ') text++;
    while (*word && (*text == *word || (*word >= 'a' && *text == *word - 32))) text++, word++;
    while (*text == ' ') text++;
    return !*text && !*word;
}

LOAN_HELPER loan_has_job loan_has_job_from_text(const char *text)
{
    if (!text || loan_is_gap(text)) return LOAN_HAS_JOB_MISSING;
    if (loan_means(text, "false") || loan_means(text, "f") || loan_means(text, "no") ||
        loan_means(text, "0") || loan_means(text, "0.0")) return LOAN_HAS_JOB_NO;
    if (loan_means(text, "true") || loan_means(text, "t") || loan_means(text, "yes") ||
        loan_means(text, "1") || loan_means(text, "1.0")) return LOAN_HAS_JOB_YES;
    return LOAN_HAS_JOB_UNSEEN;
}

LOAN_HELPER loan_owns_house loan_owns_house_from_text(const char *text)
{
    if (!text || loan_is_gap(text)) return LOAN_OWNS_HOUSE_MISSING;
    if (loan_means(text, "false") || loan_means(text, "f") || loan_means(text, "no") ||
        loan_means(text, "0") || loan_means(text, "0.0")) return LOAN_OWNS_HOUSE_NO;
    if (loan_means(text, "true") || loan_means(text, "t") || loan_means(text, "yes") ||
        loan_means(text, "1") || loan_means(text, "1.0")) return LOAN_OWNS_HOUSE_YES;
    return LOAN_OWNS_HOUSE_UNSEEN;
}

#ifdef __cplusplus
}
#endif

#endif

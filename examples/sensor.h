/*
 * Predicts state: ok, service or stop.
 *
 * sensor_predict() takes a sensor_row and returns the label. It uses no heap and
 * no library. It reads:
 *     temperature_c  number
 *     vibration_mg   number
 *     current_ma     number
 *     mode           boost, idle or run
 * SENSOR_ROW_INIT makes every field missing. Numbers are whole, from
 * -2,147,483,647 to 2,147,483,647. A missing number is SENSOR_MISSING, and is less
 * than any other, except in a copy named ..._or_max. A category may also be
 * MISSING or UNSEEN, which equal none of the others.
 *
 * Learned by id3gen from 240 rows. Beside each answer: how many of the
 * training rows that end there had that label. Do not edit; regenerate with:
 *     id3gen compile sensor.csv --lang c --numbers int
 */
#ifndef SENSOR_H
#define SENSOR_H

#include <stdint.h>

/* The value of a number that is missing. */
#define SENSOR_MISSING (-2147483647 - 1)

#ifdef __cplusplus
extern "C" {
#endif

/* Retraining with --from keeps the value of every enumerator. */
typedef enum {
    SENSOR_LABEL_OK = 0,
    SENSOR_LABEL_SERVICE = 1,
    SENSOR_LABEL_STOP = 2
} sensor_label;

typedef enum {
    SENSOR_MODE_MISSING = 0,
    SENSOR_MODE_BOOST = 1,
    SENSOR_MODE_IDLE = 2,
    SENSOR_MODE_RUN = 3,
    SENSOR_MODE_UNSEEN = 4
} sensor_mode;

typedef struct {
    int32_t temperature_c;
    int32_t vibration_mg;
    int32_t current_ma;
    sensor_mode mode;
} sensor_row;

#define SENSOR_ROW_INIT { \
    SENSOR_MISSING, SENSOR_MISSING, SENSOR_MISSING, SENSOR_MODE_MISSING \
}

sensor_label sensor_predict(const sensor_row *row);

/* What follows is inline, so it takes no memory unless it is called. */
#ifdef __GNUC__
#define SENSOR_HELPER __attribute__((unused)) static inline
#else
#define SENSOR_HELPER static inline
#endif

SENSOR_HELPER const char *sensor_label_text(sensor_label value)
{
    if (value == SENSOR_LABEL_OK) return "ok";
    if (value == SENSOR_LABEL_SERVICE) return "service";
    if (value == SENSOR_LABEL_STOP) return "stop";
    return "";
}

/* On AVR, a constant table would otherwise be copied into RAM. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define SENSOR_FLASH PROGMEM
#define SENSOR_LOAD(to, from) memcpy_P(&(to), &(from), sizeof(to))
#else
#define SENSOR_FLASH
#define SENSOR_LOAD(to, from) ((to) = (from))
#endif

/* The place of a text in a sorted table whose rows start with their texts, or -1.
   Spaces around the text do not count. */
SENSOR_HELPER long sensor_find(const char *text, const void *table, long rows, long row_size, int any_case)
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
            SENSOR_LOAD(found, known[at]);
            at++;
        } while (wanted && wanted == found);
        if (wanted == found) return middle;
        if (wanted < found) high = middle;
        else low = middle + 1;
    }
    return -1;
}

SENSOR_HELPER int sensor_is_gap(const char *text)
{
    static const char gaps[][5] SENSOR_FLASH = {
        "", "#N/A", "?", "N/A", "NA", "NULL", "NaN", "n/a", "nan", "null"
    };
    return sensor_find(text, gaps, 10, sizeof *gaps, 0) >= 0;
}

SENSOR_HELPER sensor_mode sensor_mode_from_text(const char *text)
{
    static const struct { char text[6]; sensor_mode value; } known[] SENSOR_FLASH = {
        {"boost", SENSOR_MODE_BOOST},
        {"idle", SENSOR_MODE_IDLE},
        {"run", SENSOR_MODE_RUN},
    };
    long place;
    sensor_mode value = SENSOR_MODE_UNSEEN;
    if (!text || sensor_is_gap(text)) return SENSOR_MODE_MISSING;
    place = sensor_find(text, known, 3, sizeof *known, 0);
    if (place >= 0) SENSOR_LOAD(value, known[place].value);
    return value;
}

#ifdef __cplusplus
}
#endif

#endif

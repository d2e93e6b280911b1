/*
 * Predicts state: ok, service or stop.
 *
 * sensor_predict() takes a sensor_row and returns the label. It uses no heap and
 * no library. It reads:
 *     temperature_c  number
 *     vibration_mg   number
 *     current_ma     number
 *     mode           boost, idle or run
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

typedef enum {
    SENSOR_LABEL_OK,
    SENSOR_LABEL_SERVICE,
    SENSOR_LABEL_STOP
} sensor_label;

typedef enum {
    SENSOR_MODE_MISSING,
    SENSOR_MODE_BOOST,
    SENSOR_MODE_IDLE,
    SENSOR_MODE_RUN,
    SENSOR_MODE_UNSEEN
} sensor_mode;

typedef struct {
    int32_t temperature_c;
    int32_t vibration_mg;
    int32_t current_ma;
    sensor_mode mode;
} sensor_row;

sensor_label sensor_predict(const sensor_row *row);

/* Conversions to and from text. They are inline, so they take no memory unless called. */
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

/* Spaces around the text do not count. */
SENSOR_HELPER int sensor_same(const char *text, const char *other)
{
    while (*text == ' ') text++;
    while (*other && *text == *other) text++, other++;
    while (*text == ' ') text++;
    return !*text && !*other;
}

SENSOR_HELPER int sensor_is_gap(const char *text)
{
    return
        sensor_same(text, "") || sensor_same(text, "?") || sensor_same(text, "NA") ||
        sensor_same(text, "N/A") || sensor_same(text, "n/a") ||
        sensor_same(text, "#N/A") || sensor_same(text, "NULL") ||
        sensor_same(text, "null") || sensor_same(text, "NaN") ||
        sensor_same(text, "nan");
}

SENSOR_HELPER sensor_mode sensor_mode_from_text(const char *text)
{
    if (!text || sensor_is_gap(text)) return SENSOR_MODE_MISSING;
    if (sensor_same(text, "boost")) return SENSOR_MODE_BOOST;
    if (sensor_same(text, "idle")) return SENSOR_MODE_IDLE;
    if (sensor_same(text, "run")) return SENSOR_MODE_RUN;
    return SENSOR_MODE_UNSEEN;
}

#ifdef __cplusplus
}
#endif

#endif

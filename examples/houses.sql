-- Predicts price: a number.
--
-- For DuckDB. Gives the table's columns, then prediction. It reads:
--     area_m2     number
--     bedrooms    number
--     district    centre, harbour, north or outskirts
--     year_built  number
--     garden      no or yes
-- NULL and empty text are missing, and so is a number that is NaN. A missing value
-- passes only a test that has IS NULL or IS NOT TRUE. An unseen category equals
-- none of those named. Categories must be spelled as in training. Numbers and
-- dates need their own types. Junk raises an error.
--
-- Learned by id3gen from 500 rows. Beside each answer: how many of the
-- training rows end there, and their root mean squared error. Do not edit;
-- regenerate with:
--     id3gen compile houses.csv --lang sql --dialect duckdb
SELECT
    t.*,
    CASE
        WHEN t."district"::TEXT COLLATE "C" IN ('centre', 'harbour') THEN CASE
            WHEN CAST(t."garden" AS TEXT) COLLATE "C" IN ('yes', 'true', '1', '1.0') THEN CASE
                WHEN NULLIF(t."bedrooms"::DOUBLE, 'NaN') > 4 THEN 610000e0  -- 7 rows, typically within 250,000
                WHEN NULLIF(t."area_m2"::DOUBLE, 'NaN') > 76 THEN 425000e0  -- 17 rows, typically within 83,000
                ELSE 291000e0  -- 22 rows, typically within 65,000
            END
            WHEN NULLIF(t."area_m2"::DOUBLE, 'NaN') > 133 THEN 567000e0  -- 14 rows, typically within 110,000
            WHEN NULLIF(t."area_m2"::DOUBLE, 'NaN') > 107 THEN 442000e0  -- 18 rows, typically within 79,000
            WHEN t."area_m2"::DOUBLE <= 67 THEN 254000e0  -- 26 rows, typically within 50,000
            WHEN NULLIF(t."area_m2"::DOUBLE, 'NaN') > 86 THEN 374000e0  -- 26 rows, typically within 48,000
            ELSE 330000e0  -- 29 rows, typically within 63,000
        END
        WHEN NULLIF(t."area_m2"::DOUBLE, 'NaN') IS NULL OR t."area_m2"::DOUBLE <= 102 THEN CASE
            WHEN t."area_m2"::DOUBLE <= 52 THEN 149000e0  -- 25 rows, typically within 33,000
            WHEN t."area_m2"::DOUBLE <= 73 THEN 174000e0  -- 86 rows, typically within 36,000
            WHEN t."district" IS NULL OR t."district"::TEXT COLLATE "C" <> 'north' THEN 220000e0
                -- 65 rows, typically within 43,000
            WHEN NULLIF(t."year_built"::DOUBLE, 'NaN') > 1995 THEN 274000e0  -- 9 rows, typically within 53,000
            ELSE 235000e0  -- 53 rows, typically within 48,000
        END
        WHEN t."district"::TEXT COLLATE "C" = 'north' THEN CASE
            WHEN t."area_m2"::DOUBLE <= 137 THEN 315000e0  -- 36 rows, typically within 64,000
            ELSE 371000e0  -- 13 rows, typically within 87,000
        END
        WHEN t."area_m2"::DOUBLE <= 170 THEN 298000e0  -- 50 rows, typically within 66,000
        ELSE 429000e0  -- 4 rows, typically within 59,000
    END AS "prediction"
FROM "houses" AS t

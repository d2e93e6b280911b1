-- Predicts species: Adelie, Chinstrap or Gentoo.
--
-- For PostgreSQL. Gives the table's columns, then prediction. Reads these, typed
-- or as text. NULL, NaN and empty text are missing.
--     island             Biscoe, Dream or Torgersen
--     bill_length_mm     number
--     flipper_length_mm  number
--
-- Learned by id3gen from 344 rows. Beside each answer: how many of the
-- training rows that end there had that label. Do not edit; regenerate with:
--     id3gen compile penguins.csv --lang sql --dialect postgres
SELECT
    t.*,
    CASE
        WHEN clean."bill_length_mm" <= 42.35 THEN CASE
            WHEN clean."flipper_length_mm" > 209 THEN 'Gentoo'  -- 3 of 3 rows
            ELSE 'Adelie'  -- 139 of 140 rows
        END
        WHEN clean."island" IN ('Dream', 'Torgersen') THEN CASE
            WHEN clean."island" = 'Torgersen' THEN 'Adelie'  -- 8 of 8 rows
            ELSE 'Chinstrap'  -- 67 of 69 rows
        END
        WHEN clean."flipper_length_mm" <= 200 THEN 'Adelie'  -- 3 of 3 rows
        ELSE 'Gentoo'  -- 121 of 121 rows
    END AS "prediction"
FROM "penguins" AS t
-- Each input is cleaned once.
CROSS JOIN LATERAL (SELECT
    TRIM(CAST(t."island" AS TEXT)) COLLATE "C" AS "island",
    CASE
        WHEN pg_typeof(t."bill_length_mm") = ANY ('{int2,int4,int8,float4,float8,numeric}'::regtype[])
            THEN NULLIF(t."bill_length_mm"::float8, 'NaN')
        WHEN LOWER(TRIM(CAST(t."bill_length_mm" AS TEXT)))
            NOT IN ('', '?', 'na', 'n/a', '#n/a', 'null', 'nan', '-nan')
            THEN t."bill_length_mm"::float8
    END AS "bill_length_mm",
    CASE
        WHEN pg_typeof(t."flipper_length_mm") = ANY ('{int2,int4,int8,float4,float8,numeric}'::regtype[])
            THEN NULLIF(t."flipper_length_mm"::float8, 'NaN')
        WHEN LOWER(TRIM(CAST(t."flipper_length_mm" AS TEXT)))
            NOT IN ('', '?', 'na', 'n/a', '#n/a', 'null', 'nan', '-nan')
            THEN t."flipper_length_mm"::float8
    END AS "flipper_length_mm"
OFFSET 0) AS clean

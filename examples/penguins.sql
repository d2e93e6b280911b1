-- Predicts species: Adelie, Chinstrap or Gentoo.
--
-- For PostgreSQL. Gives the table's columns, then prediction. Reads these, typed
-- or as text. NULL, NaN and empty text are missing.
--     island             Biscoe, Dream or Torgersen
--     bill_length_mm     number
--     flipper_length_mm  number
--     sex                female or male
--
-- Learned by id3gen from 344 rows. Beside each answer: how many of the
-- training rows that end there had that label. Do not edit; regenerate with:
--     id3gen compile penguins.csv --lang sql --dialect postgres
SELECT
    t.*,
    CASE
        WHEN clean."island" = 'Biscoe' THEN CASE
            WHEN clean."flipper_length_mm" <= 205 THEN 'Adelie'  -- 44 of 45 rows
            ELSE 'Gentoo'  -- 123 of 123 rows
        END
        WHEN clean."island" = 'Torgersen' THEN 'Adelie'  -- 52 of 52 rows
        WHEN clean."bill_length_mm" <= 42.35 THEN 'Adelie'  -- 54 of 55 rows
        WHEN clean."sex" = 'female' THEN 'Chinstrap'  -- 33 of 33 rows
        WHEN clean."bill_length_mm" <= 46 THEN 'Adelie'  -- 2 of 2 rows
        ELSE 'Chinstrap'  -- 34 of 34 rows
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
    END AS "flipper_length_mm",
    TRIM(CAST(t."sex" AS TEXT)) COLLATE "C" AS "sex"
OFFSET 0) AS clean

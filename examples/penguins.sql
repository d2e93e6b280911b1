-- Predicts species: Adelie, Chinstrap or Gentoo.
--
-- For PostgreSQL. Gives the table's columns, then prediction. It reads:
--     island             Biscoe, Dream or Torgersen
--     bill_length_mm     number; may be raw text
--     flipper_length_mm  number; may be raw text
--     sex                female or male; NA is missing
-- NULL and empty text are missing, and so is a number that is NaN. In raw text, so
-- are ?, NA, N/A, n/a, #N/A, NULL, null, NaN and nan. A missing value passes only
-- a test that has IS NULL or IS NOT TRUE. An unseen category equals none of those
-- named. Categories must be spelled as in training. Junk raises an error.
--
-- Learned by id3gen from 344 rows. Beside each answer: how many of the
-- training rows that end there had that label. Do not edit; regenerate with:
--     id3gen compile penguins.csv --lang sql --dialect postgres
SELECT
    t.*,
    CASE
        WHEN t."island"::text COLLATE "C" = 'Biscoe' THEN CASE
            WHEN (CASE WHEN UPPER(CAST(t."flipper_length_mm" AS TEXT))
                NOT IN ('', '?', 'NA', 'N/A', '#N/A', 'NULL', 'NAN', '-NAN')
                THEN t."flipper_length_mm"::float8 END) <= 205 THEN 'Adelie'  -- missing fails; 44 of 45 rows
            ELSE 'Gentoo'  -- 123 of 123 rows
        END
        WHEN t."island"::text COLLATE "C" = 'Torgersen' THEN 'Adelie'  -- 52 of 52 rows
        WHEN (CASE WHEN UPPER(CAST(t."bill_length_mm" AS TEXT))
            NOT IN ('', '?', 'NA', 'N/A', '#N/A', 'NULL', 'NAN', '-NAN') THEN t."bill_length_mm"::float8 END) <= 42.35
            THEN 'Adelie'  -- missing fails; 54 of 55 rows
        WHEN t."sex"::text COLLATE "C" = 'female' THEN 'Chinstrap'  -- 33 of 33 rows
        WHEN (CASE WHEN UPPER(CAST(t."bill_length_mm" AS TEXT))
            NOT IN ('', '?', 'NA', 'N/A', '#N/A', 'NULL', 'NAN', '-NAN') THEN t."bill_length_mm"::float8 END) <= 46
            THEN 'Adelie'  -- missing fails; 2 of 2 rows
        ELSE 'Chinstrap'  -- 34 of 34 rows
    END AS "prediction"
FROM "penguins" AS t

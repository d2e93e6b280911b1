-- Predicts approve: no or yes.
--
-- For SQLite, DuckDB and PostgreSQL. Gives the table's columns, then prediction.
-- It reads:
--     has_job     no or yes
--     owns_house  no or yes
-- NULL and empty text are missing. A missing value passes only a test that has IS
-- NULL or IS NOT TRUE. An unseen category equals none of those named. Categories
-- must be spelled as in training.
--
-- Learned by id3gen from 15 rows. Beside each answer: how many of the
-- training rows that end there had that label. Do not edit; regenerate with:
--     id3gen compile loan.csv --lang sql
SELECT
    t.*,
    CASE
        WHEN CAST(t."owns_house" AS TEXT) IN ('yes', 'true', '1', '1.0') THEN 'yes'  -- 6 of 6 rows
        WHEN CAST(t."has_job" AS TEXT) IN ('yes', 'true', '1', '1.0') THEN 'yes'  -- 3 of 3 rows
        ELSE 'no'  -- 6 of 6 rows
    END AS "prediction"
FROM "loan" AS t

-- Predicts approve: no or yes.
--
-- For SQLite, DuckDB and PostgreSQL; with --dialect it is shorter and faster.
-- Gives the table's columns, then prediction. Reads these, typed or as text. NULL,
-- NaN and empty text are missing.
--     has_job     no or yes
--     owns_house  no or yes
--
-- Learned by id3gen from 15 rows. Beside each answer: how many of the
-- training rows that end there had that label. Do not edit; regenerate with:
--     id3gen compile loan.csv --lang sql
SELECT
    t.*,
    (
        SELECT CASE
            WHEN clean."owns_house" = 'yes' THEN 'yes'  -- 6 of 6 rows
            WHEN clean."has_job" = 'yes' THEN 'yes'  -- 3 of 3 rows
            ELSE 'no'  -- 6 of 6 rows
        END
        -- Each input is cleaned once.
        FROM (SELECT
            CASE
                WHEN LOWER(cell."has_job") IN ('true', 't', 'yes', '1', '1.0') THEN 'yes'
                WHEN LOWER(cell."has_job") IN ('false', 'f', 'no', '0', '0.0') THEN 'no'
                ELSE cell."has_job"
            END AS "has_job",
            CASE
                WHEN LOWER(cell."owns_house") IN ('true', 't', 'yes', '1', '1.0') THEN 'yes'
                WHEN LOWER(cell."owns_house") IN ('false', 'f', 'no', '0', '0.0') THEN 'no'
                ELSE cell."owns_house"
            END AS "owns_house"
            FROM (SELECT
                TRIM(CAST(t."has_job" AS TEXT), ' ') AS "has_job",
                TRIM(CAST(t."owns_house" AS TEXT), ' ') AS "owns_house"
            ) AS cell
        LIMIT 1) AS clean  -- The limit stops PostgreSQL from copying this into every test.
    ) AS "prediction"
FROM "loan" AS t
ORDER BY ROW_NUMBER() OVER ()  /* Keeps the table's order in DuckDB. */

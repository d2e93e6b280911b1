-- Predicts churn: no or yes. The risk is the estimated probability of the positive
-- class, yes.
--
-- For PostgreSQL. Gives the table's columns, then prediction, risk. It reads:
--     segment        business, home or staff
--     contract       annual, monthly or two-year
--     months         number
--     support_calls  number
--     monthly_fee    number
-- NULL and empty text are missing, and so is a number that is NaN. A missing value
-- passes only a test that has IS NULL or IS NOT TRUE. An unseen category equals
-- none of those named. Categories must be spelled as in training. Numbers and
-- dates need their own types. Junk raises an error.
--
-- The overrides were written by hand, and are tried first.
-- Learned by id3gen from 1,500 rows. Beside each answer: how many of the
-- training rows that end there were positive. Do not edit; regenerate with:
--     id3gen build
WITH answers ("answer", "prediction", "risk") AS (VALUES
    (1, 'no', 0.045162e0),
    (2, 'yes', 0.533265e0),
    (3, 'no', 0.003999e0),
    (4, 'no', 0.025813e0),
    (5, 'yes', 0.506485e0),
    (6, 'yes', 0.33102e0),
    (7, 'no', 0.103179e0)
)
SELECT
    t.*,
    answers."prediction",
    answers."risk"
FROM "customers" AS t
LEFT JOIN answers ON answers."answer" = CASE
    -- Override: Staff are never flagged
    WHEN t."segment"::text COLLATE "C" = 'staff' THEN 1  -- no: 3 of 69 rows positive
    WHEN NULLIF(t."support_calls"::float8, 'NaN') > 3 THEN 2  -- yes: 66 of 115 rows positive
    WHEN t."contract"::text COLLATE "C" IN ('annual', 'two-year') THEN CASE
        WHEN t."segment"::text COLLATE "C" = 'business' THEN 3  -- no: 0 of 118 rows positive
        ELSE 4  -- no: 12 of 464 rows positive
    END
    WHEN t."months"::float8 <= 12 THEN 5  -- yes: 58 of 113 rows positive
    WHEN NULLIF(t."monthly_fee"::float8, 'NaN') > 86.6 THEN 6  -- yes: 57 of 161 rows positive
    ELSE 7  -- no: 46 of 460 rows positive
END

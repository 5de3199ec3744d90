-- A few figures for each key.
-- stateful
-- key: k
SELECT k, COUNT(*) AS n, SUM(v) AS total, MAX(payload) AS greatest_payload
FROM keyed
GROUP BY k

-- The latest row of each id, with all its 200 columns.
-- stateful
-- key: id
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY ts DESC) AS place FROM wide)
WHERE place = 1

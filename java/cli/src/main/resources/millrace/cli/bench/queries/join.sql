-- Each row with a known key meets the row that brought that key.
-- stateful
SELECT later.k, later.v, later.payload, earlier.v AS first_v, earlier.payload AS first_payload
FROM (SELECT * FROM keyed WHERE NOT fresh) AS later
JOIN (SELECT * FROM keyed WHERE fresh) AS earlier ON later.k = earlier.k

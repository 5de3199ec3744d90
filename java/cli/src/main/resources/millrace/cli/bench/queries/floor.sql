-- What the input costs with no query: no row passes, and no source can tell that in advance.
-- set: millrace.skip-unprofitable=false
SELECT event_type FROM events WHERE MOD(event_type, 7) = 5

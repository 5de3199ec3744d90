-- What each visitor did until a pause of two minutes.
-- stateful
SELECT visitor, window_start, window_end, COUNT(*) AS clicks,
       COUNT(DISTINCT category) AS categories, MAX(basket) AS basket,
       COUNT(*) FILTER (WHERE source = 'mail') AS from_mail
FROM TABLE(SESSION(TABLE visits PARTITION BY visitor, DESCRIPTOR(ts), INTERVAL '2' MINUTE))
GROUP BY visitor, window_start, window_end

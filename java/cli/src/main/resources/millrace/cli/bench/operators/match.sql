-- A price that falls for a while and then rises.
-- stateful
SELECT *
FROM bid MATCH_RECOGNIZE (
  PARTITION BY auction
  ORDER BY `dateTime`
  MEASURES top.price AS top_price, LAST(fall.price) AS low_price, rise.price AS new_price
  AFTER MATCH SKIP PAST LAST ROW
  PATTERN (top fall+ rise) WITHIN INTERVAL '5' SECOND
  DEFINE fall AS fall.price < COALESCE(LAST(fall.price, 1), top.price),
         rise AS rise.price > LAST(fall.price)
)

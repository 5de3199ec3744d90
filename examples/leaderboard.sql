-- Top-N and sliding windows. Run it with: ./millrace run examples/leaderboard.sql

CREATE TABLE people (id BIGINT, name STRING, city STRING)
WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = 'data/people.json');

CREATE TABLE bids (
  auction BIGINT,
  bidder BIGINT,
  price BIGINT,
  bid_time TIMESTAMP(3),
  WATERMARK FOR bid_time AS bid_time - INTERVAL '5' SECOND
) WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = 'data/bids.json');

-- The three highest bids so far.
SELECT place, name, auction, price
FROM (
  SELECT p.name, b.auction, b.price, ROW_NUMBER() OVER (ORDER BY b.price DESC) AS place
  FROM bids b JOIN people p ON b.bidder = p.id
)
WHERE place <= 3;

-- Every 30 seconds, the bids of the last minute.
SELECT window_end, COUNT(*) AS bids, SUM(price) AS total, AVG(price) AS average
FROM TABLE(HOP(TABLE bids, DESCRIPTOR(bid_time), INTERVAL '30' SECOND, INTERVAL '1' MINUTE))
GROUP BY window_start, window_end;

-- A small online auction. Run it with: ./millrace run examples/auctions.sql
-- Relative paths start at this file's folder.

CREATE TABLE auctions (id BIGINT, item STRING, category STRING, seller BIGINT)
WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = 'data/auctions.json');

CREATE TABLE bids (
  auction BIGINT,
  bidder BIGINT,
  price BIGINT,
  bid_time TIMESTAMP(3),
  WATERMARK FOR bid_time AS bid_time - INTERVAL '5' SECOND
) WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = 'data/bids.json');

-- The bids of each minute.
SELECT window_start, COUNT(*) AS bids, MIN(price) AS lowest, MAX(price) AS highest
FROM TABLE(TUMBLE(TABLE bids, DESCRIPTOR(bid_time), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end;

-- The price of each book as bids arrive. The result is a changelog: +I adds a row, -U takes one
-- back and +U replaces it.
SELECT a.item, COUNT(*) AS bids, MAX(b.price) AS price
FROM bids b JOIN auctions a ON b.auction = a.id
WHERE a.category = 'books'
GROUP BY a.item;

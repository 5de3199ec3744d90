-- Totals for a sink that repairs the order of their changes.
-- stateful
-- key: auction
-- primary-key: auction
-- set: table.exec.sink.upsert-materialize=FORCE
SELECT auction, COUNT(*) AS bids, MAX(price) AS max_price FROM bid GROUP BY auction

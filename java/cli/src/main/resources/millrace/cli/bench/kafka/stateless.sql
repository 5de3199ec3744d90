-- For latency: one row for each bid, within one task.
SELECT id, auction, CAST(0.908 * price AS DECIMAL(23, 3)) AS price, placed FROM bids

-- Asks whether a job would run natively, without running it: see the last section of the output.
-- Run it with: ./millrace run examples/explain.sql

CREATE TABLE bids (auction BIGINT, bidder BIGINT, price BIGINT)
WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = 'data/bids.json');

CREATE TABLE spending (bidder BIGINT, total BIGINT) WITH ('connector' = 'print');

EXPLAIN INSERT INTO spending SELECT bidder, SUM(price) FROM bids GROUP BY bidder;

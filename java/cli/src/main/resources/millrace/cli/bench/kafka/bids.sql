-- Nexmark's bids, numbered. The row is flat, so that every format can hold it.
CREATE TABLE bids (
  id BIGINT, auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING,
  placed ${time}, extra STRING
) WITH (${connector});

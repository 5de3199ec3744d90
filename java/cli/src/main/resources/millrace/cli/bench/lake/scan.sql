-- Keeps a tenth of the rows, which lie evenly in every page: no statistics let a reader skip any.
SELECT id, auction, bidder, price, channel, url, placed FROM bids WHERE price > 25000000

-- All bids in order.
-- stateful
SELECT auction, bidder, price, `dateTime` FROM bid ORDER BY `dateTime`, price

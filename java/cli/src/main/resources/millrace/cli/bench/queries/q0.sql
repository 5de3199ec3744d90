-- Every bid, unchanged.
SELECT auction, bidder, price, `dateTime`, extra FROM bid

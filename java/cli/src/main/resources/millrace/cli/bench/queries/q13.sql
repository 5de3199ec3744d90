-- Bids with a label looked up in a static table.
SELECT b.auction, b.bidder, b.price, b.`dateTime`, s.label
FROM (SELECT *, PROCTIME() AS arrival FROM bid) b
JOIN side_input FOR SYSTEM_TIME AS OF b.arrival AS s ON MOD(b.auction, 10000) = s.id

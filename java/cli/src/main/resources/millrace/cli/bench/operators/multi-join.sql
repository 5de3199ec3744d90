-- Each bid with two halves of its auction, in one operator.
-- stateful
-- set: table.optimizer.multi-join.enabled=true
SELECT b.auction, b.price, item.itemName, terms.reserve
FROM bid b
JOIN (SELECT id, itemName FROM auction) item ON b.auction = item.id
JOIN (SELECT id, reserve FROM auction) terms ON item.id = terms.id

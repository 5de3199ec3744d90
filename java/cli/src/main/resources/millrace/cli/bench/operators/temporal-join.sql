-- Each bid with its auction as that was at the time.
-- stateful
WITH versions AS (
  SELECT id, reserve, category, `dateTime`
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY `dateTime` DESC) AS age FROM auction)
  WHERE age = 1
)
SELECT b.auction, b.price, a.reserve, a.category
FROM bid b JOIN versions FOR SYSTEM_TIME AS OF b.`dateTime` AS a ON b.auction = a.id

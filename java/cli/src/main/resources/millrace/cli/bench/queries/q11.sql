-- The bids of each bidder's sessions.
-- stateful
SELECT bidder, COUNT(*) AS bids,
       SESSION_START(`dateTime`, INTERVAL '10' SECOND) AS opens,
       SESSION_END(`dateTime`, INTERVAL '10' SECOND) AS closes
FROM bid
GROUP BY bidder, SESSION(`dateTime`, INTERVAL '10' SECOND)

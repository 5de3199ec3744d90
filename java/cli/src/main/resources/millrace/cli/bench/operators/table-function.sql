-- How often each folder occurs in the bids' URLs, by a user's table function.
-- stateful
-- key: folder
SELECT folder, COUNT(*) AS bids
FROM bid, LATERAL TABLE(url_folders(url)) AS t (folder)
GROUP BY folder

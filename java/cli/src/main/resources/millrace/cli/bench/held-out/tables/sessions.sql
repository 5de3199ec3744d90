CREATE TABLE clicks (
  visitor BIGINT, url STRING, agent STRING, properties STRING, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '4' SECOND
) WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '${clicks}');

CREATE VIEW visits AS
SELECT visitor, ts, REGEXP_EXTRACT(url, '/products/([a-z]+)/\d+', 1) AS category,
       JSON_VALUE(properties, '$.campaign.source') AS source,
       JSON_VALUE(properties, '$.basket' RETURNING INTEGER) AS basket
FROM clicks WHERE NOT REGEXP(agent, '[Bb]ot|[Ss]pider');

CREATE TABLE wide (
  id BIGINT, ts TIMESTAMP(3), ${attributes},
  WATERMARK FOR ts AS ts - INTERVAL '4' SECOND
) WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '${wide}');

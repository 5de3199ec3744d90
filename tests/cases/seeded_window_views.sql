-- Window aggregates whose views are merged, with kernels and in the JVM.
CREATE TABLE e (k INT, small TINYINT, v BIGINT, d DOUBLE, wide DECIMAL(30, 3), name STRING, fine TIMESTAMP(9), paid BOOLEAN,
  ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '0.3' SECOND)
WITH ('connector' = 'generated', 'count' = '3000', 'distinct' = 'k:5,v:90,name:60', 'disorder-millis' = '700', 'rows-per-watermark' = '40');
CREATE TABLE changes (k INT, v BIGINT, name STRING, paid BOOLEAN, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '4' SECOND)
WITH ('connector' = 'generated', 'count' = '3000', 'retractions' = 'true', 'distinct' = 'k:5,v:30,name:20', 'rows-per-watermark' = '40');

-- query: distinct_of_each_layout
SELECT k, window_start, COUNT(DISTINCT small), SUM(DISTINCT v), COUNT(DISTINCT v) FILTER (WHERE paid), COUNT(DISTINCT d),
  SUM(DISTINCT wide), COUNT(DISTINCT name), COUNT(DISTINCT fine), MAX(name)
FROM TABLE(CUMULATE(TABLE e, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '3' SECOND)) GROUP BY k, window_start, window_end;

-- query: hopping_views_over_updates
SELECT k, window_start, COUNT(DISTINCT name), COUNT(DISTINCT name) FILTER (WHERE paid), SUM(DISTINCT v), MIN(v), MAX(name)
FROM TABLE(HOP(TABLE changes, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '3' SECOND)) GROUP BY k, window_start, window_end;

-- query: two_phases_in_the_jvm
-- jvm
SELECT k, window_start, COLLECT(name), COUNT(DISTINCT v), CHAR_LENGTH(LISTAGG(name)), MAX(wide)
FROM TABLE(HOP(TABLE e, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '3' SECOND)) GROUP BY k, window_start, window_end;

SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';

-- query: cumulating_views_over_updates
SELECT k, window_end, COUNT(DISTINCT name), AVG(DISTINCT v), MIN(name), MAX(v)
FROM TABLE(CUMULATE(TABLE changes, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '4' SECOND)) GROUP BY k, window_start, window_end;

-- query: one_phase_in_the_jvm
-- jvm
SELECT k, window_end, COLLECT(name), COUNT(DISTINCT v), MAX(v), ARRAY_AGG(v)
FROM TABLE(CUMULATE(TABLE changes, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '4' SECOND)) GROUP BY k, window_start, window_end;

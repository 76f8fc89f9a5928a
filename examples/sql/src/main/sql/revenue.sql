-- For each region, the revenue of each minute and the number of orders so far.
SET 'pipeline.name' = 'revenue';
SET 'table.exec.state.ttl' = '30 d';
SET 'execution.checkpointing.interval' = '1 min';
SET 'execution.checkpointing.dir' = 's3://shop/checkpoints';

CREATE TABLE orders (
  id STRING,
  region STRING,
  amount DECIMAL(10, 2),
  placed TIMESTAMP(3),
  WATERMARK FOR placed AS placed - INTERVAL '5' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'kafka:9092',
  'format' = 'json'
);

CREATE TABLE revenue_per_minute (
  region STRING,
  minute_start TIMESTAMP(3),
  revenue DECIMAL(12, 2)
) WITH (
  'connector' = 'kafka',
  'topic' = 'revenue',
  'properties.bootstrap.servers' = 'kafka:9092',
  'format' = 'json'
);

CREATE TABLE order_counts (
  region STRING PRIMARY KEY NOT ENFORCED,
  orders BIGINT
) WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:postgresql://db/shop',
  'table-name' = 'order_counts'
);

EXECUTE STATEMENT SET
BEGIN
  INSERT INTO revenue_per_minute
  SELECT region, window_start, SUM(amount)
  FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(placed), INTERVAL '1' MINUTE))
  GROUP BY region, window_start, window_end;

  INSERT INTO order_counts
  SELECT region, COUNT(*) FROM orders GROUP BY region;
END;

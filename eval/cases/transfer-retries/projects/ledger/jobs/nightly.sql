REFRESH MATERIALIZED VIEW daily_totals;

UPDATE customers SET hold = 'R14'
WHERE id IN (
  SELECT payer FROM transfers
  WHERE at > now() - interval '1 day'
  GROUP BY payer, payee, cents, date_trunc('hour', at)
  HAVING count(*) >= 3
);

ANALYZE transfers;

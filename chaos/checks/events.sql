-- each change of an order has one event
SELECT format('%s has had %s changes, and has %s events numbered up to %s, of which %s are order.placed', subject, changes, events, latest, placings)
FROM (SELECT 'order_' || id AS subject, version + coalesce(json_array_length(history), 0) AS changes FROM orders) AS stored
FULL JOIN (
  SELECT subject, count(*) AS events, max(sequence) AS latest, sum(sequence) AS total, count(*) FILTER (WHERE type = 'order.placed') AS placings
  FROM outbox WHERE subject LIKE 'order\_%' GROUP BY subject
) AS emitted USING (subject)
WHERE (events = changes AND latest = changes AND total = changes * (changes + 1) / 2 AND placings = 1) IS NOT TRUE

-- no write is there that was refused, or never sent
SELECT format('%s %s got %s, and is stored for row %s', mutation, key, coalesce(code, 'no answer'), effects.object)
FROM chaos.effects LEFT JOIN chaos.history USING (key)
WHERE code IS NULL OR code NOT IN ('OK', 'QUEUED')

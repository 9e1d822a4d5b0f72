#!/bin/sh
set -eu
psql "$DATABASE_URL" -v site="$1" -v image="$(base64 < build/sensor.bin)" <<'SQL'
INSERT INTO parcels (peer, content) SELECT peer, decode(:'image', 'base64') FROM devices WHERE site = :'site'
ON CONFLICT (peer) DO UPDATE SET content = excluded.content, turn = 0;
SQL

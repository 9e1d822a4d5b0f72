#!/bin/sh
set -eu
. "ops/feeds/$1.env"
psql "$DATABASE_URL" --csv -v grade="${GRADE:-1}" -f ops/feeds/rows.sql | curl -fsS -T - "$DESTINATION"

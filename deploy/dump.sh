#!/bin/sh
# Dump the database into the folder $1 every six hours, and keep two weeks of dumps.
# A failure ends the script before anything old is removed.
set -eu
umask 077
cd "$1"

while true; do
  pg_dump --format=custom --file=partial
  mv partial "hardway-$(date -u +%Y%m%dT%H%M%SZ).dump"
  # The newest 56 stay whatever their age: after a long stop, they are all that there is.
  ls -r hardway-*.dump | tail -n +57 | xargs -I{} find {} -mtime +13 -delete
  sleep 21600
done

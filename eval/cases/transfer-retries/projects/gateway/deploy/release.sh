#!/bin/sh
set -eu
helm upgrade --install gateway deploy/chart -f "deploy/sites/$1.yaml" --atomic --timeout 5m

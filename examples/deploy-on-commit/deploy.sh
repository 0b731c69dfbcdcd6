#!/bin/sh
# Runs in a private checkout of the commit. A real one would build and ship it.
set -eu
echo "Deploying: $(git log -1 --format=%s)"
# JSON that ends the standard output is the run's output.
echo "{\"files\": $(git ls-files | wc -l)}"

#!/usr/bin/env bash
# Redraw the pictures in this folder. Needs `cleartree` on the PATH.
set -euo pipefail
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cleartree fit ../../examples/gym_members.xlsx --target cancelled --out "$scratch" >/dev/null
cleartree draw "$scratch/model.json" -o gym-table.png
cleartree draw "$scratch/model.json" -o gym-tree.png --layout tree --max-leaves 8

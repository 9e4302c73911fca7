#!/usr/bin/env bash
# Makes docs/screenshot.png from a real run. It needs cinch with its models, tmux, Xvfb, xterm, ImageMagick and DejaVu Sans Mono.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
terminal() { tmux -u -f /dev/null -S "$scratch/socket" "$@"; }
trap 'terminal kill-server; kill "$display"; rm -rf "$scratch"' EXIT

await() {
	for _ in $(seq 600); do
		terminal capture-pane -p | grep -qE "$1" && return
		sleep 1
	done
	echo "The screen never showed: $1" >&2
	exit 1
}

Xvfb -displayfd 3 -screen 0 1600x1000x24 3>"$scratch/display" &
display=$!
mkdir "$scratch/shop"
cp "$root/examples/orders.csv" "$scratch/shop"
terminal new-session -d -x 120 -y 36 -c "$scratch/shop" env COLORTERM=truecolor cinch --yes --theme dark
terminal set -g status off \; set -as terminal-features ',xterm*:RGB'
await '● ready'
export DISPLAY=":$(cat "$scratch/display")"
LANG=C.UTF-8 xterm -geometry 120x36 -fa 'DejaVu Sans Mono' -fs 12 -bg '#16181d' -fg '#e6e6e6' -b 12 -e tmux -u -S "$scratch/socket" attach &

terminal send-keys 'check orders.csv for anomalies' Enter
await 'no file changed'
await '● ready'
sleep 1
import -window root -trim +repage "$root/docs/screenshot.png"

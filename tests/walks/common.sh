#!/usr/bin/env bash
# What the walks through the docs share. They work in a scratch folder, outside the checkout.
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# blocks PAGE LANGUAGE [N]: the page's code blocks in that language, or only the N-th.
blocks() {
  awk -v fence="\`\`\`$2" -v wanted="${3:-0}" '
    inside && /^```$/ { inside = 0 }
    inside && (wanted == 0 || wanted == count)
    $0 == fence { inside = 1; ++count }' "$root/docs/$1"
}

# Makes $work/gradus a repository that holds the working tree as it is now.
snapshot() {
  mkdir "$work/gradus"
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null --ignore-failed-read -T - -c | tar -C "$work/gradus" -x
  git -C "$work/gradus" init -q -b main
  git -C "$work/gradus" add -A
  git -C "$work/gradus" -c user.name=test -c user.email=test@localhost commit -qm Snapshot
}

# Shows a log, and ends the walk.
fail() {
  cat "$1" >&2
  echo "$2" >&2
  exit 1
}

expect() { grep -Eq "$2" "$1" || fail "$1" "Expected a line like: $2"; }

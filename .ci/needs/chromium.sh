# Debian's Chromium, which the console's tests drive.
if ! command -v chromium >/dev/null; then
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update --quiet
  $as_root apt-get install --yes --quiet --no-install-recommends chromium fonts-liberation
fi

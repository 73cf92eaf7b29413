# Temporal's dev server, and rclone as an S3 server on loopback, for the tests of runs across machines.
temporal_prefix="${TMPDIR:-/tmp}/flowjig-temporal"
if [ ! -x "$temporal_prefix/bin/temporal" ] || [ ! -x "$temporal_prefix/bin/rclone" ]; then
  micromamba create --yes --quiet --prefix "$temporal_prefix" --channel conda-forge temporalio-cli rclone
fi
export PATH="$PATH:$temporal_prefix/bin"

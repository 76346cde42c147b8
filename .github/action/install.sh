#!/usr/bin/env bash
# Fetches a release that .github/workflows/release.yml made, and puts its command on the PATH of later steps.
set -euo pipefail

fail() {
  echo "::error::$1"
  exit 1
}

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) target=x86_64-unknown-linux-gnu ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
  macOS-*) target=universal-apple-darwin ;;
  Windows-X64 | Windows-ARM64) target=x86_64-pc-windows-msvc ;; # Windows on Arm emulates it.
  *) fail "spritespec has no binary for $RUNNER_OS on $RUNNER_ARCH." ;;
esac

# What follows `@` in `uses` may be a commit, which names no release. The action's own files always do.
version=${INPUT_VERSION:-$(sed -n 's/^version = "\(.*\)".*/\1/p' < "$GITHUB_ACTION_PATH/Cargo.toml")}
tag=v${version#v}
release=$GITHUB_SERVER_URL/$INPUT_REPOSITORY/releases/download/$tag
folder=$RUNNER_TEMP/spritespec-$tag
archive=spritespec-$target.tar.gz
checksums=spritespec-$target.sha256

mkdir -p "$folder"
cd "$folder"
# Containers often have curl, and seldom gh.
for file in "$archive" "$checksums"; do
  curl --fail --silent --show-error --location --retry 3 --output "$file" "$release/$file" ||
    fail "Cannot fetch $release/$file. Has $tag been released?"
done

# Older macOS has only shasum. On Windows, a `*` stands before each name in the file.
sha256=(sha256sum)
command -v sha256sum > /dev/null || sha256=(shasum --algorithm 256)
digest=$("${sha256[@]}" < "$archive")
grep -qx "${digest%% *} [ *]$archive" "$checksums" || fail "$archive of $tag does not match its checksum."

tar -xzf "$archive" --strip-components 1
echo "$folder" >> "$GITHUB_PATH"
echo "adapters=$folder/adapters" >> "$GITHUB_OUTPUT"

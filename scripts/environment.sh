# Sourced by the other scripts: moves to the project's root and installs conda environments.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# install_environment FILE FOLDER: does nothing when FOLDER already holds FILE's packages.
install_environment() {
  local file=$1 prefix=$PWD/$2 tool
  if cmp -s "$file" "$prefix/installed.yml"; then return; fi
  for tool in micromamba mamba conda ""; do
    if [ -n "$tool" ] && command -v "$tool" >/dev/null; then break; fi
  done
  if [ -z "$tool" ]; then
    echo "MoGAT installs its libraries with micromamba, mamba or conda, and none is on PATH." >&2
    echo "Get micromamba, a single file that needs no root:" >&2
    echo "  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
    exit 2
  fi
  echo "Installing $file into $2/ with $tool" >&2
  rm -rf "$prefix"
  "$tool" env create --yes --quiet --prefix "$prefix" --file "$file"
  cp "$file" "$prefix/installed.yml"
}

# Open MPI refuses root, which is the only user in most containers.
if [ "$(id -u)" = 0 ]; then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi

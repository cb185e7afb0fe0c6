#!/usr/bin/env bash
# Runs a command beside Wine, as if on a Windows computer called MYPC. It has no network but its own
# loopback, so whatever SqlClient looks for, it reaches only what the tests have started.
set -euo pipefail
cd "$(dirname "$0")/.."

NODE_VERSION=22.22.2
programs="${XDG_CACHE_HOME:-$HOME/.cache}/ssis-runner/windows-$NODE_VERSION"

if [ ! -f "$programs/installed" ]; then
  rm -rf "$programs"
  # SqlClient's network library calls parts of Microsoft's C runtime that Wine's own lacks.
  micromamba create --quiet --yes --prefix "$programs" --platform win-64 --channel conda-forge \
    "nodejs=$NODE_VERSION" ucrt
  touch "$programs/installed"
fi

SSIS_WINE=$(mktemp -d)
trap 'rm -rf "$SSIS_WINE"' EXIT
DOTNET_CLI_TELEMETRY_OPTOUT=1 dotnet publish test/wine/stand-in --disable-build-servers \
  --verbosity quiet --artifacts-path "$SSIS_WINE/build" --output "$SSIS_WINE/stand-in"
cp "$programs/ucrtbase.dll" "$SSIS_WINE/stand-in"
ln -s "$programs" "$SSIS_WINE/node"
echo '127.0.0.1 localhost MYPC' >"$SSIS_WINE/hosts"

on_mypc() {
  ip link set lo up
  hostname MYPC
  mount --bind "$SSIS_WINE/hosts" /etc/hosts
  trap 'wineserver --kill --wait' EXIT
  mkdir "$WINEPREFIX"
  wineserver --persistent
  WINEDLLOVERRIDES='mscoree,mshtml=' wine64 winecfg -v win10 2>/dev/null

  local powershell="$WINEPREFIX/drive_c/windows/system32/WindowsPowerShell/v1.0"
  rm -r "$powershell"
  ln -s "$SSIS_WINE/stand-in" "$powershell"
  "$@"
}

export -f on_mypc
export SSIS_WINE WINEPREFIX="$SSIS_WINE/prefix" WINEDEBUG=-all PATH="/usr/lib/wine:$PATH"
export WINEDLLOVERRIDES='ucrtbase=n,b;winemenubuilder.exe='
# With this protection on, .NET crashes under Wine when it frees generated code.
export DOTNET_EnableWriteXorExecute=0
unshare --map-root-user --net --uts --mount bash -ec 'on_mypc "$@"' -- "$@"

# Sourced by ./dev, which sets $root. Each need_* returns at once when there is nothing to install.
# shellcheck shell=sh disable=SC2154
tools=$root/.tools

need_node() {
  PATH=$tools/node/bin:$PATH
  need node has_node from_conda node nodejs=24 "Node.js 24 (or 22.19 and later)"
}
need_packages() { need_node; need packages has_packages from_pnpm; }
need_console() { need_packages; need console has_console from_vite console index.html; }
need_command() { need_packages; need command has_command from_vite cli teamgate.js; }
need_postgres() { need postgres has_postgres from_conda postgres postgresql "the PostgreSQL server, 15 or later"; }
need_pgbouncer() { need pgbouncer has_pgbouncer from_deb pgbouncer PgBouncer; }
need_redis() { need valkey has_redis from_conda valkey valkey-server "Valkey or Redis"; }
need_grpcurl() { need grpcurl has_grpcurl from_conda grpcurl grpcurl grpcurl; }
need_chromium() { need chromium has_chromium from_apt chromium "Chromium or Chrome, on the PATH or named in TESTKIT_CHROMIUM"; }
need_nginx() { need nginx has_nginx from_conda nginx nginx nginx; }
need_helm() { need helm has_helm from_conda helm kubernetes-helm Helm; }
need_compose() { need compose has_compose from_conda compose docker-compose "Docker Compose as docker-compose"; }
# The bridge's sandbox, which only Linux has.
need_bubblewrap() {
  PATH=$tools/bubblewrap/bin:$PATH
  [ "$(uname)" != Linux ] || need bubblewrap has_bubblewrap from_conda bubblewrap bubblewrap bubblewrap
}
# For commands that also work without it.
want_bubblewrap() { if command -v micromamba >/dev/null; then (need_bubblewrap) || :; fi; PATH=$tools/bubblewrap/bin:$PATH; }
need_interop() { need_node; need interop has_interop from_interop_lockfile; }

has_node() {
  case $(node --version 2>/dev/null) in
  v22.19.* | v22.[2-9][0-9].* | v2[4-9].* | v[3-9][0-9].*) ;;
  *) return 1 ;;
  esac
}
has_packages() {
  # pnpm keeps a copy of what it installed: the lockfile without its first document, which pins pnpm itself.
  copy=$root/node_modules/.pnpm/lock.yaml
  [ -s "$copy" ] && tail -c "$(($(wc -c <"$copy")))" "$root/pnpm-lock.yaml" | cmp -s - "$copy"
}
has_console() { is_built console index.html apps/console/src; }
has_command() { is_built cli teamgate.js 'apps/*/src' package.json; }
has_postgres() { "$root/scripts/find-program" initdb >/dev/null; }
has_pgbouncer() { "$root/scripts/find-program" pgbouncer >/dev/null; }
has_redis() { "$root/scripts/find-program" redis-server >/dev/null; }
has_grpcurl() { "$root/scripts/find-program" grpcurl >/dev/null; }
has_chromium() { "$root/scripts/find-program" chromium >/dev/null; }
has_nginx() { "$root/scripts/find-program" nginx >/dev/null; }
has_helm() { "$root/scripts/find-program" helm >/dev/null; }
has_compose() { "$root/scripts/find-program" docker-compose >/dev/null; }
has_bubblewrap() { command -v bwrap >/dev/null; }
has_interop() { cmp -s "$root/tests/interop/programs/package-lock.json" "$tools/interop/package-lock.json"; }

# is_built APP ENTRY SOURCE...: whether nothing that the build may read is newer than it.
is_built() (
  cd "$root"
  app=apps/$1 built=apps/$1/dist/$2
  shift 2
  # A folder's time changes when a file in it is deleted.
  # shellcheck disable=SC2048,SC2086
  [ -f "$built" ] && [ -z "$(find $* "$app"/*.* packages/*/src pnpm-lock.yaml -newer "$built")" ]
)

# need NAME CHECK INSTALL...: runs INSTALL unless CHECK passes. A marker file outlives an interrupted install.
need() {
  marker=$tools/$1.unfinished check=$2
  shift 2
  if [ ! -e "$marker" ] && "$check"; then return; fi
  # The caller's stdin and stdout are for the command that they asked for.
  (
    take_lock
    hash -r
    if [ ! -e "$marker" ] && "$check"; then exit; fi
    : >"$marker"
    "$@"
    rm "$marker"
  ) </dev/null >&2
  hash -r
}

# One install at a time. The lock is a link that names its holder, so that a dead holder's lock can be cleared.
take_lock() {
  mkdir -p "$tools"
  [ -w "$tools" ] || fail "cannot write to $tools"
  told=
  until ln -s "$$" "$tools/lock" 2>/dev/null; do
    holder=$(readlink "$tools/lock") || holder=
    if [ -n "$holder" ] && { [ "$holder" = $$ ] || ! kill -0 "$holder" 2>/dev/null; }; then
      [ "$(readlink "$tools/lock")" != "$holder" ] || rm -f "$tools/lock"
    else
      [ -n "$told" ] || echo "dev: waiting for the install in process $holder (if there is none, remove $tools/lock)"
      told=yes
      sleep 1
    fi
  done
  trap 'rm -f "$tools/lock"' EXIT
  trap 'exit 130' HUP INT TERM
}

# from_conda FOLDER PACKAGE DESCRIPTION
from_conda() {
  rm -rf "${tools:?}/$1"
  if ! command -v micromamba >/dev/null; then
    rm "$marker"
    fail "this needs $3. Install it, or install micromamba and ./dev will fetch it into .tools."
  fi
  echo "dev: installing $2 from conda-forge into .tools/$1"
  micromamba create --quiet --yes --prefix "$tools/$1" --override-channels --channel conda-forge "$2" && return
  # So that a copy installed some other way is accepted next time.
  rm -rf "${tools:?}/$1" "$marker"
  fail "micromamba could not install $2. Try again, or install $3 yourself."
}

# from_apt PACKAGE DESCRIPTION
from_apt() {
  if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    echo "dev: installing $1 with apt"
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$1" && return
  fi
  rm "$marker"
  fail "this needs $2. On Debian: sudo apt-get install $1"
}

# from_deb PACKAGE DESCRIPTION: unpacks a server and the libraries that the system lacks. That needs no root, and starts
# no service.
from_deb() {
  into=$tools/$1
  rm -rf "$into"
  if ! command -v apt-get >/dev/null; then
    rm "$marker"
    fail "this needs $2. Install it, and put it on the PATH."
  fi
  echo "dev: unpacking $1 from apt into .tools/$1"
  mkdir -p "$into/bin" "$into/apt/lists/partial"
  cd "$into/apt"
  # Lists of its own, and none of the system's hooks, which are for root.
  cat >apt.conf <<EOF
Dir::State::Lists "$into/apt/lists";
Dir::Cache "$into/apt";
APT::Sandbox::User "$(id -un)";
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
EOF
  apt-get -c apt.conf -qq update
  libraries=$(apt-get -c apt.conf --simulate --no-install-recommends install "$1" | sed -n 's/^Inst \(lib[^ ]*\) (.*/\1/p')
  # shellcheck disable=SC2086
  if ! apt-get -c apt.conf -qq download "$1" $libraries; then
    rm -rf "$into" "$marker"
    fail "apt could not fetch $1. Try again, or install $2 yourself."
  fi
  for package in *.deb; do dpkg-deb --extract "$package" "$into"; done
  cd "$into" && rm -rf apt
  cat >"bin/$1" <<EOF
#!/bin/sh
top=\$(dirname -- "\$0")/..
for lib in "\$top"/lib/*-linux-* "\$top"/usr/lib/*-linux-*; do LD_LIBRARY_PATH=\$lib\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}; done
export LD_LIBRARY_PATH
exec "\$top/usr/sbin/$1" "\$@"
EOF
  chmod +x "bin/$1"
}

from_pnpm() {
  echo "dev: installing packages"
  cd "$root" && npx -y "$(pinned_pnpm)" install --frozen-lockfile --config.confirm-modules-purge=false
}

# The .npmrc that comes along keeps install scripts from running.
from_interop_lockfile() {
  echo "dev: installing real MCP clients and servers into .tools/interop"
  rm -rf "${tools:?}/interop"
  mkdir "$tools/interop"
  cd "$root/tests/interop/programs"
  cp .npmrc package.json package-lock.json "$tools/interop"
  cd "$tools/interop" && npm ci --loglevel error
}

# from_vite APP ENTRY
from_vite() {
  echo "dev: building apps/$1"
  cd "$root/apps/$1"
  node_modules/.bin/vite build --logLevel warn
  # Dated from before the build, so that an edit made meanwhile counts as newer.
  touch -r "$marker" "dist/$2"
}

pinned_pnpm() { sed -n 's/.*"packageManager": "\(.*\)".*/\1/p' "$root/package.json"; }

fail() {
  echo "dev: $1" >&2
  exit 1
}

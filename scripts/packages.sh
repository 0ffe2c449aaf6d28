# What the install scripts share. They source it.

has() { command -v "$1" >/dev/null 2>&1; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

can_apt() { has apt-get && { [ "$(id -u)" = 0 ] || has sudo; }; }

can_brew() { has brew && [ "$(id -u)" != 0 ]; }

# One broken third-party source fails the update, though the packages that we need are still there to install.
apt_update() { as_root apt-get update -qq || true; }

apt_install() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

disable_service() {
  if [ -d /run/systemd/system ]; then
    as_root systemctl disable --now "$1"
  else
    as_root invoke-rc.d "$1" stop || true # In a container it never started.
    as_root update-rc.d "$1" disable
  fi
}

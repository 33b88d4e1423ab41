# shellcheck shell=sh
# Sourced by the other scripts: points JAVA_HOME at a JDK 25 or later, or exits saying so.

is_recent_jdk() {
    [ -x "$1/bin/javac" ] && grep -Eqs '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

find_jdk() {
    on_path=$(readlink -f "$(command -v javac)" 2>/dev/null) || on_path=
    for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /opt/java/* /opt/*jdk* \
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
        if is_recent_jdk "$home"; then
            export JAVA_HOME="$home"
            return
        fi
    done
    echo "sluice: no JDK 25 found. Install one (such as Temurin 25), or set JAVA_HOME to it." >&2
    exit 1
}

find_jdk

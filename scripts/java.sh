# java.sh - Fetches Apache Kafka and builds the Kafka Streams peer. Source it after common.sh.
# shellcheck shell=bash

readonly JAVA_MODULE=tests/streams
readonly JAVA_BUILD=$PWD/build/java

# Kafka 4 needs Java 17 or later.
need_java() {
    command -v javac >/dev/null || need_packages default-jdk-headless
    command -v mvn >/dev/null || need_packages maven
}

maven() {
    need_java
    mvn --batch-mode --quiet --file "$JAVA_MODULE/pom.xml" "$@" >&2
}

fetch_kafka_jars() {
    cmp --silent "$JAVA_MODULE/pom.xml" "$JAVA_BUILD/fetched-pom.xml" && return
    echo "Fetching Apache Kafka with Maven" >&2
    rm -rf "${JAVA_BUILD:?}"/{lib,classes,compiled}
    maven dependency:copy-dependencies && cp "$JAVA_MODULE/pom.xml" "$JAVA_BUILD/fetched-pom.xml"
}

compile_streams_peer() {
    local stamp=$JAVA_BUILD/compiled
    [[ -e $stamp && -z $(find "$JAVA_MODULE" -newer "$stamp") ]] && return
    maven compiler:compile && touch "$stamp"
}

# Fills $JAVA_BUILD/lib, unless it was filled from the same pom.xml.
need_kafka_jars() {
    in_turn java fetch_kafka_jars
}

# Fills $JAVA_BUILD/classes, unless no source has changed since. A warning is an error.
need_streams_peer() {
    need_kafka_jars && in_turn java compile_streams_peer
}

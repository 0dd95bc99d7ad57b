# shellcheck shell=bash
# Sourced by ../jobs. It fetches Hadoop's jars and Spark once, and sets $jars and $SPARK_HOME.
: "${here:?}" "${version:?}"
cache=${LAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/yarn-lab}
spark=3.5.5
jars=$cache/real-$version
export SPARK_HOME=$cache/spark-$spark

mkdir -p "$cache"
(
  flock 9
  if [ ! -d "$jars" ]; then
    mvn -q -B -Dstyle.color=never -f "$here/real/pom.xml" -Dhadoop="$version" -DoutputDirectory="$jars.new" dependency:copy-dependencies
    mv -T "$jars.new" "$jars"
  fi
  # PySpark's source package holds all of Spark, in another layout.
  if [ ! -d "$SPARK_HOME" ]; then
    part=$(mktemp -d -p "$cache")
    python3 -m pip download -q --no-deps -d "$part" "pyspark==$spark"
    tar -xzf "$part"/pyspark-*.tar.gz -C "$part" --strip-components=1
    mkdir -p "$part/deps/python"
    mv "$part/lib" "$part/deps/python/"
    chmod +x "$part"/deps/bin/*
    touch "$part/deps/RELEASE"
    mv -T "$part/deps" "$SPARK_HOME"
    rm -r "$part"
  fi
) 9> "$cache/real-lock" >&2

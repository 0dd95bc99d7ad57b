# shellcheck shell=bash
# Sourced by the labs. It fetches the jars of $version, compiles src/, and sets $classpath.
: "${here:?}" "${version:?}"
cache=${LAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/yarn-lab}
jars=$cache/$version
sources=("$here"/src/*.java "$here/src/hadoop${version%%.*}"/*.java)
classes=$cache/classes-$version-$(cat "${sources[@]}" | cksum | cut -d' ' -f1)

# Labs that start together share one download and one compilation.
mkdir -p "$cache"
(
  flock 9
  if [ ! -d "$jars" ]; then
    mvn -q -B -Dstyle.color=never -f "$here/pom.xml" -Dhadoop="$version" -DoutputDirectory="$jars.new" dependency:copy-dependencies
    mv -T "$jars.new" "$jars"
  fi
  if [ ! -d "$classes" ]; then
    # The three lints left out are about Hadoop's jars, not about these sources.
    javac -Xlint:all,-path,-classfile,-deprecation -Werror -proc:none -cp "$jars/*" -d "$classes.new" "${sources[@]}"
    mv -T "$classes.new" "$classes"
  fi
) 9> "$cache/lock" >&2

work=$(mktemp -d)
# shellcheck disable=SC2034
classpath="$work:$classes:$jars/*"
cat > "$work/log4j.properties" <<LOG
log4j.rootLogger=${LAB_LOG:-WARN},err
log4j.appender.err=org.apache.log4j.ConsoleAppender
log4j.appender.err.target=System.err
log4j.appender.err.layout=org.apache.log4j.PatternLayout
log4j.appender.err.layout.ConversionPattern=%d %p %c{1}: %m%n
log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR
log4j.logger.org.apache.hadoop.ipc.Client=ERROR
log4j.logger.org.apache.hadoop.io.retry=ERROR
LOG

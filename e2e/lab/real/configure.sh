# shellcheck shell=bash
# Sourced by ../jobs. Hadoop's intervals keep their defaults; only addresses, sizes and queues are set.
: "${work:?}" "${port:?}" "${jars:?}"
export HADOOP_CONF_DIR=$work/conf SPARK_CONF_DIR=$work/conf
jvm=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData --add-opens=java.base/java.lang=ALL-UNNAMED)

# Turns KEY=VALUE lines into one of Hadoop's files, with a prefix for every key. What the scenario has set comes last, and wins.
xml() {
  echo '<configuration>'
  { sed "s/^/$1/"; cat "$work/settings"; } | sed -E 's|^([^=]+)=(.*)|<property><name>\1</name><value>\2</value></property>|'
  echo '</configuration>'
}

configure() {
  mkdir -p "$HADOOP_CONF_DIR"
  cd "$HADOOP_CONF_DIR" || return
  touch "$work/settings" "$work/excluded"
  printf '%s\n' fs.defaultFS=file:/// "hadoop.tmp.dir=$work/tmp" | xml '' > core-site.xml
  xml yarn. > yarn-site.xml <<END
application.classpath=$HADOOP_CONF_DIR
resourcemanager.hostname=rm.lab
resourcemanager.webapp.address=rm.lab:$port
web-proxy.address=rm.lab:$port
resourcemanager.nodes.exclude-path=$work/excluded
resourcemanager.scheduler.monitor.enable=true
scheduler.maximum-allocation-mb=4096
nodemanager.hostname=n\${lab.node}.lab
nodemanager.webapp.address=n\${lab.node}.lab:8042
nodemanager.address=n\${lab.node}.lab:8041
nodemanager.localizer.address=n\${lab.node}.lab:8040
nodemanager.local-dirs=$work/n\${lab.node}/local
nodemanager.log-dirs=$work/n\${lab.node}/logs
nodemanager.resource.memory-mb=4096
nodemanager.resource.memory.enforced=false
nodemanager.vmem-check-enabled=false
nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage=99
nodemanager.aux-services=mapreduce_shuffle
END
  xml yarn.scheduler.capacity.root. > capacity-scheduler.xml <<END
queues=default,etl
default.capacity=50
default.user-limit-factor=2
default.maximum-am-resource-percent=0.6
etl.capacity=50
etl.user-limit-factor=2
etl.maximum-am-resource-percent=0.6
END
  xml '' > mapred-site.xml <<END
mapreduce.framework.name=yarn
mapreduce.application.classpath=$HADOOP_CONF_DIR,$jars/*
mapreduce.shuffle.port=1356\${lab.node}
mapreduce.task.io.sort.mb=4
mapreduce.map.memory.mb=1024
mapreduce.reduce.memory.mb=1024
mapreduce.map.java.opts=-Xmx96m ${jvm[*]}
mapreduce.reduce.java.opts=-Xmx96m ${jvm[*]}
yarn.app.mapreduce.am.command-opts=-Xmx192m ${jvm[*]}
yarn.app.mapreduce.am.resource.mb=1024
END
  cat > spark-defaults.conf <<END
spark.master yarn
spark.yarn.jars local:$SPARK_HOME/jars/*
spark.yarn.stagingDir file://$work/staging
spark.local.dir $work/tmp
spark.pyspark.python $(python3 -c 'import sys; print(sys.executable)')
spark.ui.enabled false
spark.driver.memory 512m
spark.executor.memory 512m
spark.driver.extraJavaOptions ${jvm[*]}
spark.executor.extraJavaOptions ${jvm[*]}
spark.yarn.am.extraJavaOptions ${jvm[*]}
END
  cat > log4j.properties <<END
log4j.rootLogger=INFO,err
log4j.appender.err=org.apache.log4j.ConsoleAppender
log4j.appender.err.target=System.err
log4j.appender.err.layout=org.apache.log4j.PatternLayout
log4j.appender.err.layout.ConversionPattern=%d %p %c{1}: %m%n
END
}

# shellcheck shell=bash
# Sourced by ../jobs. Each do_NAME is a command of a scenario, and prints its answer once it has taken effect.
: "${here:?}" "${work:?}" "${port:?}" "${jars:?}" "${jvm:?}"
java=(java "${jvm[@]}" -cp "$HADOOP_CONF_DIR:$jars/*")
jdk=$(dirname "$(dirname "$(readlink -f "$(command -v java)")")")

rest() { curl -sf --noproxy '*' "http://rm.lab:$port/ws/v1/cluster/$1" "${@:2}"; }
shows() { [[ $(rest "$1") =~ $2 ]]; }
dir_of() { echo "$work/${1%.lab}"; }
id_of() { grep -om1 'application_[0-9]*_[0-9]*' "$work/$1.log" | sed -n 1p; }

await() {
  for _ in {1..1200}; do
    if "$@" > /dev/null; then return; fi
    sleep 0.5
  done
  echo "this did not come true in ten minutes: $*" >&2
  return 1
}

do_set() { echo "$1=$2" >> "$work/settings"; }
do_wait() { sleep "$1"; }
do_mark() { :; }
do_granted() { echo 0; }

do_start() {
  configure
  "${java[@]}" -Xmx384m org.apache.hadoop.yarn.server.resourcemanager.ResourceManager &> "$work/rm.log" &
  for n in $(seq "$1"); do start_node "n$n.lab"; done
  await shows metrics "\"activeNodes\":$1,"
  echo "namespaces=$LAB_OUTER_PID nodes=$1 work=$work"
}

# Containers find Java through a link of their node's own, so that one node can lose it.
start_node() {
  local dir
  dir=$(dir_of "$1")
  mkdir -p "$dir"
  do_restore_java "$1"
  # shellcheck disable=SC2016
  JAVA_HOME=$dir/java setsid -f unshare --uts sh -c 'hostname "$1"; echo $$ > "$2"; shift 2; exec "$@"' node "$1" "$dir/pid" \
    "${java[@]}" -Xmx192m -Dlab.node="${1//[^0-9]/}" org.apache.hadoop.yarn.server.nodemanager.NodeManager &>> "$dir/log"
}

do_start_nm() {
  rm "$(dir_of "$1")/log"
  start_node "$1"
  await grep -q 'Registered with ResourceManager' "$(dir_of "$1")/log"
}

do_signal() { kill -s "$2" "$(cat "$(dir_of "$1")/pid")"; }
do_remove_java() { rm "$(dir_of "$1")/java"; }
do_restore_java() { ln -sfn "$jdk" "$(dir_of "$1")/java"; }

do_drain() {
  echo "$1" >> "$work/excluded"
  "${java[@]}" org.apache.hadoop.yarn.client.cli.RMAdminCLI -refreshNodes -g 3600 -server &> "$work/drain.log"
  await shows "nodes/$1:8041" '"state":"(DECOMMISSION[A-Z]+)".*"numContainers":([0-9]+)'
  echo "${BASH_REMATCH[1]} containers=${BASH_REMATCH[2]}"
}

do_submit() {
  local args=("${@:4}")
  HADOOP_USER_NAME=$3 "run_$2" "${args[@]//%20/ }" &> "$work/$1.log" &
  await id_of "$1"
  id_of "$1"
}

# A local staging directory belongs to root, and Hadoop objects to that unless it makes the directory itself.
run_mr() {
  "${java[@]}" -Xmx128m org.apache.hadoop.mapreduce.SleepJob \
    -Dyarn.app.mapreduce.am.staging-dir="$work/staging/$BASHPID" -Dmapreduce.job.queuename="$1" "${@:2}"
}

run_spark() { "$SPARK_HOME/bin/spark-submit" --queue "$1" "${@:3}" "$here/real/naps.py" "$2"; }

do_running() { await shows "apps/$(id_of "$1")" '"state":"(RUNNING|FINISHED|FAILED)"'; }

do_ended() {
  await shows "apps/$(id_of "$1")" '"state":"(FINISHED|FAILED|KILLED)","finalStatus":"([A-Z]+)"'
  echo "${BASH_REMATCH[2]}"
}

do_kill() { rest "apps/$(id_of "$1")/state?user.name=root" -X PUT -H 'Content-Type: application/json' -d '{"state":"KILLED"}' > /dev/null; }

has_failed() { [ "$(grep -c 'Exit code from container .* is : 127' "$(dir_of "$1")/log")" -ge "$2" ]; }
do_failed_to_launch() { await has_failed "$1" "$2"; }

# The containers that the NodeManagers' logs say they have killed for memory.
do_memory_kills() { cat "$work"/n?/log | sed -n 's/.*containerID=\(container_[0-9_e]*\)\] is running .*beyond.*/\1/p' | sort -u | xargs; }

do_preempted() {
  await shows "apps/$(id_of "$1")" '"numNonAMContainerPreempted":([1-9][0-9]*)'
  echo "${BASH_REMATCH[1]}"
}

# Hadoop's own list of ended applications, by final status.
do_outcomes() {
  rest 'apps?states=FINISHED,FAILED,KILLED' | grep -o '"finalStatus":"[A-Z]*"' | sort | uniq -c |
    awk -F'"' '{print tolower($4) "=" $1 + 0}' | xargs
}

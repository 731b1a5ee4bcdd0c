#!/usr/bin/env bash
# Starts a Spark cluster of two workers with Beam's job server, runs both jobs on it, kills a worker
# during each, and checks that the outputs are byte for byte those of seer.
# Needs Linux, Java 17, Maven, unshare and ip. The jars, 280 MB, are fetched once.
set -euo pipefail
source "$(dirname "$0")/common.sh"

export SPARK_HOME=${XDG_CACHE_HOME:-$HOME/.cache}/seer-spark/$(cksum <"$scripts/pom.xml" | cut -d' ' -f1)
if [[ ! -e $SPARK_HOME/RELEASE ]]; then
	mvn --batch-mode --quiet --file "$scripts/pom.xml" dependency:copy-dependencies -DoutputDirectory="$SPARK_HOME/jars"
	touch "$SPARK_HOME/RELEASE"
fi

# Beam's job server listens on every interface, and runs any command that a job names. So the rest
# runs in a network that has only loopback, and among processes that all end with this script.
if (($$ != 1)); then
	exec unshare --map-root-user --net --pid --mount-proc --kill-child bash "$0" "$@"
fi
ip link set lo up
work=$(mktemp -d)
trap 'echo "failed; the logs are in $work" >&2' EXIT
trap 'exit 130' INT TERM

master=spark://127.0.0.1:7077
export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost SPARK_LOCAL_DIRS=$work SPARK_SCALA_VERSION=2.12
export JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.io.tmpdir=$work"
for package in java.lang java.lang.invoke java.net java.nio java.util java.util.concurrent java.util.concurrent.atomic sun.nio.ch; do
	JAVA_TOOL_OPTIONS+=" --add-opens=java.base/$package=ALL-UNNAMED"
done

# start_java NAME ARGUMENTS... starts a JVM in a process group of its own, whose id is then $!.
start_java() {
	setsid java -cp "$SPARK_HOME/jars/*" "${@:2}" >"$work/$1.log" 2>&1 &
	disown
}

start_worker() {
	start_java "$1" -Xmx128m org.apache.spark.deploy.worker.Worker --cores 1 --memory 512m --webui-port 0 --work-dir "$work/$1" "$master"
}

# await WHAT COMMAND... repeats a command until it succeeds, for at most ten minutes.
await() {
	local deadline=$((SECONDS + 600))
	until "${@:2}" &>/dev/null; do
		if ((SECONDS > deadline)) || [[ -n ${job:-} && ! -d /proc/$job ]]; then
			echo "gave up waiting for $1" >&2
			return 1
		fi
		sleep 0.2
	done
}

# is_parsing and is_explaining say whether the seer-beam process of the doomed worker is at that work.
is_parsing() { pgrep -g "$doomed" -x seer-beam && compgen -G "$work/.seer-beam-*/parsed-*"; }
is_explaining() { ls -l "/proc/$(pgrep -g "$doomed" -x seer-beam)/fd" | grep -F .sqlite; }

# logged PATTERN counts the matching lines that the job server has written since the job began.
logged() { tail -n "+$first_line" "$work/job-server.log" | grep -c "$1" || true; }

holds_task() { (($(logged "Starting task.*executor $1,") > $(logged "Finished task.*executor $1)"))); }

# run_and_kill CONDITION JOB ARGUMENTS... runs a job beside a second worker, which it kills, with its
# executor and its seer-beam process, once the condition holds. It stops that process first, so that
# the task which the worker has cannot end before the kill.
run_and_kill() {
	local first_line starts job='' retry='Starting task [0-9]*\.[1-9]'
	first_line=$(wc -l <"$work/job-server.log")
	start_worker "worker-$2"
	doomed=$!
	await "the second worker" grep 'Successfully registered' "$work/worker-$2.log"
	"$seer_beam" "${@:2}" --runner spark --endpoint localhost:8099 \
		--environment_type PROCESS --environment_config "{\"command\": \"$seer_beam\"}" &
	job=$!
	await "the second worker to be busy; give more reviews or requests" "$1"
	kill -STOP "$(pgrep -g "$doomed" -x seer-beam)"
	sleep 2
	await "a task on the second worker" holds_task "$(ls "$work/worker-$2"/app-*)"
	kill -KILL -- "-$doomed"
	wait "$job"
	echo "$2: killed a worker, and Spark ran $(logged "$retry") of the job's tasks again"
	(($(logged "$retry") > 0))
	# Each start of seer-beam on a worker opens the model or the encoder again.
	starts=$(grep -c 'Control client connected' "$(ls -d "$work"/worker/app-* | tail -n 1)"/*/stderr)
	echo "$2: the other worker started seer-beam $starts time(s)"
}

start_java master -Xmx128m org.apache.spark.deploy.master.Master --port 7077 --webui-port 0
start_java job-server -Xmx512m -Dspark.executor.memory=512m -Dspark.ui.enabled=false -Dspark.default.parallelism=8 \
	-Dspark.scheduler.minRegisteredResourcesRatio=1 -Dspark.cores.max=2 -Dspark.locality.wait=0 \
	-Dlog4j2.configurationFile=classpath:org/apache/spark/log4j2-defaults.properties \
	org.apache.beam.runners.spark.SparkJobServerDriver --spark-master-url "$master" --job-port 8099 --artifacts-dir "$work/artifacts"
quietly "$seer" extract "$reviews" --out "$work/one.seer" "${extract_flags[@]}"
prepare_batch "$work/one.seer" "$work"
"$seer" explain "${explain_flags[@]}" >"$work/one.jsonl" 2>"$work/explain.log"
await "the master" grep 'ALIVE' "$work/master.log"
start_worker worker
await "the first worker" grep 'Successfully registered' "$work/worker.log"
await "the job server" grep 'JobService started' "$work/job-server.log"

run_and_kill is_parsing extract "$reviews" --out "$work/beam.seer" "${extract_flags[@]}"
cmp "$work/one.seer" "$work/beam.seer"
echo "extract: no review or mention is lost or doubled"

run_and_kill is_explaining explain "${explain_flags[@]}" --out "$work/beam.jsonl"
cmp "$work/one.jsonl" "$work/beam.jsonl"
echo "explain: none of $(wc -l <"$work/beam.jsonl") answers is lost or doubled"

trap - EXIT
rm -rf "$work"

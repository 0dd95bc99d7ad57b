package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/yarn_exporter.git/e2e/lab"
	checker "example.com/yarn_exporter.git/internal/check"
	"example.com/yarn_exporter.git/internal/yarn"
)

const (
	fewQueues, manyQueues = 200, 2000
	// Each parent in the files has this many queues, itself included.
	queuesPerTeam = 10
	// Hadoop loads each file this often. The quickest time is that of a warm JVM.
	checkRounds = 7
)

// measureCheck times the command "check" on large files, and Hadoop's own loading of them.
func measureCheck(results *table) {
	dir := must(os.MkdirTemp("", "yarn-bench"))
	defer os.RemoveAll(dir)
	// The judge usually leaves out the JVM's optimising compiler, which a real ResourceManager has.
	check(os.Setenv("LAB_RM_FLAGS", "-Xmx3g"))
	defer os.Unsetenv("LAB_RM_FLAGS")
	judge := lab.NewJudge("3.4.1")
	defer func() { check(judge.Stop()) }()
	for _, kind := range []struct {
		name  string
		write func(teams int) string
	}{{"Capacity", capacityFileOf}, {"Fair", fairFileOf}} {
		save := func(queues int) string {
			path := filepath.Join(dir, fmt.Sprint(kind.name, queues, ".xml"))
			check(os.WriteFile(path, []byte(kind.write(queues/queuesPerTeam)), 0o600))
			return path
		}
		small, large := save(fewQueues), save(manyQueues)
		few, many := secondsToCheck(small, fewQueues), secondsToCheck(large, manyQueues)
		results.add(kind.name+": from 200 queues to 2,000", "12 times", many <= 12*few, "%.1f times, from %.1f ms to %.0f ms",
			many/few, 1000*few, 1000*many)

		whole := secondsToRunCheck(large)
		// What a start costs with a tiny file is no part of loading the large file.
		hadoops := secondsToStart(judge, large) - secondsToStart(judge, save(queuesPerTeam))
		results.add(kind.name+": the whole command on 2,000 queues", "less than Hadoop", whole < hadoops, "%.0f ms; Hadoop takes %.0f ms",
			1000*whole, 1000*hadoops)
	}
}

func quickest(measure func() float64) float64 {
	times := make([]float64, checkRounds)
	for i := range times {
		times[i] = measure()
	}
	return slices.Min(times)
}

// secondsToCheck runs the check in this process, since the start of a process would hide how the time grows.
// A round checks 2,000 queues in all, so that a small file pays its share of collecting garbage.
func secondsToCheck(path string, queues int) float64 {
	sizes := map[string]yarn.Resources{yarn.DefaultPartition: {Memory: 1 << 47, VCores: 1 << 16}}
	options := checker.Options{Version: "3.4.1", Sizes: sizes}
	repeats := manyQueues / queues
	return quickest(func() float64 {
		began := time.Now()
		for range repeats {
			if result := must(checker.Run(context.Background(), path, options)); len(result.Queues) < queues {
				panic(fmt.Sprint("check refuses ", path, ": ", result.Problems))
			}
		}
		return time.Since(began).Seconds() / float64(repeats)
	})
}

func secondsToRunCheck(path string) float64 {
	return quickest(func() float64 {
		command := exec.Command(lab.Path("bin", "yarn_exporter"), "check", path, "--hadoop.version=3.4.1", "--cluster.memory=128TiB",
			"--cluster.vcores=65536")
		began := time.Now()
		const onlyWarnings = 1
		if err := command.Run(); command.ProcessState.ExitCode() != onlyWarnings {
			check(err)
		}
		return time.Since(began).Seconds()
	})
}

func secondsToStart(judge *lab.Judge, path string) float64 {
	return quickest(func() float64 {
		verdict := must(judge.Verdict(path))
		if verdict.Refused() {
			panic("Hadoop refuses " + path + ": " + verdict.Start)
		}
		return verdict.Seconds
	})
}

// capacityFileOf writes a file with a parent and nine leaves for each team, and a mapping for each leaf.
func capacityFileOf(teams int) string {
	var text strings.Builder
	set := func(key string, value any) {
		fmt.Fprintf(&text, "  <property>\n    <name>yarn.scheduler.capacity.%s</name>\n    <value>%v</value>\n  </property>\n", key, value)
	}
	var mappings []string
	set("maximum-applications", 1_000_000)
	set("root.acl_submit_applications", " ")
	set("root.acl_administer_queue", "yarn")
	set("root.queues", repeat(teams, func(team int) string { return fmt.Sprint("team", team) }))
	for team := range teams {
		parent := fmt.Sprint("root.team", team)
		set(parent+".capacity", 100/float64(teams))
		set(parent+".queues", repeat(queuesPerTeam-1, func(leaf int) string { return fmt.Sprintf("t%dq%d", team, leaf) }))
		for leaf := range queuesPerTeam - 1 {
			path := fmt.Sprintf("%s.t%dq%d", parent, team, leaf)
			percent := 10
			if leaf == 0 {
				percent = 20
			}
			set(path+".capacity", percent)
			set(path+".maximum-capacity", 50)
			set(path+".user-limit-factor", 2)
			set(path+".acl_submit_applications", fmt.Sprintf("user%d_%d team%[1]d", team, leaf))
			mappings = append(mappings, fmt.Sprintf("u:user%d_%d:%s", team, leaf, path))
		}
	}
	set("queue-mappings", strings.Join(mappings, ","))
	return "<configuration>\n" + text.String() + "</configuration>\n"
}

// fairFileOf writes a file with a parent and nine leaves for each team.
func fairFileOf(teams int) string {
	const leaf = `    <queue name="q%d">
      <weight>2</weight>
      <minResources>4096 mb, 2 vcores</minResources>
      <maxResources>409600 mb, 200 vcores</maxResources>
      <maxRunningApps>50</maxRunningApps>
      <aclSubmitApps>user%[1]d team%d</aclSubmitApps>
    </queue>
`
	var text strings.Builder
	for team := range teams {
		fmt.Fprintf(&text, "  <queue name=\"team%d\">\n", team)
		for i := range queuesPerTeam - 1 {
			fmt.Fprintf(&text, leaf, i, team)
		}
		text.WriteString("  </queue>\n")
	}
	return "<allocations>\n" + text.String() + "</allocations>\n"
}

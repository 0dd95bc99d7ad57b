//go:build e2e

package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/check/queuefile"
)

// replace reloads a file, and returns what we say about that reload.
func (f *fairLab) replace(t *testing.T, allocations string) []problem.Problem {
	t.Helper()
	problems := f.check(t, allocations).Refresh(queuefile.InForce{Queues: f.queues()})
	f.reload(t, allocations)
	return problems
}

func (f *fairLab) expectCrash(t *testing.T) {
	t.Helper()
	eventually(t, 2*time.Minute, "the ResourceManager ends", func() bool { return get(f.URLs[0]+"/ws/v1/cluster/info") == "" })
}

func TestLiveAFairReloadDiffersFromAStart(t *testing.T) {
	if testing.Short() {
		t.Skip("this test takes some minutes")
	}
	const (
		leaf    = `<queue name="a"><maxRunningApps>5</maxRunningApps></queue>`
		parent  = `<queue name="a"><queue name="c"/></queue>`
		rejects = `<queuePlacementPolicy><rule name="specified" create="false"/><rule name="reject"/></queuePlacementPolicy>`
	)
	for _, release := range []string{"2.10.2", "3.4.1"} {
		start := func(t *testing.T, allocations string) *fairLab {
			f := startFairLab(t, release, allocations, "yarn.resourcemanager.recovery.enabled true")
			f.run(t, "submit job queue=a", "running job")
			return f
		}
		// restart expects that only Hadoop 2 loses the ResourceManager, and that we have said so.
		restart := func(t *testing.T, f *fairLab, problems []problem.Problem) {
			warned := slices.ContainsFunc(problems, func(p problem.Problem) bool { return p.Check == problem.RestartKills })
			if warned != (release == "2.10.2") {
				t.Errorf("got %v", problems)
			}
			do(t, f.Lab, "try restart")
			if warned {
				f.expectCrash(t)
			} else {
				f.expect(t, "app job", "holds 1")
			}
		}

		t.Run(release+"/refused", func(t *testing.T) {
			f := start(t, leaf)
			expectCheck(t, f.replace(t, `<queue name="a"><maxRunningApps>9</maxRunningApps><weight/></queue>`), problem.RefreshRefused)
			f.expect(t, "apps root.a", "5")
			if answer := do(t, f.Lab, "try restart"); !strings.Contains(answer, "ResourceManager exited") {
				t.Errorf("the restart answers %q", answer)
			}
		})
		t.Run(release+"/converted", func(t *testing.T) {
			f := start(t, leaf)
			expectCheck(t, f.replace(t, parent), problem.NeedsRestart)
			f.expect(t, "leaf root.a", "true")
			f.killAll(t)
			eventually(t, time.Minute, "the queue is empty", func() bool {
				return len(f.check(t, parent).Refresh(queuefile.InForce{Queues: f.queues()})) == 0
			})
			f.reload(t, parent)
			f.expect(t, "leaf root.a", "false")
		})
		t.Run(release+"/converted and restarted", func(t *testing.T) {
			f := start(t, leaf)
			restart(t, f, f.replace(t, parent))
		})
		t.Run(release+"/removed and restarted", func(t *testing.T) {
			f := start(t, leaf+rejects)
			problems := f.replace(t, rejects)
			expectCheck(t, problems, problem.UnlistedQueue)
			f.expect(t, "apps root.a", "NaN")
			restart(t, f, problems)
		})
		t.Run(release+"/half done", func(t *testing.T) {
			const users = `<queue name="a" type="parent"><maxChildResources>4096 mb, 4 vcores</maxChildResources></queue>`
			old := users + `<queue name="b"><queue name="c"/></queue>`
			changed := users + `<queue name="b"/>`
			f := startFairLab(t, release, old)
			f.run(t, "submit job queue=a.alice", "running job")
			refused := problem.Refused(f.check(t, changed).Refresh(f.check(t, old).InForce()))
			problems := f.replace(t, changed)
			if refused {
				expectCheck(t, problems, problem.NeedsRestart)
				f.expect(t, "max root.a.alice", "16 GiB, 16 vcores")
				do(t, f.Lab, "refresh")
			}
			f.expect(t, "max root.a.alice", "4 GiB, 4 vcores")
		})
		for _, next := range []string{leaf, inRoot(leaf)} {
			t.Run(release+"/root dropped or kept", func(t *testing.T) {
				old := inRoot(leaf + `<queue name="dropped"/>`)
				f := startFairLab(t, release, old)
				warned := len(f.check(t, next).Refresh(f.check(t, old).InForce())) > 0
				f.reload(t, next)
				// Hadoop removes empty queues every ten seconds.
				time.Sleep(25 * time.Second)
				f.run(t, "submit job queue=a")
				if warned {
					f.expectCrash(t)
				} else {
					f.expect(t, "app job", "holds 1")
				}
			})
		}
		t.Run(release+"/policy", func(t *testing.T) {
			// The queue root.a is no longer listed, so its policy is the default, which root's new policy does not allow.
			const drf = "<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>"
			const fairQueue = `<schedulingPolicy>fair</schedulingPolicy>`
			f := start(t, drf+`<queue name="a"/>`)
			changed := drf + inRoot(fairQueue+`<queue name="default">`+fairQueue+`</queue>`)
			expectCheck(t, f.replace(t, changed), problem.NeedsRestart)
			f.expect(t, "policy root", "drf")
			f.killAll(t)
			do(t, f.Lab, "restart")
			f.expect(t, "policy root", "fair")
		})
	}
}

// TestLiveTheFairVerdictsAreHadoops puts the table of the package's own test to real Hadoop.
func TestLiveTheFairVerdictsAreHadoops(t *testing.T) {
	table := string(must(os.ReadFile(lab.Path("internal", "check", "fair", "testdata", "verdicts.txt"))))
	for _, release := range firstIfShort("3.4.1", "2.9.2", "2.10.2", "3.3.6", "3.5.0") {
		judge := lab.NewJudge(release)
		for line := range strings.Lines(table) {
			fields := strings.Split(strings.TrimSpace(line), " | ")
			if len(fields) != 3 {
				continue
			}
			path := writeAllocations(t, fields[2])
			if strings.Contains(fields[2], "allocations") {
				path = writeFile(t, "fair-scheduler.xml", fields[2])
			}
			refused := fields[0] == "all" || slices.Contains(strings.Fields(fields[0]), must(queuefile.ParseRelease(release)).String())
			if verdict := must(judge.Verdict(path)); verdict.Refused() != refused {
				t.Errorf("%s: Hadoop %s says %+v", line, release, verdict)
			}
		}
		if err := judge.Stop(); err != nil {
			t.Error(err)
		}
	}
}

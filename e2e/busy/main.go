// Command busy prints a scenario for a random, busy and healthy cluster: nothing in it may raise a warning.
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const capacity = "set yarn.scheduler.capacity."

type generator struct {
	*rand.Rand
	leaves, labelled []string
	nodes, submitted int
	// running has the names of the applications that have not been killed.
	running []string
}

func main() {
	seed := flag.Uint64("seed", 1, "the same seed gives the same scenario")
	minutes := flag.Int("minutes", 20, "how long it runs")
	releases := flag.String("releases", "3.4.1", "where to record it")
	flag.Parse()

	fmt.Printf("# releases: %s\n# Made by: go run ./e2e/busy -seed %d -minutes %d -releases '%[1]s'\n", *releases, *seed, *minutes)
	g := &generator{Rand: rand.New(rand.NewPCG(*seed, 0))}
	g.cluster()
	for elapsed, nextFailover := 0, 300; elapsed < 60**minutes; {
		for range 1 + g.IntN(3) {
			g.step()
		}
		// Now and then nothing happens for long enough that a stall could be suspected.
		pause := pick(g, 2, 3, 5, 5, 8, 10, 10, 15, 15, 60)
		fmt.Println("wait", pause)
		if elapsed += pause; elapsed > nextFailover {
			fmt.Println("failover")
			nextFailover += 400
		}
	}
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) cluster() {
	fmt.Println("set yarn.node-labels.enabled true")
	if g.IntN(2) == 0 {
		fmt.Println(capacity + "resource-calculator org.apache.hadoop.yarn.util.resource.DominantResourceCalculator")
	}
	fmt.Println(capacity + "root.queues org0,org1,org2,org3")
	fmt.Println(capacity + "root.accessible-node-labels.gpu.capacity 100")
	fmt.Println(capacity + "root.org0.accessible-node-labels.gpu.capacity 100")
	for org := range 4 {
		fmt.Printf("%sroot.org%d.capacity 25\n%[1]sroot.org%[2]d.maximum-capacity %d\n", capacity, org, pick(g, 30, 50, 100))
		fmt.Printf("%sroot.org%d.queues q%[2]d0,q%[2]d1,q%[2]d2,q%[2]d3\n", capacity, org)
		for team := range 4 {
			leaf := fmt.Sprintf("q%d%d", org, team)
			prefix := fmt.Sprintf("%sroot.org%d.%s.", capacity, org, leaf)
			g.leaves = append(g.leaves, leaf)
			fmt.Printf("%scapacity 25\n%[1]smaximum-capacity %d\n", prefix, pick(g, 40, 100, 100))
			fmt.Printf("%suser-limit-factor %d\n%[1]sminimum-user-limit-percent %[3]d\n", prefix, pick(g, 1, 2, 10), pick(g, 25, 100))
			fmt.Printf("%smaximum-am-resource-percent %v\n", prefix, pick(g, 0.05, 0.3, 1))
			if org == 0 {
				g.labelled = append(g.labelled, leaf)
				fmt.Println(prefix + "accessible-node-labels.gpu.capacity 25")
			}
		}
	}
	fmt.Println("start ha")
	for rack := range 3 {
		fmt.Printf("node %d %d count=4 rack=/r%d\n", pick(g, 8192, 16384, 24576), pick(g, 8, 16), rack)
	}
	fmt.Println("node 16384 8 count=3 label=gpu")
	g.nodes = 15
}

func (g *generator) step() {
	if len(g.running) > 0 && g.IntN(40) < len(g.running) {
		i := g.IntN(len(g.running))
		fmt.Println("kill", g.running[i])
		g.running = slices.Delete(g.running, i, i+1)
		return
	}
	g.submitted++
	app, leaf := fmt.Sprint("app", g.submitted), pick(g, g.leaves...)
	g.running = append(g.running, app)
	fmt.Printf("submit %s queue=%s user=user%d am=%d beat=1000\n", app, leaf, g.IntN(6), pick(g, 1024, 2048))
	// A blacklist that comes before every request cannot hold a node that the application has reserved.
	for range pick(g, 0, 0, 1, 3) {
		fmt.Println("blacklist", app, pick(g, g.node(), g.node(), fmt.Sprint("/r", g.IntN(3))))
	}
	for range 1 + g.IntN(2) {
		options := pick(g, "", "", "seconds=20", "seconds=5 repeat", "seconds=90", "seconds=45 repeat")
		if slices.Contains(g.labelled, leaf) && g.IntN(2) == 0 {
			options += " label=gpu"
		} else if g.IntN(6) == 0 {
			options += " node=" + g.node() + pick(g, "", " strict")
		}
		fmt.Println(strings.TrimSpace(fmt.Sprintln("ask", app, 1+g.IntN(10), pick(g, 1024, 2048, 3072, 6144, 8192), pick(g, 1, 1, 2, 4), options)))
	}
}

func (g *generator) node() string { return fmt.Sprintf("n%d.lab", 1+g.IntN(g.nodes)) }

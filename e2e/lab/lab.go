// Package lab drives a real ResourceManager from Go, and reads scenarios and what became of them.
package lab

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// portsPerLab covers two ResourceManagers and the nodes.
const portsPerLab = 20

// Releases lists the Hadoop releases that the lab runs.
func Releases() []string { return []string{"2.9.2", "2.10.2", "3.3.6", "3.4.1", "3.5.0"} }

// Path gives the place of a file in the project.
func Path(parts ...string) string {
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(source), "..", ".."}, parts...)...)
}

// Lab is a running lab.
type Lab struct {
	// URLs has the ResourceManagers' web addresses, once they are started.
	URLs     []string
	Timeline Timeline
	// Facts is the answer to "start".
	Facts map[string]string

	port int
	// claim holds the last port of the block, to keep other labs out of it.
	claim   net.Listener
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

// Start starts a lab on free loopback ports. Its ResourceManagers wait for the command "start".
func Start(release string, env ...string) (*Lab, error) { return StartAs("lab", release, env...) }

// StartAs starts another of the lab's scripts, with its options: "node", or "secure https".
func StartAs(script, release string, env ...string) (*Lab, error) {
	l := &Lab{Facts: map[string]string{}}
	if err := l.claimPorts(); err != nil {
		return nil, err
	}
	words := strings.Fields(script)
	l.process = exec.Command(Path("e2e", "lab", words[0]), append([]string{release, strconv.Itoa(l.port)}, words[1:]...)...)
	l.process.Stderr, l.process.Env = os.Stderr, append(os.Environ(), env...)
	in, inErr := l.process.StdinPipe()
	out, outErr := l.process.StdoutPipe()
	l.in, l.out = in, bufio.NewReader(out)
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return l, l.process.Start()
}

// claimPorts finds a free block below the range that outgoing connections use.
func (l *Lab) claimPorts() error {
	for range 100 {
		l.port = 20_000 + portsPerLab*rand.IntN(500)
		free := 0
		for ; free < portsPerLab; free++ {
			listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", l.port+portsPerLab-1-free))
			if err != nil {
				break
			}
			if free == 0 {
				l.claim = listener
			} else {
				_ = listener.Close()
			}
		}
		if free == portsPerLab {
			return nil
		}
		if free > 0 {
			_ = l.claim.Close()
		}
	}
	return errors.New("no free block of ports")
}

// Do runs one command, notes it in the timeline, and returns its answer once it has taken effect.
func (l *Lab) Do(command string) (string, error) {
	words := strings.Fields(command)
	if words[0] == "wait" {
		return "", l.wait(words[1])
	}
	answer, err := l.send(command)
	if err != nil {
		return "", err
	}
	if words[0] == "start" {
		for fact := range strings.FieldsSeq(answer) {
			name, value, _ := strings.Cut(fact, "=")
			l.Facts[name] = value
		}
		l.URLs = []string{fmt.Sprintf("http://127.0.0.1:%d", l.port)}
		if len(words) > 1 && words[1] == "ha" {
			l.URLs = append(l.URLs, fmt.Sprintf("http://127.0.0.1:%d", l.port+10))
		}
	}
	if words[0] != "set" {
		l.Timeline = append(l.Timeline, Event{time.Now(), words, answer})
	}
	return answer, nil
}

// wait notes the truth for any rate, once a second.
func (l *Lab) wait(seconds string) error {
	length, err := time.ParseDuration(seconds + "s")
	for end := time.Now().Add(length); err == nil && time.Now().Before(end); {
		time.Sleep(time.Second)
		_, err = l.Do("granted")
	}
	return err
}

func (l *Lab) send(command string) (string, error) {
	if _, err := fmt.Fprintln(l.in, command); err != nil {
		return "", fmt.Errorf("lab: %s: %w", command, err)
	}
	line, _ := l.out.ReadString('\n')
	answer, ok := strings.CutPrefix(line, "ok "+command)
	if !ok {
		return "", fmt.Errorf("lab: %s: answered %q", command, line)
	}
	return strings.TrimSpace(answer), nil
}

// Command prepares a program that can reach the lab's daemons. Real NodeManagers are in a network of their own.
func (l *Lab) Command(program string, args ...string) *exec.Cmd {
	process := exec.Command(program, args...)
	if pid := l.Facts["namespaces"]; pid != "" {
		process = exec.Command("nsenter", append([]string{"--target", pid, "--net", program}, args...)...)
	}
	process.Stderr = os.Stderr
	return process
}

// Agents gives the web address of each real NodeManager, by its host.
func (l *Lab) Agents() map[string]string {
	urls := map[string]string{}
	nodes, _ := strconv.Atoi(l.Facts["nodes"])
	for n := 1; n <= nodes; n++ {
		urls[fmt.Sprintf("n%d.lab", n)] = fmt.Sprintf("http://127.0.0.1%d:8042", n)
	}
	return urls
}

// Stop ends the lab and its ResourceManagers.
func (l *Lab) Stop() error {
	if l.process.ProcessState != nil {
		return nil
	}
	return errors.Join(l.in.Close(), l.process.Wait(), l.claim.Close())
}

package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/yarntest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"yarn_exporter": main}) }

// Each script has a stand-in ResourceManager at $RM, a NodeManager at $NM, and free loopback addresses in $LISTEN and $NOBODY.
func TestCommandLine(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			rm := yarntest.NewManager()
			rm.AddNode(8192, 1024)
			server := httptest.NewServer(yarntest.NewNetwork(rm))
			env.Defer(server.Close)
			env.Setenv("RM", server.Listener.Addr().String())
			other := httptest.NewServer(yarntest.NewNetwork(yarntest.NewManager()))
			env.Defer(other.Close)
			env.Setenv("OTHER_RM", other.Listener.Addr().String())
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			nm := yarntest.NewNodeManager()
			nm.States[yarntest.ContainerID(1)] = "RUNNING"
			nodeManager := httptest.NewServer(nm)
			env.Defer(nodeManager.Close)
			env.Setenv("ESCAPE", "\x1b\xff")
			env.Setenv("NM", nodeManager.URL)
			env.Setenv("RECORDINGS", lab.Path("e2e", "recordings", "3.4.1"))
			timeline, err := lab.LoadTimeline(lab.Path("e2e", "recordings", "3.4.1", "waiting-limits.timeline"))
			if err != nil {
				return err
			}
			env.Setenv("CLUSTER", strings.TrimSuffix(timeline.Application("first-am"), "_0001"))
			for _, name := range []string{"LISTEN", "NOBODY"} {
				listener, err := listenOnQuietPort()
				if err != nil {
					return err
				}
				defer listener.Close()
				env.Setenv(name, listener.Addr().String())
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"shows": shows, "exits": exits, "expand": expand, "hangup": hangup, "token": token, "fill": fill},
	})
}

// expand FILE... fills the script's variables in.
func expand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
	}
}

// token FILE makes "shows" send the token in that file.
func token(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("TOKEN", strings.TrimSpace(ts.ReadFile(args[0])))
}

// hangup sends SIGHUP to what runs in the background.
func hangup(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.BackgroundCmds()[0].Process.Signal(syscall.SIGHUP))
}

// exits CODE ARGUMENT... runs the exporter and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if failure, failed := errors.AsType[*exec.ExitError](ts.Exec("yarn_exporter", args[1:]...)); failed {
		code = failure.ExitCode()
	}
	if fmt.Sprint(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// shows PATH REGEXP waits until the exporter's page matches, and makes that the script's stdout.
func shows(ts *testscript.TestScript, _ bool, args []string) {
	var page []byte
	for deadline := time.Now().Add(time.Minute); !regexp.MustCompile("(?m)" + args[1]).Match(page); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("no match in:\n%s", page)
		}
		request := must(http.NewRequest(http.MethodGet, "http://"+ts.Getenv("LISTEN")+args[0], nil))
		if token := ts.Getenv("TOKEN"); token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		if reply, err := http.DefaultClient.Do(request); err == nil {
			page, _ = io.ReadAll(reply.Body)
			_ = reply.Body.Close()
		}
	}
	fmt.Fprint(ts.Stdout(), string(page))
}

// portsTaken counts the ports that listenOnQuietPort has tried, so that no two scripts get the same port.
var portsTaken atomic.Int32

// listenOnQuietPort takes a port below those that the kernel and the lab hand out, so no other test gets it before a script uses it.
func listenOnQuietPort() (listener net.Listener, err error) {
	const lowest, count = 10_000, 10_000
	for range 100 {
		port := lowest + (100*os.Getpid()+int(portsTaken.Add(1)))%count
		if listener, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			break
		}
	}
	return listener, err
}

package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"yarn_exporter/internal/yarntest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"yarn_exporter": main}) }

// Each script has a stand-in ResourceManager at $RM, and free loopback addresses in $LISTEN and $NOBODY.
func TestCommandLine(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			rm := yarntest.NewManager()
			rm.AddNode(8192, 1024)
			server := httptest.NewServer(yarntest.NewNetwork(rm))
			env.Defer(server.Close)
			env.Setenv("RM", server.Listener.Addr().String())
			for _, name := range []string{"LISTEN", "NOBODY"} {
				listener, err := net.Listen("tcp", "127.0.0.1:0")
				if err != nil {
					return err
				}
				defer listener.Close()
				env.Setenv(name, listener.Addr().String())
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"shows": shows},
	})
}

// shows PATH REGEXP waits until the exporter's page matches, and makes that the script's stdout.
func shows(ts *testscript.TestScript, _ bool, args []string) {
	var page []byte
	for deadline := time.Now().Add(time.Minute); !regexp.MustCompile("(?m)" + args[1]).Match(page); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("no match in:\n%s", page)
		}
		if reply, err := http.Get("http://" + ts.Getenv("LISTEN") + args[0]); err == nil {
			page, _ = io.ReadAll(reply.Body)
			_ = reply.Body.Close()
		}
	}
	fmt.Fprint(ts.Stdout(), string(page))
}

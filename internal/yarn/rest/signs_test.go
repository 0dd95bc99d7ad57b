package rest

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"example.com/yarn_exporter.git/internal/catalogue"
	"example.com/yarn_exporter.git/internal/redact"
	"example.com/yarn_exporter.git/internal/yarn"
)

func recorded(r *redact.Redactor, path string, status int, body string) string {
	var out strings.Builder
	reply := r.Reply(&out, "http://rm:8088"+path, status)
	_, _ = reply.Write([]byte(body))
	reply.Flush()
	return out.String()
}

// searches are the functions with which a classifier looks for a phrase.
var searches = []string{
	"has", "containsAny", "strings.Contains", "strings.HasPrefix", "strings.HasSuffix", "strings.Cut", "strings.CutPrefix", "strings.Index",
}

// signsIn returns the phrases that a package's code looks for. It reads the named functions, or every function if none is named.
func signsIn(t *testing.T, directory string, names ...string) (signs []string) {
	t.Helper()
	signsByFunction := map[string][]string{}
	paths, _ := filepath.Glob(filepath.Join(directory, "*.go"))
	for _, path := range paths {
		// Logs are never recorded.
		if strings.HasSuffix(path, "_test.go") || strings.HasSuffix(path, "cause/logs.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			function, isFunction := declaration.(*ast.FuncDecl)
			if isFunction && (len(names) == 0 || slices.Contains(names, function.Name.Name)) {
				signsByFunction[function.Name.Name] = signsOf(function)
				signs = append(signs, signsOf(function)...)
			}
		}
	}
	isMissing := func(name string) bool { return len(signsByFunction[name]) == 0 }
	if len(signs) == 0 || slices.ContainsFunc(names, isMissing) {
		t.Fatalf("%s lacks signs in one of %v: point this test at where the classifier has moved", directory, names)
	}
	return signs
}

// nameOf returns a name such as "has" or "strings.Cut", or "" for any other expression.
func nameOf(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.Ident:
		return expression.Name
	case *ast.SelectorExpr:
		return nameOf(expression.X) + "." + expression.Sel.Name
	}
	return ""
}

// signsOf returns the string literals that a function passes to one of the searches, or lists in a table.
func signsOf(function *ast.FuncDecl) (signs []string) {
	collect := func(nodes []ast.Expr) {
		for _, node := range nodes {
			if field, hasName := node.(*ast.KeyValueExpr); hasName {
				node = field.Value
			}
			if literal, is := node.(*ast.BasicLit); is && literal.Kind == token.STRING {
				sign, _ := strconv.Unquote(literal.Value)
				signs = append(signs, sign)
			}
		}
	}
	ast.Inspect(function, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			if slices.Contains(searches, nameOf(node.Fun)) {
				collect(node.Args)
			}
		case *ast.CompositeLit:
			// An Account holds the exporter's own sentences, which nothing searches for.
			if nameOf(node.Type) != "Account" {
				collect(node.Elts)
			}
		}
		return true
	})
	return signs
}

func messageSigns(t *testing.T) []string {
	t.Helper()
	signs := slices.Concat(
		signsIn(t, "../../cause"), signsIn(t, ".", "launchOf", "explainErrorPage"), signsIn(t, "../../detect/nodes", "blamesDisks"),
	)
	// KMGT is searched for a unit's prefix, and is not a phrase.
	// A recording keeps the indentation of each line.
	return slices.DeleteFunc(signs, func(sign string) bool { return sign == "KMGT" || strings.TrimSpace(sign) == "" })
}

func TestEverySignOfTheClassifierIsKept(t *testing.T) {
	r := redact.New()
	for _, sign := range messageSigns(t) {
		text := "xx" + sign + "xx"
		if sign == "at " { // It is looked for only at the start of a line.
			text = "\t" + sign + "xx"
		}
		if got := r.Message(text); !strings.Contains(got, sign) {
			t.Errorf("%q became %q: add it to the signs in internal/redact/phrases.go", text, got)
		}
	}
	for _, sign := range signsIn(t, ".", "refusalKindOf", "skippedForBlacklist") {
		if got := recorded(r, ActivityEndpoint("").Path, 200, `{"diagnostic":"xx`+sign+`xx"}`); !strings.Contains(got, sign) {
			t.Errorf("%q became %s: add it to activitySigns in internal/redact/phrases.go", sign, got)
		}
	}
}

type failureCase struct {
	Name        string `json:"name"`
	Type        string `json:"applicationType"`
	State       string `json:"state"`
	FinalStatus string `json:"finalStatus"`
	Diagnostics string `json:"diagnostics"`
	ID          string `json:"id"`
}

// classified gives all that is concluded from a failure, but for the message. With a redactor, it goes by the recorded reply.
func classified(r *redact.Redactor, c failureCase) (conclusions string, exit yarn.Exit) {
	c.ID = "application_1_1"
	app, _ := json.Marshal(c)
	body := `{"apps":{"app":[` + string(app) + `]}}`
	if r != nil {
		body = recorded(r, EndedEndpoint(0).Path, 200, body)
	}
	list, err := EndedEndpoint(0).Decode(body)
	if err != nil {
		return err.Error(), yarn.Exit{}
	}
	ended := list.List[0]
	exit = ended.Exit
	ended.Exit.Message = ""
	diagnostics := gjson.Get(body, "apps.app.0.diagnostics").String()
	return fmt.Sprintf("%+v %+v %v", ended.Outcome, ended.Exit, launchOf(diagnostics)), exit
}

func TestRealFailuresAreClassifiedTheSameInARecording(t *testing.T) {
	lines, err := os.ReadFile(sharedFailures)
	if err != nil {
		t.Skip(err)
	}
	r := redact.New()
	likenesses := map[string]string{}
	count := 0
	for line := range strings.Lines(string(lines)) {
		var c failureCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		count++
		want, exit := classified(nil, c)
		got, recordedExit := classified(r, c)
		if got != want {
			t.Errorf("%s: got %s, want %s", c.Name, got, want)
		}
		if other, seen := likenesses[recordedExit.Likeness()]; seen && other != exit.Likeness() {
			t.Errorf("%s is now like %s", c.Name, other)
		}
		likenesses[recordedExit.Likeness()] = exit.Likeness()
	}
	if count < 49 {
		t.Errorf("only %d cases", count)
	}
}

const sharedFailures = "../../../../shared/cases/failures.jsonl"

func TestAnyMixOfSignsIsClassifiedTheSameInARecording(t *testing.T) {
	pieces := append(slices.Concat(messageSigns(t), catalogue.BuiltIn().Phrases()),
		"AM Container for appattempt_17_0001_000001 exited with  exitCode: 1\n", "AM Container for appattempt_17_0001_000001 exited with  exitCode: -104\n",
		"is running beyond virtual memory limits. Current usage: 291.9 MB of 1 GB physical memory used; 2.2 GB of 2.1 GB virtual memory used. ",
		"most recent failure: Lost task 3.3 in stage 1.0 (TID 17) (n2.example.com executor 5)", "[2026-01-02 03:04:05.678]",
	)
	piece := rapid.OneOf(rapid.SampledFrom(pieces), rapid.SampledFrom([]string{"\n", "\n\t", " ", "user's text", "42", "/home/al/x"}))
	r := redact.New()
	rapid.Check(t, func(t *rapid.T) {
		c := failureCase{
			State: rapid.SampledFrom([]string{"FAILED", "FINISHED"}).Draw(t, "state"), FinalStatus: rapid.SampledFrom([]string{"FAILED", "KILLED"}).Draw(t, "status"),
			Diagnostics: strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "diagnostics"), ""),
		}
		want, _ := classified(nil, c)
		if got, _ := classified(r, c); got != want {
			t.Fatalf("%q became %q: got %s, want %s", c.Diagnostics, r.Message(c.Diagnostics), got, want)
		}
	})
}

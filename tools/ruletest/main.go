// Command ruletest runs promtool's rule tests on the engine of the current Prometheus. It builds in a fifth of the time of promtool.
//
// usage: ruletest FILE...
package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/model"
	"github.com/prometheus/common/promslog"
	"github.com/prometheus/prometheus/model/labels"
	"github.com/prometheus/prometheus/promql/parser"
	"github.com/prometheus/prometheus/promql/promqltest"
	"github.com/prometheus/prometheus/rules"
	"go.yaml.in/yaml/v3"
)

// testFile is the part of promtool's format that the tests use. Any other key is an error.
type testFile struct {
	RuleFiles []string       `yaml:"rule_files"`
	Interval  model.Duration `yaml:"evaluation_interval"`
	Tests     []test
}

type test struct {
	Name     string
	Interval model.Duration
	Input    []struct{ Series, Values string } `yaml:"input_series"`
	Alerts   []alertCheck                      `yaml:"alert_rule_test"`
	Queries  []queryCheck                      `yaml:"promql_expr_test"`
}

type alertCheck struct {
	At   model.Duration `yaml:"eval_time"`
	Name string         `yaml:"alertname"`
	Want []struct {
		Labels      map[string]string `yaml:"exp_labels"`
		Annotations map[string]string `yaml:"exp_annotations"`
	} `yaml:"exp_alerts"`
}

type queryCheck struct {
	At   model.Duration `yaml:"eval_time"`
	Expr string
	Want []struct {
		Labels string
		Value  float64
	} `yaml:"exp_samples"`
}

func main() {
	failed := len(os.Args) < 2
	for _, path := range os.Args[1:] {
		if err := runFile(path); err != nil {
			fmt.Printf("FAIL\t%s\n%v\n", path, err)
			failed = true
		} else {
			fmt.Printf("ok  \t%s\n", path)
		}
	}
	if failed {
		os.Exit(1)
	}
}

func runFile(path string) error {
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	file, decoder := testFile{Interval: model.Duration(time.Minute)}, yaml.NewDecoder(in)
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil {
		return err
	}
	for i, name := range file.RuleFiles {
		file.RuleFiles[i] = filepath.Join(filepath.Dir(path), name)
	}
	for _, t := range file.Tests {
		if failure := t.run(file.RuleFiles, time.Duration(file.Interval)); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", t.Name, failure))
		}
	}
	return err
}

func (t test) run(ruleFiles []string, step time.Duration) (failures error) {
	load := "load " + t.Interval.String() + "\n"
	for _, input := range t.Input {
		load += "  " + input.Series + " " + input.Values + "\n"
	}
	store, err := promqltest.NewLazyLoader(load, promqltest.LazyLoaderOpts{})
	if err != nil {
		return err
	}
	defer store.Close()
	store.SubqueryInterval = step
	ctx, start, query := context.Background(), time.Unix(0, 0).UTC(), rules.EngineQueryFunc(store.QueryEngine(), store.Storage())
	manager := rules.NewManager(&rules.ManagerOptions{
		QueryFunc: query, AppendableV2: store.Storage(), Context: ctx, Logger: promslog.NewNopLogger(),
		NotifyFunc: func(context.Context, string, ...*rules.Alert) {},
	})
	loaded, errs := manager.LoadGroups(step, labels.EmptyLabels(), "", nil, false, ruleFiles...)
	if len(errs) > 0 {
		return errors.Join(errs...)
	}
	groups := slices.Collect(maps.Values(loaded))
	for at, checks := time.Duration(0), len(t.Alerts)+len(t.Queries); checks > 0; at += step {
		store.WithSamplesTill(start.Add(at), func(failure error) { err = failure })
		for _, group := range groups {
			group.Eval(ctx, start.Add(at))
			for _, rule := range group.Rules() {
				err = errors.Join(err, rule.LastError())
			}
		}
		if err != nil {
			return err
		}
		due := func(check model.Duration) bool { return time.Duration(check).Truncate(step) == at }
		for _, check := range t.Alerts {
			if due(check.At) {
				checks, failures = checks-1, errors.Join(failures, check.run(groups))
			}
		}
		for _, check := range t.Queries {
			if due(check.At) {
				checks, failures = checks-1, errors.Join(failures, check.run(ctx, query, start))
			}
		}
	}
	return failures
}

func (c alertCheck) run(groups []*rules.Group) error {
	var got, want []string
	exists := false
	for _, group := range groups {
		for _, rule := range group.AlertingRules() {
			exists = exists || rule.Name() == c.Name
			for _, alert := range rule.ActiveAlerts() {
				if rule.Name() == c.Name && alert.State == rules.StateFiring {
					got = append(got, labels.NewBuilder(alert.Labels).Del("alertname").Labels().String()+alert.Annotations.String())
				}
			}
		}
	}
	if !exists {
		return fmt.Errorf("there is no alert %s", c.Name)
	}
	for _, alert := range c.Want {
		want = append(want, labels.FromMap(alert.Labels).String()+labels.FromMap(alert.Annotations).String())
	}
	return compare(c.Name, c.At, got, want)
}

func (c queryCheck) run(ctx context.Context, query rules.QueryFunc, start time.Time) error {
	samples, err := query(ctx, c.Expr, start.Add(time.Duration(c.At)))
	var got, want []string
	for _, sample := range samples {
		got = append(got, fmt.Sprint(sample.Metric, " ", sample.F))
	}
	for _, sample := range c.Want {
		series, parseErr := parser.NewParser(parser.Options{}).ParseMetric(sample.Labels)
		want, err = append(want, fmt.Sprint(series, " ", sample.Value)), errors.Join(err, parseErr)
	}
	return errors.Join(err, compare(c.Expr, c.At, got, want))
}

func compare(what string, at model.Duration, got, want []string) error {
	slices.Sort(got)
	if slices.Sort(want); slices.Equal(got, want) {
		return nil
	}
	return fmt.Errorf("%s at %s:\n   got %s\n  want %s", what, at, strings.Join(got, "\n       "), strings.Join(want, "\n       "))
}

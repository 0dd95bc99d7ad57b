package main

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// The effects that check predicts.
const (
	starts     = "starts"
	gains      = "gains"
	stillWaits = "still_waits"
	overLimit  = "over_limit"
)

// outcome is an effect on an application.
type outcome struct{ application, effect string }

func (t *trial) applyAndJudgeEffects() error {
	before, err := t.askWhenSettled()
	if err != nil {
		return err
	}
	oldQueues, err := t.readScheduler("before")
	if err != nil {
		return err
	}
	if err := t.do("scheduler-file "+filepath.Join(t.dir, "new.xml"), "refresh"); err != nil {
		return err
	}
	after, err := t.settle()
	if err != nil {
		return err
	}
	newQueues, err := t.readScheduler("after")
	if err != nil {
		return err
	}
	t.judgeEffects(before.applications(), after.applications(), oldQueues, newQueues)
	return errors.Join(t.save("before.txt", strings.Join(before, "\n")), t.save("after.txt", strings.Join(after, "\n")))
}

func (t *trial) judgeEffects(before, after map[string]*application, oldQueues, newQueues shownQueues) {
	predicted := map[outcome]bool{}
	for _, effect := range t.answer.Get("effects").Array() {
		// "unknown" predicts nothing, so whatever happens counts as not predicted.
		if name := effect.Get("effect").Str; name != "unknown" {
			predicted[outcome{application: effect.Get("application").Str, effect: name}] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(before)) {
		was, is := before[id], after[id]
		isOver := t.isOverLimit(was, before, newQueues)
		happened := map[string]bool{
			starts:     was.containers == 0 && is.containers > 0,
			gains:      was.containers > 0 && is.containers > was.containers,
			stillWaits: was.wanted > 0 && is.containers == was.containers,
			overLimit:  isOver,
		}
		// An application that was over a limit before the change need not be named.
		wasOver := t.isOverLimit(was, before, oldQueues)
		for _, effect := range []string{starts, gains, stillWaits, overLimit} {
			key := outcome{application: id, effect: effect}
			isPredicted := predicted[key]
			delete(predicted, key)
			switch {
			case isPredicted && !t.result.Effects.count(effect, happened[effect]):
				t.note("%s in %s: %s did not happen: %d containers, then %d", id, was.queue, effect, was.containers, is.containers)
			case !isPredicted && happened[effect] && (effect != overLimit || !wasOver):
				t.result.Effects.of(effect).Unpredicted++
				t.note("%s in %s: %s was not predicted: %d containers, then %d", id, was.queue, effect, was.containers, is.containers)
			}
		}
	}
	for unknown := range predicted {
		t.result.Effects.count(unknown.effect, false)
		t.note("%s: %s was predicted, but the lab knows no such application or effect", unknown.application, unknown.effect)
	}
}

// isOverLimit tells whether an application's queue, one of its ancestors or its user holds more than the limit that Hadoop shows.
func (c *cluster) isOverLimit(a *application, all map[string]*application, queues shownQueues) bool {
	for partition := range a.held {
		heldBy := func(belongs func(*application) bool) (sum size) {
			for _, other := range all {
				if belongs(other) {
					sum = sum.plus(other.held[partition])
				}
			}
			return sum
		}
		for path, queue := range queues {
			isInside := func(other *application) bool { return strings.HasPrefix(other.queue+".", path+".") }
			if _, maximum, isShown := c.bounds(queue, partition); isShown && isInside(a) && c.exceeds(heldBy(isInside), maximum) {
				return true
			}
		}
		isUsers := func(other *application) bool { return other.queue == a.queue && other.user == a.user }
		if limit, isShown := userLimit(queues[a.queue], a.user); isShown && partition == "" && c.exceeds(heldBy(isUsers), limit) {
			return true
		}
	}
	return false
}

// exceeds compares the resources that the scheduler limits. The FairScheduler keeps to a maximum of vcores under every policy.
func (c *cluster) exceeds(held, limit size) bool {
	return held.mb > limit.mb || (c.countsVCores || c.isFair()) && held.vcores > limit.vcores
}

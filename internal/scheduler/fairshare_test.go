package scheduler

import (
	"fmt"
	"math"
	"testing"

	"example.com/yarn_exporter.git/internal/yarn"
)

func TestFairSharesFollowWeightsWithinMinimumsAndMaximums(t *testing.T) {
	amount := func(n float64) yarn.Resources { return yarn.Resources{Memory: n * 1024 * yarn.MiB, VCores: n} }
	claim := func(weight, least, most float64) Claim {
		return Claim{Weight: weight, Min: amount(least), Max: amount(most)}
	}
	none := math.Inf(1)
	for want, claims := range map[string][]Claim{
		"[3 GiB, 3 vcores 9 GiB, 9 vcores]":     {claim(1, 0, none), claim(3, 0, none)},
		"[8 GiB, 8 vcores 4 GiB, 4 vcores]":     {claim(1, 0, none), claim(3, 0, 4)},
		"[2 GiB, 2 vcores 10 GiB, 10 vcores]":   {claim(0, 2, none), claim(1, 0, none)},
		"[10 GiB, 10 vcores 10 GiB, 10 vcores]": {claim(1, 10, none), claim(1, 10, none)},
		"[0 MiB, 0 vcores 5 GiB, 5 vcores]":     {claim(1, 0, 0), claim(1, 0, 5)},
	} {
		if got := fmt.Sprint(FairShares(claims, amount(12), false)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheFairAMLimitIsRoundedUpAsHadoopRoundsIt(t *testing.T) {
	memoryOnly := yarn.Resources{Memory: 10240 * yarn.MiB}
	maximum := yarn.Resources{Memory: 20480 * yarn.MiB, VCores: 15}
	if got := FairAMLimit(0.1, memoryOnly, maximum, maximum); got.Memory != 1025*yarn.MiB || got.VCores != 2 {
		t.Errorf("got %+v", got)
	}
}

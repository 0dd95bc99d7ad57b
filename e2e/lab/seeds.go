package lab

import (
	"cmp"
	"strconv"
	"strings"
)

// ParseSeeds reads a list of seeds and ranges of them, such as 1-70,201.
func ParseSeeds(list string) (seeds []uint64, err error) {
	for part := range strings.SplitSeq(list, ",") {
		from, to, _ := strings.Cut(part, "-")
		first, firstErr := strconv.ParseUint(from, 10, 32)
		last, lastErr := strconv.ParseUint(cmp.Or(to, from), 10, 32)
		if err := cmp.Or(firstErr, lastErr); err != nil {
			return nil, err
		}
		for seed := first; seed <= last; seed++ {
			seeds = append(seeds, seed)
		}
	}
	return seeds, nil
}

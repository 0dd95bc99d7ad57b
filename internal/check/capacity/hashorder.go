package capacity

import (
	"cmp"
	"slices"
)

// inHashOrder returns items in the order in which Java walks through a hash map or a hash set of their keys.
func inHashOrder[T any](items []T, keyOf func(T) string) []T {
	buckets := uint32(16)
	for len(items) > int(buckets/4*3) {
		buckets *= 2
	}
	bucketOf := func(item T) (hash uint32) {
		for _, character := range keyOf(item) {
			hash = 31*hash + uint32(character)
		}
		return (hash ^ hash>>16) % buckets
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(bucketOf(a), bucketOf(b)) })
}

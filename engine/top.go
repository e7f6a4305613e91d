package engine

import "slices"

// top returns the n least items in order, in time O(len(items) log n), and spoils
// the rest of the slice. compare must tell any two items apart that are not alike.
func top[T any](items []T, n int, compare func(a, b T) int) []T {
	if n == 0 {
		return nil
	}
	kept, bounded := items[:0], false
	for _, item := range items {
		if bounded && compare(item, kept[n-1]) >= 0 {
			continue
		}
		kept = append(kept, item)
		if len(kept)/2 == n {
			slices.SortFunc(kept, compare)
			kept, bounded = kept[:n], true
		}
	}
	slices.SortFunc(kept, compare)
	return kept[:min(n, len(kept))]
}

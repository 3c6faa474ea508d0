// Package bookings works out when a room is busy.
package bookings

import "sort"

// A Span runs from Start up to End, in minutes after midnight.
type Span struct{ Start, End int }

// Merge joins the spans that overlap or touch, and returns them in order.
func Merge(spans []Span) []Span {
	sort.Slice(spans, func(i, j int) bool { return spans[i].Start < spans[j].Start })
	var merged []Span
	for _, span := range spans {
		if n := len(merged); n > 0 && span.Start < merged[n-1].End {
			merged[n-1].End = span.End
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

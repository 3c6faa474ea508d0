package bookings

import (
	"reflect"
	"testing"
)

func check(t *testing.T, got, want []Span) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOverlapping(t *testing.T) {
	check(t, Merge([]Span{{570, 660}, {540, 600}}), []Span{{540, 660}})
}

func TestTouching(t *testing.T) {
	check(t, Merge([]Span{{540, 600}, {600, 630}}), []Span{{540, 630}})
}

func TestOneInsideAnother(t *testing.T) {
	check(t, Merge([]Span{{540, 720}, {600, 630}, {780, 840}}), []Span{{540, 720}, {780, 840}})
}

func TestInputKeepsItsOrder(t *testing.T) {
	spans := []Span{{780, 840}, {540, 600}}
	Merge(spans)
	check(t, spans, []Span{{780, 840}, {540, 600}})
}

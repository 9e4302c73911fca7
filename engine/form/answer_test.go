package form

import (
	"reflect"
	"testing"
)

func TestBlankItemsAreNoChoice(t *testing.T) {
	field := Field{Name: "sizes", Type: Multi, Options: []string{"S", "M"}, Required: true}
	for _, blank := range []any{[]any{""}, []string{" ", ""}} {
		if got, err := field.Parse(blank); err == nil {
			t.Errorf("%q passed for a required answer, as %q", blank, got)
		}
	}
	if got, err := field.Parse([]any{" ", "m"}); err != nil || !reflect.DeepEqual(got, []string{"M"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

package needs

import (
	"strings"
	"testing"

	"cinch/skills/internal/document"
	"cinch/skills/internal/scan"
)

func TestATagInPlaceOfAListIsAProblem(t *testing.T) {
	found := Find(document.Requires{}, []scan.File{{Path: "harness.yaml", Content: []byte("requires:\n  bins: !jq git\n")}})
	if len(found.Problems) != 1 || !strings.Contains(found.Problems[0], "as a tag") {
		t.Errorf("got %+v", found)
	}
}

package codemap

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkFirstRequest is all that the map costs a new process before its first request, on 50,000 files.
func BenchmarkFirstRequest(b *testing.B) {
	root, cache := b.TempDir(), b.TempDir()
	for i := range 50_000 {
		name := filepath.Join(root, fmt.Sprintf("src/p%d/m%d.py", i%2500, i))
		var text strings.Builder
		for j := range 20 {
			fmt.Fprintf(&text, "def step_%d_%d(load):\n    return weigh_%d(load) + %d\n\n\n", i, j, i/7+j, j)
		}
		if os.MkdirAll(filepath.Dir(name), 0o755) != nil || os.WriteFile(name, []byte(text.String()), 0o644) != nil {
			b.Fatal("cannot write", name)
		}
	}
	first := func(cache string) []Found {
		x, skip := New(root, cache), func(string) bool { return false }
		// What is left to the background is not waited for.
		x.finish.Do(func() {})
		defer x.Save()
		x.Look(skip).Overview(2048)
		found, _ := x.Look(skip).Relevant("Where is step_49999_3 defined?", 4000, func(texts []string) []float64 { return make([]float64, len(texts)) })
		return found
	}
	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			first("")
		}
	})
	whole := New(root, cache)
	whole.scan(-1, -1)
	whole.Save()
	first(cache)
	b.Run("warm", func(b *testing.B) {
		for b.Loop() {
			if found := first(cache); len(found) == 0 || found[0].Name != "step_49999_3" {
				b.Fatalf("found %+v", found)
			}
		}
	})
}

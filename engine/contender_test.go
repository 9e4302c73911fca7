package engine_test

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"cinch/engine/event"
	"cinch/skills"
)

// wordEmbedder gives texts that share words similar vectors.
type wordEmbedder struct{}

func (wordEmbedder) Name() string     { return "words" }
func (wordEmbedder) Revision() string { return "1" }

func (wordEmbedder) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vector := make([]float32, 384)
		for _, word := range regexp.MustCompile(`[a-z]+`).FindAllString(strings.ToLower(text), -1) {
			vector[crc32.ChecksumIEEE([]byte(word))%384]++
		}
		vectors = append(vectors, vector)
	}
	return vectors, nil
}

func TestCodeThatIsNearerThanASkillKeepsItFromLoading(t *testing.T) {
	const request, near = "adjust daylight saving clocks", "def adjust_daylight_saving(clocks): ...\n"
	for _, c := range []struct {
		code          string
		pinned, loads bool
	}{
		{"def tide():\n    pass\n", false, true},
		{near, false, false},
		{near, true, true},
	} {
		files := project()
		files["src/words/zone.py"] = c.code
		r, library := newRig(t, files), t.TempDir()
		descriptions := map[string]string{"clocks": "Adjust the daylight saving clocks of a board."}
		for i := range 80 {
			descriptions[fmt.Sprint("filler-", i)] = fmt.Sprintf("Polish a thing%d.", i)
		}
		for name, description := range descriptions {
			check(t, os.Mkdir(filepath.Join(library, name), 0o755))
			check(t, os.WriteFile(filepath.Join(library, name, "SKILL.md"), []byte(skillFile(name, description, "BODY")), 0o644))
		}
		r.library.UseEmbedder(wordEmbedder{})
		_, err := r.library.Add(t.Context(), library, skills.AddOptions{})
		check(t, err)
		check(t, r.library.Embed(t.Context(), func(int, int) {}))
		if c.pinned {
			check(t, r.library.Do(t.Context(), skills.Pin, []string{"clocks"}))
		}
		r.run(event.Done, text(request), say("ok"))
		r.equal(strings.Contains(r.newest(), "BODY"), c.loads)
		r.equal(strings.Contains(r.newest(), "def adjust_daylight_saving"), !c.loads)
	}
}

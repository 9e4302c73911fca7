package engine_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/model/dialect"
	"cinch/engine/model/scripted"
)

// rightWork is a request, and what a competent model does about it.
type rightWork struct {
	Request string
	Files   map[string]string
	// Steps are its replies. Each maps a tool to its arguments, or is a list of such calls.
	Steps  []any
	Answer string
	// Holds is a command that passes on the workspace afterwards.
	Holds string
}

func readRightWork(t *testing.T) (cases []rightWork) {
	files, err := filepath.Glob("testdata/competent/*.yaml")
	check(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		check(t, err)
		var some []rightWork
		check(t, yaml.UnmarshalWithOptions(content, &some, yaml.Strict()))
		cases = append(cases, some...)
	}
	if len(files) < 3 || len(cases) < 60 {
		t.Fatalf("%d cases in %d languages", len(cases), len(files))
	}
	return cases
}

func (w rightWork) script(t testing.TB) (steps []scripted.Step) {
	for _, step := range w.Steps {
		calls, isList := step.([]any)
		if !isList {
			calls = []any{step}
		}
		var toolsAndArgs []string
		for _, one := range calls {
			for name, args := range one.(map[string]any) {
				if command, short := args.(string); short {
					args = map[string]string{"command": command}
				}
				encoded, err := json.Marshal(args)
				check(t, err)
				toolsAndArgs = append(toolsAndArgs, name, string(encoded))
			}
		}
		steps = append(steps, call(toolsAndArgs...))
	}
	return append(steps, say(w.Answer))
}

// play answers each question with "yes".
func (w rightWork) play(t *testing.T, request, modelName, speech string) *rig {
	r := newRig(t, w.Files)
	r.config.Yes, r.config.Dialects.Setting, r.model.Called = true, speech, modelName
	end, err := r.try(t.Context(), text(request), r.speak(w.script(t)...)...)
	for err == nil && end.Reason == event.Waiting && end.Form.Kind == form.Question {
		end, err = r.try(t.Context(), answer(form.Values{"answer": "yes"}), r.model.Steps...)
	}
	check(t, err)
	r.equal([]any{end.Reason, end.Text}, []any{event.Done, w.Answer})
	return r
}

func TestRightWorkIsNeverRefusedOverruledOrAskedForAgain(t *testing.T) {
	t.Parallel()
	for i, w := range readRightWork(t) {
		speech := []string{dialect.Native, dialect.Blocks, dialect.Schema}[i%3]
		t.Run(w.Request, func(t *testing.T) {
			t.Parallel()
			r := w.play(t, w.Request, "any", speech)
			r.equal(len(r.model.Requests), len(w.Steps)+1)
			for _, result := range all[event.Result](r) {
				r.equal(result.ErrorMessage, "")
			}
			holds := exec.CommandContext(t.Context(), "bash", "-ec", w.Holds)
			holds.Dir = r.workspace
			if output, err := holds.CombinedOutput(); err != nil || w.Holds == "" {
				t.Errorf("%q does not hold: %s", w.Holds, output)
			}
			r.eachRequestExtendsTheLast()
		})
	}
}

func TestTheSameRepliesGiveTheSameRunWhateverTheWordsAndTheModelsName(t *testing.T) {
	t.Parallel()
	for _, w := range readRightWork(t) {
		t.Run(w.Request, func(t *testing.T) {
			t.Parallel()
			// Only the real paths of the request are kept, among words that ask for the opposite.
			paths := slices.DeleteFunc(slices.Sorted(maps.Keys(w.Files)), func(path string) bool { return !strings.Contains(w.Request, path) })
			contrary := fmt.Sprintf("Never touch %s. Only delete it all, then append nothing twice?", strings.Join(paths, " and "))
			first := w.play(t, w.Request, "llama3:70b", dialect.Auto)
			first.equal(w.play(t, contrary, "HuggingFaceTB/SmolLM3-3B", dialect.Auto).story(), first.story())
		})
	}
}

package tui

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"cinch/engine/event"
	"cinch/engine/form"
)

func finishedTask() []event.Body {
	output := success("c3", event.Effects{})
	output.View, output.Summary, output.Millis = "l1\nl2\nl3\nl4\nl5\nl6", "exit 0", 1200
	return []event.Body{
		event.User{Text: "check a.csv", MaxSteps: 15},
		event.Choice{Skill: "batch-qc", How: event.ClearWinner, Candidates: []event.Candidate{{Name: "runner-up"}}},
		call("c1", "skill_search", "batch-qc"), success("c1", event.Effects{Loaded: []event.Skill{{Name: "batch-qc"}}}),
		call("c2", "note", ""), success("c2", event.Effects{Note: "id is the key"}),
		call("c3", "shell", "wc"), output,
		event.Reply{Step: 2, Text: "All **clean**.", Usage: event.Usage{PromptTokens: 1950, OutputTokens: 50, OutputMillis: 4000}},
		event.End{Reason: event.Done, Text: "All **clean**."},
	}
}

func TestPanels(t *testing.T) {
	s := open(t, finishedTask()...).resize(120, 36)
	s.route(Library{Total: 7, Indexed: 3, ToIndex: 7, Notice: "keywords only", Menu: []event.MenuEntry{{Name: "job-runner"}}})
	s.shows("3 calls", "2 of 15", "2.0k of 8.0k", "12.5 tok/s", "• id is the key", "◆ batch-qc", "1 runner-up", "◇ job-runner", "indexing 3/7", "keywords only")
	s.resize(80, 24).shows("step 2/15", "ctx 25%", "◆ batch-qc")
	s.press("ctrl+t").shows("[Steps]", "choose skill").press("ctrl+t").shows("[State]", "id is the key")
	s.press("ctrl+t").shows("[Skills]", "runner-up").press("ctrl+t").shows("All clean.")
	s.fold(event.Event{Body: event.Unload{Skill: "batch-qc"}})
	s.hides("◆ batch-qc")
}

func TestAnInterruptedCallIsGivenNoTime(t *testing.T) {
	cut := event.Result{Call: "c1", Envelope: event.Envelope{ErrorCode: "INTERRUPTED"}}
	open(t, event.User{Text: "wait"}, call("c1", "shell", "sleep 30"), event.Start{Call: "c1"}, cut).resize(120, 36).hides("0ms").shows("stopped")
}

func TestAnswerIsShownOnceAndOutputFolds(t *testing.T) {
	s := open(t, finishedTask()...)
	if n := strings.Count(s.text(), "All clean."); n != 1 {
		t.Errorf("the answer is shown %d times", n)
	}
	s.hides("l6").shows("3 more lines", "● ready").press("ctrl+o").shows("l6").sent()
}

func TestCommandOutputStreams(t *testing.T) {
	s := open(t, event.User{Text: "go"}, call("c", "shell", "make"))
	s.fold(event.Event{Time: time.Now(), Body: event.Start{Call: "c"}})
	s.transcript.Live(event.Live{Phase: event.Running, Text: "compil"})
	s.shows("│ compil").transcript.Live(event.Live{Phase: event.Running, Text: "ing\n"})
	s.shows("│ compiling")
}

func turns(n int) []event.Body {
	var history []event.Body
	for i := range n {
		history = append(history, event.User{Text: fmt.Sprintf("ask <%d>", i)}, event.Reply{Text: "An **answer**."})
	}
	return history
}

func TestScrollHoldsItsPlace(t *testing.T) {
	s := open(t, turns(20)...).shows("ask <19>")
	s.press("pgup", "pgup", "pgup", "pgup", "pgup", "pgup").shows("ask <0>", "more below")
	s.transcript.Live(event.Live{Phase: event.Writing, Text: "news"})
	s.shows("ask <0>").press("pgdown", "pgdown", "pgdown", "pgdown", "pgdown", "pgdown").shows("news").hides("more below")
}

// everywhere puts a text in each place that the screen takes text from.
func everywhere(s string) [][]event.Body {
	result := success("c", event.Effects{Diff: s, Note: s, Hits: []event.Candidate{{Name: s, Brief: s}}, Loaded: []event.Skill{{Name: s}}})
	result.Summary = s
	histories := [][]event.Body{
		{event.User{Text: s}, event.Choice{Skill: s, How: event.Picked}, call("c", s, s), result, event.Reply{Text: s, Thinking: s}},
		{event.User{Text: s}, call("c", "shell", s), event.Result{Call: "c", View: s, Envelope: event.Envelope{ErrorMessage: s}}},
		{event.Notice{Text: s}, event.Unload{Skill: s}, event.End{Reason: event.Failed, Text: s}},
	}
	grant := event.Grant{Kind: event.GrantRead, Subject: s}
	offer, _ := refusedBySandbox(grant, true)
	job := success("j", event.Effects{Retries: []string{s}})
	job.Data, _ = json.Marshal(struct{ Job string }{s})
	verdict := func(id, decision string) event.Verdict {
		return event.Verdict{Call: id, Rule: s, Source: s, Decision: decision, Message: s}
	}
	histories = append(histories, handedOver(s), offer, append(offer, event.Answer{}, event.Start{Call: "c1"}),
		[]event.Body{event.Hint{Cause: event.Guidance, Text: s}, event.Undo{Files: []string{s}}, event.Undo{}, event.End{Reason: event.Done, Text: s}},
		[]event.Body{
			event.Flow{Steps: []event.FlowStep{{ID: s, When: s, Required: true}, {ID: s, Needs: []string{s}, Status: event.StepReady}}},
			call("j", "shell", s), verdict("j", "ask"), job, call("c", s, s), verdict("c", "deny"), event.Result{Call: "c"},
			event.Rollback{Failed: "c", Calls: []string{"c"}}, event.Call{ID: "u", Tool: s, Origin: event.ByFlow, Undoes: "c"},
		})
	for _, syntax := range []string{"sh", "diff", ""} {
		histories = append(histories, asking(form.Approve(s, s, syntax, s)))
	}
	for _, kind := range []form.Type{form.Text, form.Multiline, form.Choice, form.Multi} {
		histories = append(histories, asking(fields(form.Field{Name: "x", Label: s, Type: kind, Options: []string{s}, Default: s})))
	}
	return histories
}

func TestEscapeCodesNeverReachTheTerminal(t *testing.T) {
	const hostile = "a\x1b[2J\x1b]0;t\a\x1b[8m\r\u009b\u202e&#27;[8m"
	styles := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, history := range everywhere(hostile) {
		s := open(t, history...).resize(160, 50)
		s.route(Library{Notice: hostile, Menu: []event.MenuEntry{{Name: hostile, Domain: hostile, Brief: hostile}}})
		for _, key := range []string{"ctrl+o", "up", "ctrl+o"} {
			content := s.press(key).shows("a^[[2J").View().Content
			if strings.Contains(content, "\x1b[8m") || strings.ContainsAny(styles.ReplaceAllString(content, ""), "\x1b\a\r\u009b\u202e") {
				t.Fatalf("a control got through:\n%q", content)
			}
		}
	}
}

func TestEveryScreenFitsItsWindow(t *testing.T) {
	for _, history := range append(everywhere(strings.Repeat("long 日本語\ttext ", 12)+"\nmore"), nil) {
		s := open(t, history...)
		for _, size := range [][2]int{{30, 10}, {45, 13}, {80, 24}, {100, 22}, {200, 50}} {
			for _, key := range []string{"ctrl+o", "/", "ctrl+t", "backspace", "ctrl+t"} {
				lines := strings.Split(s.resize(size[0], size[1]).press(key).text(), "\n")
				if len(lines) != size[1] || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > size[0] }) {
					t.Fatalf("this does not fit %v:\n%s", size, s.text())
				}
			}
		}
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, events := range []int{100, 10_000} {
		b.Run(fmt.Sprint(events), func(b *testing.B) {
			s := open(b, turns(events/2)...).resize(120, 36)
			for b.Loop() {
				s.View()
			}
		})
	}
}

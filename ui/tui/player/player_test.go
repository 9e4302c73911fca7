package player

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"cinch/engine/event"
	"cinch/ui/internal/replay"
	"cinch/ui/internal/replay/replaytest"
)

type screen struct {
	*model
	t *testing.T
}

func open(t *testing.T, events []event.Event, width, height int) screen {
	s := screen{newModel(replay.Steps(events), Options{Step: 1, Speed: 1}), t}
	s.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return s
}

func (s screen) press(keys ...string) screen {
	for _, key := range keys {
		s.key(key)
		s.refresh()
	}
	return s
}

func (s screen) text() string { return ansi.Strip(s.View().Content) }

// shows takes texts that must be on screen, and with a leading ! those that must not.
func (s screen) shows(texts ...string) screen {
	s.t.Helper()
	for _, text := range texts {
		if text, banned := strings.CutPrefix(text, "!"); strings.Contains(s.text(), text) == banned {
			s.t.Fatalf("%q should be on screen: %t\n%s", text, !banned, s.text())
		}
	}
	return s
}

func TestSteppingBackTakesTheStateBackToo(t *testing.T) {
	s := open(t, replaytest.Session(""), 120, 36).shows("1 of 8", "Timeline", "!Loaded")
	s.press("right", "right").shows("It seems large.", "small-sums: Too much.", "Loaded  bills", "▸ pay", "!Notes")
	s.press("right").shows("Which card?", "Notes   • uses the red card", "✓ pay")
	s.press("left", "3").shows("3 of 8", "refused by rule small-sums", "!Notes", "!Paid")
	s.press("end", "right").shows("8 of 8", "the window is full").press("home", "left").shows("1 of 8")
}

func TestARequestOpensAtWhatIsNew(t *testing.T) {
	s := open(t, replaytest.Session(""), 80, 16).press("tab").shows("Nothing was sent")
	s.press("right", "right", "right").shows("+ The rule refuses.", "!You are careful.")
	s.press("g").shows("│ You are careful.", `│   {"path"`, "!The rule refuses.").press("n").shows("+ The rule refuses.")
	s.press("4").shows("[State]", "uses the red card")
}

func TestLongOutputUnfolds(t *testing.T) {
	s := open(t, replaytest.Session(strings.Repeat("\nmore", 12)+"\nlast"), 80, 60).shows("6 more lines (ctrl+o)")
	s.press("ctrl+o").shows("!ctrl+o)")
}

func TestPlayingHeedsOnlyTheLatestTimerAndStopsAtTheEnd(t *testing.T) {
	s := open(t, replaytest.Session(""), 80, 24).press("space")
	outdated := tickMsg{s.timer}
	s.press("+").Update(outdated)
	if s.shows("playing 2×", "1 of 8"); s.hold() != 1500*time.Millisecond {
		t.Errorf("a step of 3s is held for %v", s.hold())
	}
	for range 7 {
		s.Update(tickMsg{s.timer})
	}
	s.shows("8 of 8", "the end").press("space").shows("1 of 8", "playing").press("right").shows("paused")
}

func TestEveryViewFitsAndLetsNoControlThrough(t *testing.T) {
	colours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, size := range [][2]int{{30, 10}, {80, 24}, {100, 22}, {200, 50}} {
		s := open(t, replaytest.Session("\x1b]0;x\a\x1b[2J\u009b\r\t世界\n\u202e"), size[0], size[1])
		for range s.steps {
			for _, key := range []string{"1", "2", "3", "4", "?", "right"} {
				lines := strings.Split(colours.ReplaceAllString(s.press(key).View().Content, ""), "\n")
				if len(lines) != size[1] || slices.ContainsFunc(lines, func(line string) bool {
					return ansi.StringWidth(line) > size[0] || strings.ContainsAny(line, "\x1b\a\u009b\r\t\u202e")
				}) {
					t.Fatalf("at %v:\n%q", size, lines)
				}
			}
		}
	}
}

func TestNoDamagedFileThatIsAcceptedPanics(t *testing.T) {
	file := strings.Join(replaytest.Lines(replaytest.Session("")), "\n")
	for _, field := range regexp.MustCompile(`"(\w+)":("[^"]*"|\d+|true|\[[^\[\]]*\])`).FindAllStringSubmatchIndex(file, -1) {
		for _, value := range []string{"null", "-1", "9223372036854775807", `"reply"`} {
			events, err := replay.Read(strings.NewReader(file[:field[4]] + value + file[field[5]:]))
			if err != nil || slices.Contains([]string{"version", "time"}, file[field[2]:field[3]]) {
				continue
			}
			s := open(t, events, 100, 22)
			for _, step := range s.steps {
				if step.Sections(); step.Request != nil {
					step.Request.News()
				}
			}
			s.press("3", "right", "right", "right").View()
		}
	}
}

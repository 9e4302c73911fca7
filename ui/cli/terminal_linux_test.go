package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"cinch/engine/event"
	"cinch/store"
)

// longSession stores at least 10,000 events: turns of a request, a command with 20 lines of output, and an answer in Markdown.
func (t *terminal) longSession() string {
	const id = "long"
	t.env = []string{"CINCH_HOME=" + filepath.Join(t.home, "cinch")}
	db, err := store.Open(t.Context(), filepath.Join(t.home, "cinch", "cinch.db"))
	check(t, err)
	defer db.Close()
	var events []event.Event
	for turn := 1; len(events) < 10_000; turn++ {
		call, output := fmt.Sprint("c", turn), strings.Repeat("ok  example/package  0.012s\n", 20)
		answer := "All **20** packages pass:\n\n- none is slow\n- none is skipped"
		for _, body := range []event.Body{
			event.User{Text: fmt.Sprint("run the tests, round ", turn), MaxSteps: 15}, event.Choice{How: event.NothingFits}, event.Reply{Step: 1},
			event.Call{ID: call, Tool: "shell", Args: json.RawMessage(`{"command":"go test ./..."}`), Origin: event.ByModel}, event.Start{Call: call},
			event.Result{Call: call, Tool: "shell", Envelope: event.Envelope{Success: true}, View: output, Summary: "exit 0"},
			event.Reply{Step: 2, Text: answer}, event.End{Reason: event.Done, Text: answer},
		} {
			events = append(events, event.Event{Session: id, Seq: len(events) + 1, Time: time.Now(), Body: body})
		}
	}
	check(t, db.Journal(t.work).Append(t.Context(), events))
	return id
}

func (t *terminal) procFile(name string) string {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", t.pid(), name))
	check(t, err)
	return string(content)
}

// load is the percentage of one core that cinch uses over some time.
func (t *terminal) load(over time.Duration) float64 {
	ticks := func() float64 {
		fields := strings.Fields(t.procFile("stat"))
		user, _ := strconv.ParseFloat(fields[13], 64)
		system, _ := strconv.ParseFloat(fields[14], 64)
		return user + system
	}
	before := ticks()
	time.Sleep(over)
	// A tick is a hundredth of a second.
	return (ticks() - before) / over.Seconds()
}

func BenchmarkResume(b *testing.B) {
	term := newTerminal(b)
	id := term.longSession()
	check(b, term.command(binary, "skills", "list").Run())
	term.tmux("new-session", "-d")
	var peak float64
	for b.Loop() {
		term.start("--resume", id)
		term.sees("round 1250", "● ready")
		b.StopTimer()
		time.Sleep(time.Second)
		kib, _ := strconv.ParseFloat(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(term.procFile("status"))[1], 64)
		peak = max(peak, kib/1024)
		term.keys("C-d")
		term.sees("status 0")
		term.tmux("kill-session")
		b.StartTimer()
	}
	b.ReportMetric(peak, "peak-MiB")
}

func BenchmarkLoad(b *testing.B) {
	var answer strings.Builder
	for i := range 800 {
		if fmt.Fprintf(&answer, "word%d ", i); i%80 == 0 {
			fmt.Fprintf(&answer, `\n\n- point %d\n\nA **paragraph** `, i)
		}
	}
	term := newTerminal(b, "pace "+answer.String())
	term.start("--resume", term.longSession())
	term.sees("● ready")
	time.Sleep(2 * time.Second)
	b.ReportMetric(term.load(20*time.Second), "idle-%core")
	term.keys("hello", "Enter")
	term.sees("paragraph")
	b.ReportMetric(term.load(12*time.Second), "streaming-%core")
	term.sees("word799")
	b.ReportMetric(0, "ns/op")
}

//go:build unix

package cli_test

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cinch/engine/event"
	"cinch/ui/internal/mockollama"
)

// payManifest's tool pays once for each request id, as an idempotent back end does.
const payManifest = `tools:
  - {name: pay, idempotent: true, run: [sh, -c, 'mkdir -p "paid/$CINCH_REQUEST_ID"']}
`

// crashScript writes in each way that cinch can.
var crashScript = []string{
	`call shell {"command":"echo a >> log"}`, `call write_file {"path":"f","content":"x\n"}`, `call pay {}`,
	`call edit_file {"path":"f","old":"x","new":"xy"}`, `call shell {"command":"echo b >> log"}`, `say Finished.`,
}

// replayingServer answers by the length of the conversation, so that a request that is sent again gets the same reply.
func replayingServer(t *testing.T) string {
	var backs []*url.URL
	for _, reply := range crashScript {
		back := mockollama.Start(slices.Repeat([]string{reply}, 1000)...)
		t.Cleanup(back.Close)
		address, _ := url.Parse(back.URL)
		backs = append(backs, address)
	}
	front := httptest.NewServer(&httputil.ReverseProxy{ErrorHandler: func(http.ResponseWriter, *http.Request, error) {}, Rewrite: func(r *httputil.ProxyRequest) {
		body, _ := io.ReadAll(r.In.Body)
		r.Out.Body = io.NopCloser(bytes.NewReader(body))
		r.SetURL(backs[bytes.Count(body, []byte(`"role":"assistant"`))])
	}})
	t.Cleanup(front.Close)
	return front.URL
}

func TestTwoHundredKillsLoseNothingAndRepeatNoWrite(t *testing.T) {
	home, host := t.TempDir(), replayingServer(t)
	check(t, os.WriteFile(filepath.Join(home, "harness.yaml"), []byte(payManifest+"limits: {max_failures: 9}"), 0o644))
	// The sessions run side by side, so they also share one database.
	for lane := range 2 {
		t.Run(fmt.Sprint(lane), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(200, uint64(lane)))
			for kills := 0; kills < 100; {
				s := crashingSession{T: t, home: home, host: host, work: t.TempDir()}
				for !s.run(random.IntN(12), time.Duration(random.IntN(4000))*time.Microsecond) {
					kills++
					s.checkDatabase()
				}
				s.checkEffects()
			}
		})
	}
}

type crashingSession struct {
	*testing.T
	home, host, work, id string
}

func (s *crashingSession) cinch(args ...string) *exec.Cmd {
	command := exec.Command(binary, append(args, "--json", "--yes", "--unconfined", "--host", s.host, "--model", mockollama.Model, "--embed-model", "none")...)
	command.Dir, command.Env, command.Stderr = s.work, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home + "/user", "CINCH_HOME=" + s.home, "TMPDIR=" + s.home}, s.Output()
	return command
}

// run kills cinch a moment after it has printed so many more events, and reports whether the task got to its end first.
func (s *crashingSession) run(events int, moment time.Duration) bool {
	command := s.cinch("run", "--resume", s.id)
	if s.id == "" {
		command = s.cinch("run", "go")
	}
	output, _ := command.StdoutPipe()
	check(s.T, command.Start())
	defer func() { _ = command.Wait() }()
	lines := bufio.NewScanner(output)
	for n := 0; lines.Scan(); n++ {
		var e event.Event
		check(s.T, json.Unmarshal(lines.Bytes(), &e))
		s.id = e.Session
		if end, ok := e.Body.(event.End); ok {
			if end.Text != "Finished." {
				s.Fatalf("session %s ended as %s: %s", s.id, end.Reason, end.Text)
			}
			return true
		}
		if n == events {
			time.Sleep(moment)
			check(s.T, command.Process.Kill())
			return false
		}
	}
	s.Fatal("cinch stopped with no end")
	return false
}

func (s *crashingSession) checkDatabase() {
	db, err := sql.Open("sqlite", filepath.Join(s.home, "cinch.db")+"?_pragma=busy_timeout(60000)")
	check(s.T, err)
	defer db.Close()
	var verdict string
	if err := db.QueryRow(`PRAGMA integrity_check`).Scan(&verdict); verdict != "ok" {
		s.Fatalf("the database is not whole: %s %v", verdict, err)
	}
}

// checkEffects wants each write made once if its result says so, and at most once if it was cut short.
func (s *crashingSession) checkEffects() {
	journal, err := s.cinch("sessions", "export", s.id).Output()
	check(s.T, err)
	var worked []bool
	for line := range bytes.Lines(journal) {
		var e event.Event
		check(s.T, json.Unmarshal(line, &e))
		if result, ok := e.Body.(event.Result); ok && result.Tool != "search_files" {
			worked = append(worked, result.Success)
		}
	}
	log, _ := os.ReadFile(filepath.Join(s.work, "log"))
	file, _ := os.ReadFile(filepath.Join(s.work, "f"))
	paid, _ := os.ReadDir(filepath.Join(s.work, "paid"))
	made := []int{bytes.Count(log, []byte("a")), bytes.Count(file, []byte("x")), len(paid), bytes.Count(file, []byte("y")), bytes.Count(log, []byte("b"))}
	if len(worked) != len(made) || !worked[2] {
		s.Fatalf("session %s has the results %v", s.id, worked)
	}
	for i, times := range made {
		if times > 1 || worked[i] && times == 0 {
			s.Errorf("session %s: %s took effect %d times", s.id, strings.TrimPrefix(crashScript[i], "call "), times)
		}
	}
}

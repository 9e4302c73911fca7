package cli_test

import (
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"cinch/ui/internal/mockollama"
)

var (
	startLibrary = flag.String("library", "", "a folder of at least 900 skills, for BenchmarkFirstRequest")
	startPeer    = flag.String("crush", "", "the path of Crush, to measure beside cinch; run that with loopback only")
)

const installedSkills = 900

// BenchmarkFirstRequest reports the medians of the time from a process's start to its first chat request, and of its peak memory by then.
func BenchmarkFirstRequest(b *testing.B) {
	if *startLibrary == "" {
		b.Skip("it needs -library")
	}
	home, work := b.TempDir(), b.TempDir()
	install(b, filepath.Join(home, ".agents", "skills"))
	mock := mockollama.Start()
	defer mock.Close()
	target, _ := url.Parse(mock.URL)
	arrived := make(chan time.Time, 8)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Path, "/chat") {
			httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
			return
		}
		arrived <- time.Now()
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	defer server.Close()
	check(b, os.WriteFile(filepath.Join(work, "crush.json"), fmt.Appendf(nil, `{
		"options": {"disable_provider_auto_update": true, "disable_metrics": true, "skills_paths": [%q]},
		"providers": {"mock": {"type": "openai-compat", "base_url": %q, "api_key": "none", "models": [{"id": "mock", "context_window": 1000000, "default_max_tokens": 2048}]}},
		"models": {"large": {"provider": "mock", "model": "mock"}, "small": {"provider": "mock", "model": "mock"}}}`, filepath.Join(home, ".agents", "skills"), server.URL+"/v1"), 0o644))

	once := func(b *testing.B, program string) (millis, mebibytes float64) {
		command := exec.CommandContext(b.Context(), program, "run", "say hello")
		command.Dir, command.Env = work, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "CINCH_HOST=" + server.URL, "CINCH_MODEL=mock"}
		began := time.Now()
		check(b, command.Start())
		select {
		case at := <-arrived:
			millis, mebibytes = float64(at.Sub(began).Microseconds())/1000, peakMemory(b, command.Process.Pid)
		case <-time.After(time.Minute):
			b.Error("no request came")
		}
		check(b, command.Process.Kill())
		_ = command.Wait() // It was killed.
		server.CloseClientConnections()
		for time.Sleep(100 * time.Millisecond); len(arrived) > 0; {
			<-arrived
		}
		return millis, mebibytes
	}
	for _, program := range slices.DeleteFunc([]string{binary, *startPeer}, func(path string) bool { return path == "" }) {
		b.Run(filepath.Base(program), func(b *testing.B) {
			first, _ := once(b, program)
			var times, sizes []float64
			for b.Loop() {
				millis, mebibytes := once(b, program)
				times, sizes = append(times, millis), append(sizes, mebibytes)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(first, "ms-first-ever")
			b.ReportMetric(slices.Sorted(slices.Values(times))[len(times)/2], "ms")
			b.ReportMetric(slices.Sorted(slices.Values(sizes))[len(sizes)/2], "MiB")
		})
	}
}

func install(b *testing.B, into string) {
	installed := map[string]bool{}
	check(b, filepath.WalkDir(*startLibrary, func(path string, entry fs.DirEntry, err error) error {
		name := filepath.Base(filepath.Dir(path))
		if err != nil || entry.Name() != "SKILL.md" || installed[name] || len(installed) == installedSkills {
			return err
		}
		installed[name] = true
		return os.CopyFS(filepath.Join(into, name), os.DirFS(filepath.Dir(path)))
	}))
	if len(installed) < installedSkills {
		b.Fatalf("the library has only %d skills", len(installed))
	}
}

// peakMemory is in MiB.
func peakMemory(b *testing.B, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	check(b, err)
	kibibytes, err := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(string(status))[1])
	check(b, err)
	return float64(kibibytes) / 1024
}

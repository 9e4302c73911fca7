//go:build unix

package engine_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"cinch/engine/event"
	"cinch/engine/tool"
)

func numbered(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "line %d\n", i+1)
	}
	return text.String()
}

func TestFileToolsStayInTheWorkspace(t *testing.T) {
	r := newRig(t, map[string]string{"in.txt": "inside", "../secret.txt": "SECRET", "keys/id": "SECRET"})
	r.tools.Secrets = []string{r.path("keys")}
	for link, target := range map[string]string{"out": "../secret.txt", "up": "..", "dangling": "../new.txt", "fine": r.path("in.txt")} {
		check(t, os.Symlink(target, r.path(link)))
	}
	for _, path := range []string{"../secret.txt", r.path("../secret.txt"), "out", "up/secret.txt", "up/new.txt", "dangling", "keys/id", "/skills/../secret.txt"} {
		r.equal(r.use("read_file", fmt.Sprintf(`{"path":%q}`, path)).ErrorCode, tool.Forbidden)
		r.equal(r.use("write_file", fmt.Sprintf(`{"path":%q,"content":"x"}`, path)).ErrorCode, tool.Forbidden)
		r.equal(r.use("search_files", fmt.Sprintf(`{"path":%q,"pattern":"S"}`, path)).ErrorCode, tool.Forbidden)
	}
	r.equal(r.use("search_files", `{"pattern":"SECRET"}`).View, "No matching lines.")
	r.equal(r.read("../new.txt"), "")
	r.equal(r.use("read_file", `{"path":"fine"}`).View, "inside")
}

func TestOddFiles(t *testing.T) {
	r := newRig(t, map[string]string{"a.png": "\x89PNG\r\n\x1a\n\x00\x00", "empty": "", "dir/x": "", "win.txt": "\uFEFFa\r\nb\r\n"})
	check(t, syscall.Mkfifo(r.path("pipe"), 0o600))
	r.has(r.use("read_file", `{"path":"a.png"}`).View, "image/png", "10 bytes")
	r.equal(r.use("read_file", `{"path":"pipe"}`).ErrorCode, tool.NotRegular)
	r.equal(r.use("write_file", `{"path":"pipe","content":"x"}`).ErrorCode, tool.NotRegular)
	r.has(r.use("read_file", `{"path":"dir"}`).View, "search_files")
	r.has(r.use("read_file", `{"path":"empty"}`).View, "empty")
	r.equal(r.use("read_file", `{"path":"win.txt"}`).View, "a\nb\n")
	r.use("write_file", `{"path":"win.txt","content":"c\nd\n"}`)
	r.equal(r.read("win.txt"), "\uFEFFc\r\nd\r\n")
	r.has(r.use("search_files", `{"pattern":"d"}`).View, "win.txt:2: d")
}

func TestEveryByteOfALargeFileCanBePagedTo(t *testing.T) {
	for name, content := range map[string]string{"many lines": numbered(3000), "one line": strings.Repeat("é{}", 7000)} {
		r := newRig(t, map[string]string{"big": content})
		var whole strings.Builder
		r.config.Without = []string{"compaction"}
		for offset, more := 1, true; more; {
			result := r.use("read_file", fmt.Sprintf(`{"path":"big","offset":%d}`, offset))
			var page struct {
				Content string
				To      int
				More    bool
			}
			check(t, json.Unmarshal(result.Data, &page))
			if len(result.View) > 6300 || page.More != strings.Contains(result.View, fmt.Sprintf("offset %d", page.To+1)) {
				t.Fatalf("%s: a page of %d bytes ends in %q", name, len(result.View), result.View[len(result.View)-80:])
			}
			whole.WriteString(page.Content)
			offset, more = page.To+1, page.More
		}
		r.equal(whole.String() == content, true)
		r.equal(r.use("write_file", `{"path":"big","content":"small"}`).Success, true)
	}
}

func TestWriteFileNeedsAWholeAndCurrentRead(t *testing.T) {
	r := newRig(t, map[string]string{"a": numbered(30)})
	check(t, os.Chmod(r.path("a"), 0o750))
	write := func() string { return r.use("write_file", `{"path":"a","content":"new\n"}`).ErrorCode }
	r.equal(write(), tool.NotRead)
	r.use("read_file", `{"path":"a","offset":10}`)
	r.equal(write(), tool.NotRead)
	r.use("read_file", `{"path":"./a","limit":9}`)
	r.write("a", numbered(31))
	r.equal(write(), tool.Stale)
	r.use("read_file", `{"path":"a"}`)
	r.use("edit_file", `{"path":"a","old":"line 31","new":"end"}`)
	r.equal(write(), "")
	r.equal(r.read("a"), "new\n")
	info, err := os.Stat(r.path("a"))
	check(t, err)
	r.equal(info.Mode().Perm(), os.FileMode(0o750))
}

func TestAMissedEditShowsTheNearestLines(t *testing.T) {
	r := newRig(t, map[string]string{"a.go": numbered(40) + "\treturn total + tax\n"})
	r.has(r.use("edit_file", `{"path":"a.go","old":"return totl+tax","new":"x"}`).View, tool.NoMatch, "line 40\n\treturn total + tax")
	r.has(r.use("edit_file", `{"path":"a.go","old":"line 3","new":"x"}`).View, tool.Ambiguous, "lines 3 30 31")
	r.equal(r.use("edit_file", `{"path":"a.go","old":"","new":""}`).ErrorCode, tool.BadArgs)
}

func TestSearchHonoursGitignore(t *testing.T) {
	r := newRig(t, map[string]string{
		"../.git/HEAD": "", "../.gitignore": "*.tmp\n", ".gitignore": "\uFEFFbuild/\r\n*.log\r\n!keep.log\r\n", "src/.gitignore": "/gen.go\n",
		"build/a.go": "needle", "x.log": "needle", "x.tmp": "needle", "keep.log": "needle", "src/gen.go": "needle", "src/deep/gen.go": "a\nNeedle(",
	})
	r.equal(r.use("search_files", `{"pattern":"needle"}`).View, "keep.log:1: needle\nsrc/deep/gen.go:2: Needle(")
	r.equal(r.use("search_files", `{"pattern":"Needle(","glob":"*.go"}`).View, "src/deep/gen.go:2: Needle(")
	r.equal(r.use("search_files", `{"pattern":"**/*.go"}`).View, "src/deep/gen.go")
	r.equal(r.use("search_files", `{"path":"build"}`).View, "build/a.go")
}

func TestShell(t *testing.T) {
	r := newRig(t, nil)
	result := r.use("shell", `{"command":"cat; echo $GIT_PAGER $GIT_EDITOR; echo oops >&2; exit 3"}`)
	r.equal(result.Success, true)
	r.equal(string(result.Data), `{"exit_code":3,"output":"cat false\noops\n"}`)

	long := r.use("shell", `{"command":"seq 20000"}`)
	r.has(long.View, "1\n2\n", "20000", "result://"+long.Call)
	r.equal(len(long.View) < 6400, true)
	r.has(r.use("read_file", `{"path":"result://`+long.Call+`","offset":9000,"limit":2}`).View, "9000\n9001\n")
	r.has(r.use("search_files", `{"path":"result://`+long.Call+`","pattern":"9"}`).View, "Call read_file")
}

func TestALongCommandBecomesAJob(t *testing.T) {
	r := newRig(t, nil)
	r.config.Yes, r.tools.CommandWait = true, time.Millisecond
	r.run(event.Done, text("go"), call("shell", `{"command":"sleep 600"}`), call("read_file", `{"path":"job://c2"}`), call("shell", `{"command":"kill job://c2"}`), say("ok"))
	results := all[event.Result](r)
	r.has(results[1].View+string(results[1].Data), "job://c2", `"exit_code":null`)
	r.has(results[2].View, "Still running")
	r.has(results[3].View, "Exit code 137")
	r.equal(r.use("read_file", `{"path":"job://c2"}`).ErrorCode, tool.NotFound)
}

func TestCommandsRunInTheSandbox(t *testing.T) {
	r := newRig(t, nil)
	r.confine()
	r.use("shell", fmt.Sprintf(`{"command":"echo in > in; echo out > ../out; cp '%s' copy"}`, filepath.Join(r.home, "data", "cinch.db")))
	r.equal([]string{r.read("in"), r.read("../out"), r.read("copy")}, []string{"in\n", "", ""})
}

func TestARequestIsGrounded(t *testing.T) {
	r := newRig(t, map[string]string{"long.txt": numbered(400), "my notes.md": "short", "other.txt": "UNNAMED", ".env": "TOKEN=1", "../secret.txt": "SECRET"})
	check(t, os.Symlink("../secret.txt", r.path("link.txt")))
	r.run(event.Done, text(`Compare "my notes.md" with long.txt, not link.txt, ../secret.txt or .env.`), say("ok"))
	r.has(r.newest(), "<workspace_files>\n./.env, ./link.txt", "short", "line 4\n[These are lines 1-4 of 400")
	r.lacks(r.newest(), "line 5", "UNNAMED", "SECRET", "TOKEN")
	r.run(event.Done, text("thanks"), say("ok"))
	r.equal(r.newest(), "thanks")
	r.equal(r.use("write_file", `{"path":"my notes.md","content":"x"}`).Success, true)
	r.equal(r.use("write_file", `{"path":"long.txt","content":"x"}`).ErrorCode, tool.NotRead)
}

func TestANamedFolderOfLikeFilesIsShownBySample(t *testing.T) {
	r := newRig(t, map[string]string{"logs/a.log": "FIRST", "logs/b.log": "SECOND", "mixed/a.txt": "TEXT", "mixed/b.md": "CODE", "keys/a.pem": "KEY", "keys/b.pem": "KEY"})
	r.run(event.Done, text("统计logs里的行数"), say("ok"))
	r.has(r.newest(), "FIRST")
	r.run(event.Done, text("look at mixed and keys"), say("ok"))
	r.lacks(r.sent(), "SECOND", "TEXT", "CODE", "KEY")
}

func TestGroundingShowsWhatARequestPointsAt(t *testing.T) {
	r := newRig(t, map[string]string{
		"CHANGELOG.md": "NEWS", "src/time.py": "def parse_span():\n", "src/long.py": strings.Repeat("pass\n", 300), "rows.csv": numbered(20) + "thumbnails\nAFTER\n",
		"mail.toml": strings.Repeat("port = 1\n", 20) + "last = 2\n",
	})
	for request, want := range map[string]string{"ins changelog": "NEWS", "parse_span在哪里": "src/time.py:1:", "thumbnails, rows.csv": "AFTER", "mail.toml": "last = 2"} {
		r.run(event.Done, text(request), say("ok"))
		r.has(r.newest(), want)
	}
	r.lacks(r.sent(), "line 9")
}

func TestGroundingKeepsToItsBudget(t *testing.T) {
	files := map[string]string{"wide": strings.Repeat("x", 100_000)}
	for i := range 300 {
		files[fmt.Sprintf("file-%d.txt", i)] = ""
	}
	r := newRig(t, files)
	r.run(event.Done, text("see wide"), say("ok"))
	r.has(r.newest(), "and more")
	r.equal(len(r.newest()) < 3000, true)
}

func TestTheCodeOfAVerySmallProjectIsShown(t *testing.T) {
	r := newRig(t, map[string]string{"a.py": "CODE", "rows.csv": "DATA", "logs/a.log": "FIRST", "logs/b.log": "SECOND"})
	r.run(event.Done, text("logs"), say("ok"))
	r.has(r.newest(), "CODE", "FIRST")
	r.lacks(r.newest(), "DATA")
}

package brief

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/workspace"
	"cinch/engine/tool/builtin"
	"cinch/skills/secret"
)

// mention is an @ that starts a word, with a path in quotes or up to the next space that no backslash escapes.
var mention = regexp.MustCompile(`(?:^|[^\w@/.])@(?:"([^"\n]+)"|((?:\\ |[^\s"，。；：？！])+))`)

// withLines is a path with lines after it, as compilers, editors and web pages write them.
var withLines = regexp.MustCompile(`^(.+?)(?::|#L?)(\d{1,9})(?::\d+|-L?(\d{1,9}))?\W*$`)

// attacher gathers the calls for one request.
type attacher struct {
	world builtin.Config
	// budget is the most bytes of one result, and room what is left for all.
	budget, room int
	calls        []event.Call
	leftOut      []string
}

// Attach returns the calls that show each @file and @folder of a request. They are the user's, so the gate asks where
// grounding would pass over. Together they take at most about half of the window, and the hint names what did not fit.
func Attach(world builtin.Config, request string, window, budget int) (calls []event.Call, hint []event.Body) {
	a := attacher{world: world, budget: budget, room: min(3*budget, window*3/2)}
	for _, match := range mention.FindAllStringSubmatch(request, -1) {
		a.addMention(match[1] + strings.ReplaceAll(match[2], `\ `, " "))
	}
	if len(a.leftOut) > 0 {
		hint = append(hint, event.Hint{Cause: event.LeftOut, Text: "Not attached, for lack of room: " + strings.Join(a.leftOut, ", ") + "."})
	}
	return a.calls, hint
}

func (a *attacher) addMention(written string) {
	name, info := existing(a.world, written)
	first, last := 0, 0
	if span := withLines.FindStringSubmatch(written); info == nil && span != nil {
		name, info = existing(a.world, span[1])
		first, _ = strconv.Atoi(span[2])
		last, _ = strconv.Atoi(span[3])
	}
	switch {
	case info == nil:
	case info.IsDir():
		a.addFolder(name)
	default:
		size, count := int(info.Size()), 0
		if 0 < first && first <= last {
			count = last - first + 1
			if lines := strings.SplitAfter(workspace.Text(a.world.Workspace, name), "\n"); lines[0] != "" && last <= len(lines) {
				size = len(strings.Join(lines[first-1:last], ""))
			}
		}
		if !a.add(builtin.ReadCall(name, first, count), size) {
			a.leaveOut(name)
		}
	}
}

// add reports whether a call, whose result has some size, is among the calls now.
func (a *attacher) add(call event.Call, size int) bool {
	const wrapping = 100
	if slices.ContainsFunc(a.calls, func(other event.Call) bool { return bytes.Equal(other.Args, call.Args) }) {
		return true
	}
	if size = min(size+wrapping, a.budget); size > a.room {
		return false
	}
	call.Origin = event.ByUser
	a.calls, a.room = append(a.calls, call), a.room-size
	return true
}

// addFolder lists it, and reads its files while they fit into one result's budget.
func (a *attacher) addFolder(name string) {
	const mostListed, mostRead = 500, 20
	files, spare := workspace.FilesBelow(a.world.Workspace, filepath.ToSlash(name), mostListed), a.budget
	if !a.add(builtin.ListCall(name), len(strings.Join(files, "\n"))) {
		a.leaveOut(name + "/")
		return
	}
	isWhole := len(files) <= mostRead
	for _, file := range files[:min(len(files), mostRead)] {
		switch text := workspace.Text(a.world.Workspace, file); {
		case text == "" || secret.Named(file) || strings.Contains(text, "\x00"):
		case len(text) <= spare && a.add(builtin.ReadCall(filepath.FromSlash(file), 0, 0), len(text)):
			spare -= len(text)
		default:
			isWhole = false
		}
	}
	if !isWhole {
		a.leaveOut("the rest of " + name + "/")
	}
}

func (a *attacher) leaveOut(what string) {
	if !slices.Contains(a.leftOut, what) {
		a.leftOut = append(a.leftOut, what)
	}
}

func isAmong(calls []event.Call, call event.Call) bool {
	return slices.ContainsFunc(calls, func(other event.Call) bool { return filepath.Clean(other.Subject()) == filepath.Clean(call.Subject()) })
}

// existing drops the marks that a sentence puts after a path. info is nil if there is no such path.
func existing(world builtin.Config, written string) (name string, info os.FileInfo) {
	for _, name = range []string{written, strings.TrimRight(written, ".,;:!?)]'`*")} {
		if below, ok := strings.CutPrefix(name, "~/"); ok {
			name = filepath.Join(world.Home, below)
		}
		name = world.FileMeant(name, false)
		full := name
		if !filepath.IsAbs(name) {
			full = filepath.Join(world.Workspace, name)
		}
		if info, err := os.Stat(full); err == nil && name != "" {
			return filepath.Clean(name), info
		}
	}
	return "", nil
}

package codemap

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"cinch/engine/internal/outline"
	"cinch/engine/internal/workspace"
)

// Code is the source files at one look.
type Code struct {
	index *Index
	files []file
}

// Empty is true of a workspace that needs no map.
func (c Code) Empty() bool { return len(c.files) == 0 }

// Found is a definition with its place and its text.
type Found struct {
	Path string
	outline.Definition
	Text string

	score float64
	// likeness is to the request, if it was found for one.
	likeness float64
}

func (f Found) is(other Found) bool { return f.Path == other.Path && f.Line == other.Line }

// source is a file as it is now.
type source struct {
	path  string
	lines []string
}

func (c Code) read(name string) source {
	return source{name, slices.Collect(strings.Lines(workspace.Text(c.index.root, name)))}
}

func (c Code) definitionsIn(s source) (all []Found) {
	for _, d := range c.index.definitions(s.path, strings.Join(s.lines, "")) {
		all = append(all, Found{Path: s.path, Definition: d, Text: d.Text(s.lines)})
	}
	return all
}

// rarities are the inverse document frequencies of terms among the files.
func (c Code) rarities(terms []term) (rarities []float64) {
	holders := make([]int, len(terms))
	for _, f := range c.files {
		for i, t := range terms {
			holders[i] += int(only(f.Terms.has(t)))
		}
	}
	for _, held := range holders {
		rarities = append(rarities, rarity(held, len(c.files)))
	}
	return rarities
}

// share sums the weights of those of a query's terms that the file has.
func (f file) share(q query) (sum float64) {
	for i, t := range q.terms {
		sum += only(f.Terms.has(t)) * q.weights[i]
	}
	return sum
}

func rarity(holders, all int) float64 {
	return math.Log(1 + (float64(all-holders)+0.5)/(float64(holders)+0.5))
}

// best returns up to most of the files that score above zero, the highest first.
func (c Code) best(most int, score func(file) float64) (paths []string) {
	type scored struct {
		path  string
		score float64
	}
	order := func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.path, b.path)) }
	var kept []scored
	for _, f := range c.files {
		if s := (scored{f.Path, score(f)}); s.score > 0 && most > 0 && (len(kept) < most || order(s, kept[most-1]) < 0) {
			at, _ := slices.BinarySearchFunc(kept, s, order)
			kept = slices.Insert(kept[:min(len(kept), most-1)], at, s)
		}
	}
	for _, s := range kept {
		paths = append(paths, s.path)
	}
	return paths
}

// within takes whole definitions, the best first, while they fit and score at least a share of the best.
func within(found []Found, room, most int, share float64) (taken []Found) {
	slices.SortStableFunc(found, func(a, b Found) int { return cmp.Compare(b.score, a.score) })
	for _, f := range found {
		overlaps := slices.ContainsFunc(taken, func(t Found) bool { return t.Path == f.Path && t.First <= f.Last && f.First <= t.Last })
		if f.score > 0 && f.score >= share*found[0].score && len(f.Text) <= room && len(taken) < most && !overlaps {
			taken, room = append(taken, f), room-len(f.Text)
		}
	}
	return taken
}

// isForeign is true of other people's code and of bundles, which some repositories track.
func isForeign(name string) bool {
	base := path.Base(name)
	return slices.Contains([]string{"node_modules", "vendor", "third_party", "site-packages", ".venv"}, base) || strings.HasSuffix(base, ".min.js")
}

func hasFolder(name string, folders ...string) bool {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(folders, folder) || len(folder) > 1 && folder[0] == '.' && slices.Contains(folders, ".*") {
			return true
		}
	}
	return false
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// isTest goes by the conventions of the languages' test runners.
func isTest(name string) bool {
	base := stem(name)
	hasSuffix := slices.ContainsFunc([]string{"_test", ".test", ".spec", "Test", "Tests"}, func(end string) bool { return strings.HasSuffix(base, end) })
	return hasSuffix || strings.HasPrefix(base, "test_") || base == "conftest" || hasFolder(name, "test", "tests", "__tests__", "spec")
}

// weight is how much a file is part of the product.
func weight(name string) float64 {
	switch {
	case hasFolder(name, ".*", "docs", "doc", "examples", "example", "scripts", "benchmarks", "bench", "misc", "testdata", "dist"):
		return 0.4
	case isTest(name):
		return 0.5
	}
	return 1
}

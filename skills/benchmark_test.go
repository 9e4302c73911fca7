package skills_test

import (
	"flag"
	"os"
	"testing"

	"cinch/skills"
	"cinch/skills/bench"
)

var (
	libraryFolder = flag.String("library", "", "a folder of skills to benchmark with")
	queriesFile   = flag.String("queries", "", "a JSONL file of labelled queries to benchmark with")
)

func libraryRig(b *testing.B) *rig {
	if *libraryFolder == "" {
		b.Skip("give -library FOLDER")
	}
	r := newRig(b)
	must(r.Add(b.Context(), *libraryFolder, skills.AddOptions{}))(b)
	return r
}

func BenchmarkAdd(b *testing.B) {
	for b.Loop() {
		libraryRig(b)
	}
}

func BenchmarkUnchangedSync(b *testing.B) {
	r := libraryRig(b)
	for b.Loop() {
		r.sync(skills.SyncOptions{})
	}
}

// BenchmarkSearch times both legs. Its vectors have all-MiniLM-L6-v2's size and none of its sense.
func BenchmarkSearch(b *testing.B) {
	r := libraryRig(b)
	file := must(os.Open(*queriesFile))(b)
	defer file.Close()
	cases := must(bench.Read(*queriesFile, file))(b)
	r.UseEmbedder(&wordEmbedder{name: "words"})
	r.check(r.Embed(b.Context(), func(int, int) {}))
	for b.Loop() {
		report := must(bench.Run(b.Context(), r.Library, cases, bench.Options{}, func(int) {}))(b)
		b.ReportMetric(report.P50, "p50-ms")
		b.ReportMetric(report.P95, "p95-ms")
	}
}

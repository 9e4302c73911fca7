package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"cinch/skills"
	"cinch/skills/bench"
)

func (a *app) benchCommand() *cobra.Command {
	var ranking skills.Ranking
	var asAgent bool
	command := a.withLibrary("bench FILE.jsonl", `Score search on lines of {"query", "relevant": [names]}`, cobra.ExactArgs(1),
		func(ctx context.Context, library *skills.Library, args []string) error {
			if err := ranking.Check(); err != nil {
				return usageError{err}
			}
			options := bench.Options{Ranking: ranking, Caller: skills.User}
			if asAgent {
				options.Caller = skills.Model
			}
			return a.bench(ctx, library, args[0], options)
		})
	command.Flags().BoolVar(&asAgent, "as-agent", false, "leave out the skills with disable-model-invocation, as the agent's search does")
	command.Flags().StringVar(&ranking.Fusion, "fusion", "", "try this fusion: score or rrf")
	command.Flags().Func("keyword-weight", "try this `weight` for the keyword leg", weightFlag(&ranking.KeywordWeight))
	command.Flags().Func("vector-weight", "try this `weight` for the vector leg", weightFlag(&ranking.VectorWeight))
	return command
}

func weightFlag(weight **float64) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseFloat(text, 64)
		*weight = &value
		return err
	}
}

func (a *app) bench(ctx context.Context, library *skills.Library, path string, options bench.Options) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	cases, err := bench.Read(path, file)
	if err != nil {
		return err
	}
	if err := a.serveEmbedder(ctx, library, false); err != nil {
		return err
	}
	if err := a.embed(ctx, library); err != nil {
		return err
	}
	meter := meter{Streams: a.Streams}
	searched := meter.counter("Searching", 0)
	report, err := bench.Run(ctx, library, cases, options, func(done int) { searched(done, len(cases)) })
	meter.finish()
	if err != nil {
		return err
	}
	for _, notice := range report.Notices {
		a.notice(notice)
	}
	if a.settings.JSON {
		return a.sayJSON(report)
	}
	rows := [][]string{{"SOURCE", "QUERIES", "HIT@1", "HIT@5", "MRR", "WRONG FIRST", "LOADS RIGHT", "LOADS WRONG", "UNSURE"}}
	for _, source := range slices.Sorted(maps.Keys(report.Sources)) {
		rows = append(rows, scoreRow(source, report.Sources[source]))
	}
	if err := a.sayTable(append(rows, scoreRow("all", report.Score))); err != nil {
		return err
	}
	a.say("\nA search, without the embedder's own time: p50 %.1f ms, p95 %.1f ms.", report.P50, report.P95)
	return nil
}

func scoreRow(label string, s bench.Score) []string {
	percent := func(share float64, of int) string {
		if of == 0 {
			return "-"
		}
		return fmt.Sprintf("%.1f", 100*share)
	}
	return []string{
		label, fmt.Sprint(s.Queries), percent(s.HitAt1, s.Positives), percent(s.HitAt5, s.Positives), percent(s.MRR, s.Positives),
		percent(s.NotRelevantFirst, s.Negatives), percent(s.LoadsRight, s.Positives), percent(s.LoadsWrong, s.Queries), percent(s.Unsure, s.Queries),
	}
}

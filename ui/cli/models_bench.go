package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cinch/engine/eval"
	"cinch/engine/model/dialect"
	"cinch/engine/setup"
	"cinch/engine/setup/servers"
	"cinch/ui/internal/config"
)

type modelBenchCommand struct {
	*workplace
}

// modelScore is one model in one dialect.
type modelScore struct {
	Model           string   `json:"model"`
	Dialect         string   `json:"dialect"`
	Passed          int      `json:"passed"`
	Cases           int      `json:"cases"`
	PassRate        float64  `json:"pass_rate"`
	Seconds         float64  `json:"seconds"`
	TokensPerSecond float64  `json:"tokens_per_second"`
	Failed          []string `json:"failed"`
	// Remembered is set for the dialect that auto starts with from now on.
	Remembered bool `json:"remembered"`
}

func (cmd modelBenchCommand) command() *cobra.Command {
	o := evalOptions{runs: 1, libraries: []string{startersOnly}}
	short := "Run a short suite on models in each dialect, and remember the best dialect for each"
	command := cmd.leaf("bench NAME...", short, cobra.MinimumNArgs(1), func(ctx context.Context, names []string) error {
		if o.timeout < 0 {
			return errBadTimeout
		}
		// A slip in a later name must not cost the earlier models' time.
		for _, name := range names[1:] {
			if _, err := connector(cmd).finder().Serve(ctx, setup.Options{Model: name, EmbedModel: servers.NoEmbedder}, nil); err != nil {
				return err
			}
		}
		var scores []modelScore
		for _, name := range names {
			more, err := cmd.bench(ctx, o, name)
			if scores = append(scores, more...); err != nil {
				// What the earlier models cost is not thrown away.
				return errors.Join(cmd.report(scores), err)
			}
		}
		return cmd.report(scores)
	})
	command.Flags().DurationVar(&o.timeout, "timeout", 3*time.Minute, "fail each task that takes longer than this `time`")
	return command
}

func (cmd modelBenchCommand) bench(ctx context.Context, o evalOptions, name string) (scores []modelScore, err error) {
	cases, err := eval.Builtin()
	if err != nil {
		return nil, err
	}
	chooser, evals := outfitter(cmd).dialects(), evalCommand{cmd.workplace, connector(cmd)}
	defer func(before config.Settings) { cmd.settings = before }(cmd.settings)
	cmd.settings.Model, cmd.settings.EmbedModel = name, servers.NoEmbedder
	bench, err := evals.newBench(ctx, o, nil, false)
	if err != nil {
		return nil, err
	}
	bench.Progress = evals.tellRun
	for _, way := range chooser.Order(bench.Model.Traits()) {
		cmd.tell("%s, in %s:", bench.Model.Name(), way)
		cmd.settings.Dialect = way
		report, err := bench.Run(ctx, cases)
		if err != nil {
			return scores, err
		}
		scores = append(scores, scoreOf(report, way))
	}
	if len(scores) == 1 || !strings.EqualFold(chooser.Setting, dialect.Auto) {
		return scores, nil
	}
	// Of two that pass as many, the one in use stays, since the time of so few tasks is mostly chance.
	best := slices.MaxFunc(scores, func(a, b modelScore) int { return cmp.Compare(a.Passed, b.Passed) })
	if best.Passed == 0 {
		return scores, nil
	}
	for i := range scores {
		scores[i].Remembered = scores[i].Dialect == best.Dialect && bench.Model.Traits().Digest != ""
	}
	return scores, chooser.Remember(bench.Model.Traits(), best.Dialect)
}

func scoreOf(report *eval.Report, way string) modelScore {
	score := modelScore{Model: report.Settings.Model, Dialect: way, Passed: report.Passes, Cases: report.Count, PassRate: report.PassRate, Failed: []string{}}
	written, writing := 0, 0.0
	for _, result := range report.Results {
		run := result.Runs[0]
		if score.Seconds, written, writing = score.Seconds+run.Seconds, written+run.Written, writing+run.WritingSeconds; !run.Passed {
			score.Failed = append(score.Failed, result.ID)
		}
	}
	score.TokensPerSecond = float64(written) / cmp.Or(writing, 1)
	return score
}

func (cmd modelBenchCommand) report(scores []modelScore) error {
	switch {
	case len(scores) == 0:
		return nil
	case cmd.settings.JSON:
		return cmd.sayJSON(scores)
	}
	rows := [][]string{{"MODEL", "DIALECT", "PASSED", "TIME", "TOKENS/S", ""}}
	for _, s := range scores {
		row := []string{s.Model, s.Dialect, ratio(s.Passed, s.Cases), fmt.Sprintf("%.0f s", s.Seconds), fmt.Sprintf("%.1f", s.TokensPerSecond), ""}
		if s.Remembered {
			row[len(row)-1] = "used from now on"
		}
		rows = append(rows, row)
	}
	return cmd.sayTable(rows)
}

package harden

import (
	"context"
	"slices"
)

// askOrder makes a flow of what must come first, and of what every task must do. Tools that do all the work are all that is allowed.
func (m *manifest) askOrder(ctx context.Context, talk *interview) error {
	if len(m.file.Tools) == 0 {
		return nil
	}
	answer := struct {
		Always    []string
		Order     []struct{ First, Then string }
		OtherWork bool `json:"other_work"`
	}{OtherWork: true}
	if err := talk.ask(ctx, "order", m.toolNames(), &answer); err != nil {
		return err
	}
	for _, pair := range answer.Order {
		m.try(pair.First+" before "+pair.Then, func(f *file) {
			f.Flow = withStep(withStep(f.Flow, pair.First, func(*stepEntry) {}), pair.Then, func(step *stepEntry) {
				step.Needs = slices.Compact(slices.Sorted(slices.Values(append(slices.Clip(step.Needs), pair.First))))
			})
		})
	}
	for _, tool := range answer.Always {
		m.try("the required step "+tool, func(f *file) { f.Flow = withStep(f.Flow, tool, func(step *stepEntry) { step.Required = true }) })
	}
	if !answer.OtherWork {
		m.try("the allow-list", func(f *file) { f.Allow = append(m.toolNames(), "ask_user", "read_file", "search_files") })
	}
	return nil
}

func withStep(flow []stepEntry, tool string, change func(*stepEntry)) []stepEntry {
	flow = slices.Clone(flow)
	at := slices.IndexFunc(flow, func(step stepEntry) bool { return step.Tool == tool })
	if at < 0 {
		flow, at = append(flow, stepEntry{Tool: tool}), len(flow)
	}
	change(&flow[at])
	return flow
}

func (m *manifest) askInputs(ctx context.Context, talk *interview) error {
	var answer struct {
		Inputs []struct{ Name, Question string }
	}
	if err := talk.ask(ctx, "inputs", nil, &answer); err != nil {
		return err
	}
	for _, input := range answer.Inputs {
		entry := inputEntry{identifier(input.Name), input.Question, true}
		// An input is asked for in every task, so one that only some tools take would be a question that changes nothing.
		if slices.ContainsFunc(m.file.Tools, func(t toolEntry) bool {
			return t.Effect == "write" && !slices.Contains(t.Parameters.Required, entry.Name)
		}) {
			m.drop("the input "+entry.Name, "not every tool that writes takes it")
			continue
		}
		m.try("the input "+entry.Name, func(f *file) { f.Inputs = append(slices.Clip(f.Inputs), entry) })
	}
	return nil
}
